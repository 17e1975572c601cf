"""The files that knowledge is read from. Apart from the table readers, which are slow to import."""

KNOWLEDGE_SUFFIX = ".json"
TABLE_SUFFIXES: tuple[str, ...] = (".xlsx", ".xlsm", ".xls", ".ods", ".csv", ".tsv", ".txt", ".md", ".markdown")
TABLE_SUFFIXES += (".docx", ".pdf", ".html", ".htm")
