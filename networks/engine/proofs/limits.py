"""What one proof may hold in memory. Past these it branches or gives up; it never guesses."""

# Contraction is tried with each of these table sizes in turn.
TABLE_ENTRIES = (1 << 11, 1 << 16, 1 << 21)
TOTAL_ENTRIES = 1 << 23  # of all tables together

# Branch and bound lists the hidden configurations, and pairs those with the claim with those without.
CONFIGURATIONS = 1 << 13
PAIRS = 1 << 17
BOUND_ENTRIES = 1 << 22  # pairs times questions; also answer combinations times configurations

# The last resort fixes answers until the rest can be contracted. Past these it would never end, so it frees the worker.
BRANCHING_COMPLETIONS = 1 << 48
BRANCHING_DEPTH = 48
