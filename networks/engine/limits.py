"""The engine's stated limits."""

MAX_VARIABLES = 100_000
MAX_STATES = 1_000
MAX_TABLE_ENTRIES = 1 << 22  # of a gate written out as a table
ROW_SUM_TOLERANCE = 1e-3  # files round their numbers; the engine rescales each row to sum to 1
