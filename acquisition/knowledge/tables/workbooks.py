"""The sheets of an Excel or OpenDocument workbook."""

import io
import json
import subprocess
import sys
import zipfile
from pathlib import Path
from typing import Any

from acquisition.knowledge import limits
from acquisition.knowledge.tables.grid import Allowance, Sheet
from workspace.errors import InputError, TooLarge

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_DAMAGED = "This workbook is damaged, or is not a spreadsheet. Open it and save it again as .xlsx."


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLD_EXCEL))


def read_workbook(data: bytes) -> list[Sheet]:
    if data.startswith(_ZIP):
        _check_unzipped_size(data)
    found, allowance = _read_apart(data), Allowance()
    if len(found) > limits.MAX_SHEETS:
        raise TooLarge(f"A workbook may have {limits.MAX_SHEETS} sheets at most.")
    for sheet in found:
        _spread_merged_cells(sheet["rows"], sheet["merged"])
    shown = [sheet for sheet in found if not sheet["hidden"]] or found
    return [Sheet(sheet["name"], allowance.rows(enumerate(sheet["rows"], 1))) for sheet in shown]


def _check_unzipped_size(data: bytes) -> None:
    try:
        size = sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(data)).infolist())
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        raise InputError(_DAMAGED) from None
    if size > limits.MAX_UNZIPPED_BYTES:
        raise TooLarge(f"A workbook may be {limits.MAX_UNZIPPED_BYTES // 2**20} MB at most when unzipped.")


def _read_apart(data: bytes) -> list[dict[str, Any]]:
    script = Path(__file__).with_name("workbook_process.py")
    command = [sys.executable, "-P", str(script), str(limits.MAX_WORKBOOK_MEMORY), str(limits.MAX_CELLS)]
    try:
        done = subprocess.run(command, input=data, capture_output=True, timeout=limits.MAX_WORKBOOK_SECONDS)
    except subprocess.TimeoutExpired:
        raise TooLarge(f"This workbook could not be read in {limits.MAX_WORKBOOK_SECONDS} seconds.") from None
    answer = json.loads(done.stdout) if done.returncode == 0 else None
    if answer == "too large" or b"memory allocation" in done.stderr:
        raise TooLarge(
            f"A workbook may span {limits.MAX_CELLS:,} cells and take {limits.MAX_WORKBOOK_MEMORY // 2**20} MB of "
            "memory at most. If the table is small, a stray cell lies far from it: copy the table to a new workbook."
        )
    if answer == "locked":
        raise InputError("This workbook is protected by a password. Save a copy without one.")
    if answer is None:
        raise InputError(_DAMAGED)
    return answer


def _spread_merged_cells(rows: list[list[str]], merged: list[list[list[int]]]) -> None:
    """A merged cell says the same in each of its rows. Across columns it says it once, as a banner or a title does."""
    left = limits.MAX_CELLS
    for (top, column), (bottom, _) in merged:
        below = rows[top + 1 : bottom + 1]
        if (left := left - len(below)) < 0:
            raise InputError(_DAMAGED)  # only merged cells that overlap can cover so many
        for row in below:
            if column < len(row):
                row[column] = row[column] or rows[top][column]
