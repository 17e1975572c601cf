"""The largest corrections that are accepted."""

MAX_TABLE_ENTRIES = 1 << 16  # of a table that a correction gives or widens
MAX_TABLE_PARENTS = 16
