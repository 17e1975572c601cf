"""The number formats and hidden rows of a workbook in Excel's old format, `.xls`."""

import sys

import xlrd

from acquisition.knowledge.documents.sheet_appearance import SheetAppearance


def old_appearances(data: bytes) -> dict[str, SheetAppearance]:
    """By the sheet's name."""
    # Its log would go to standard output, which carries the parser's answer.
    book = xlrd.open_workbook(
        file_contents=data, formatting_info=True, ragged_rows=True, logfile=sys.stderr, ignore_workbook_corruption=True
    )
    return {sheet.name: _appearance(book, sheet) for sheet in book.sheets()}


def _appearance(book: xlrd.Book, sheet: xlrd.sheet.Sheet) -> SheetAppearance:
    formats = {
        (row, column): book.format_map[book.xf_list[cell.xf_index].format_key].format_str
        for row in range(sheet.nrows)
        for column, cell in enumerate(sheet.row(row))
        if cell.ctype == xlrd.XL_CELL_NUMBER
    }
    return SheetAppearance(formats, [row + 1 for row, about in sheet.rowinfo_map.items() if about.hidden])
