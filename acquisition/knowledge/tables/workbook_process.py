"""Runs as a process of its own: a workbook on standard input, its cells as JSON on standard output.

The reader allocates a sheet's whole rectangle at once and aborts when that fails, so a small file with one far-off
cell would otherwise end the web server. Nothing of the project is imported here, to keep the start quick.
"""

import io
import json
import sys
from contextlib import suppress
from typing import Any

import python_calamine as calamine


def cap_memory(most: int) -> None:
    with suppress(ImportError, ValueError, OSError):  # not every system can, and a lower cap may be in force
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (most, most))


def as_text(value: object) -> str:
    return f"{value:.15g}" if isinstance(value, float) else str(value)


def sheets_of(data: bytes, most_cells: int) -> list[dict[str, Any]]:
    workbook, sheets = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data)), []
    for index, about in enumerate(workbook.sheets_metadata):
        if about.typ != calamine.SheetTypeEnum.WorkSheet:
            continue
        try:
            sheet = workbook.get_sheet_by_index(index, load_merged_cells=True)
            merged = sheet.merged_cell_ranges
        except calamine.MergedCellsNotSupported:
            sheet, merged = workbook.get_sheet_by_index(index, load_merged_cells=False), []
        last_row, last_column = sheet.end or (0, 0)
        if (most_cells := most_cells - (last_row + 1) * (last_column + 1)) < 0:
            raise MemoryError
        rows = [[as_text(value) for value in row] for row in sheet.to_python(skip_empty_area=False)]
        hidden = about.visible != calamine.SheetVisibleEnum.Visible
        sheets.append({"name": about.name, "rows": rows, "merged": merged, "hidden": hidden})
    return sheets


def main(most_memory: int, most_cells: int) -> None:
    cap_memory(most_memory)
    try:
        answer = json.dumps(sheets_of(sys.stdin.buffer.read(), most_cells))
    except calamine.PasswordError:
        answer = '"locked"'
    except (MemoryError, calamine.CalamineError) as error:
        answer = '"too large"' if isinstance(error, MemoryError) or "limit exceeded" in str(error) else "null"
    sys.stdout.write(answer)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
