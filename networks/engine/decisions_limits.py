"""Limits on working out decisions."""

MAX_UTILITY_QUERIES = 4_096  # propagations for the expectation of one utility
MAX_POLICY_ENTRIES = 1 << 23  # of one table
MAX_POLICY_WORK = 1 << 29  # entries touched in all: a few seconds
