"""Limits of the pages. Those of a table itself are in acquisition.knowledge.tables.limits."""

MAX_WAITING_TABLES = 10  # for one person; the oldest gives way
MAX_REMEMBERED_SHEETS = 10  # one person's latest imports into a project, any of which they may correct
WAITING_HOURS = 24
MAX_PASTED_CHARACTERS = 500_000
MAX_PREVIEWS_A_MINUTE = 120  # by one person
