"""The files that knowledge is read from. Apart from the table readers, which are slow to import."""

KNOWLEDGE_SUFFIX = ".json"
TABLE_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods", ".csv", ".tsv", ".txt", ".md", ".markdown")
