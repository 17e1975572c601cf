"""What a reading of tables left out, and what it is unsure of."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from acquisition.knowledge.tables.grid import SheetRow

_MOST_ROWS_TOLD = 8


class Note(NamedTuple):
    """Why a row, or part of one, was left out. `table` is empty where the file has only one."""

    row: int
    text: str
    reason: str
    table: str = ""


@dataclass
class SheetReport:
    left_out: list[Note] = field(default_factory=list)
    partly_read: list[Note] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)  # guesses that a person should look at
    table: str = ""  # the one that is being read

    def leave_out(self, row: SheetRow, reason: str) -> None:
        self.left_out.append(Note(row.number, row.text, reason, self.table))

    def remark(self, row: SheetRow, reason: str) -> None:
        self.partly_read.append(Note(row.number, row.text, reason, self.table))

    def doubt(self, text: str) -> None:
        self.doubts.append(f"{self.table}: {text}" if self.table else text)


def in_sentences(notes: Sequence[Note], fate: str) -> list[str]:
    rows: dict[tuple[str, str], list[str]] = {}
    for note in notes:
        rows.setdefault((note.table, note.reason), []).append(str(note.row))
    return [
        f"{table}{': ' if table else ''}{_rows_in_words(numbers)} {fate}: {reason}"
        for (table, reason), numbers in rows.items()
    ]


def _rows_in_words(numbers: Sequence[str]) -> str:
    more = f" and {len(numbers) - _MOST_ROWS_TOLD:,} more" if len(numbers) > _MOST_ROWS_TOLD else ""
    return f"Row {numbers[0]} was" if len(numbers) == 1 else f"Rows {', '.join(numbers[:_MOST_ROWS_TOLD])}{more} were"
