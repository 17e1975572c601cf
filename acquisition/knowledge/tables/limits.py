"""The largest tables that are read, well above real use."""

MAX_FILE_BYTES = 16 * 2**20
MAX_UNZIPPED_BYTES = 128 * 2**20
MAX_SHEETS = 200  # or tables in one Markdown file
MAX_ROWS = 50_000
MAX_COLUMNS = 1_000
MAX_CELLS = 2_000_000  # in all sheets together
MAX_CHARACTERS = 32 * 2**20  # in all cells together, counting each copy of a merged or repeated cell
MAX_CELL_LENGTH = 32_767  # as in Excel
MAX_ENTRIES = 400_000  # causes, symptoms, tests and actions, counted each time that a row lists one
MAX_WORKBOOK_MEMORY = 512 * 2**20
MAX_WORKBOOK_SECONDS = 30
HEADER_WITHIN = 60  # rows that are searched for the header; a later one can be named
