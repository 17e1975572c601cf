"""A table as rows of text, whatever file it came from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from acquisition.knowledge import limits
from acquisition.knowledge.tables.cells import column_letters, tidy
from acquisition.knowledge.tables.vocabulary import is_word
from workspace.errors import TooLarge


class SheetRow(NamedTuple):
    """`number` is the row or line as the person's own program counts it. `raw` keeps each cell's spaces."""

    number: int
    cells: Sequence[str]
    raw: Sequence[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    @property
    def text(self) -> str:
        return " | ".join(dict.fromkeys(self.filled))


@dataclass(frozen=True)
class Sheet:
    """A titled grid, without its empty rows. `separator` is that of a text file, `page` where it begins in a PDF."""

    name: str
    rows: Sequence[SheetRow]
    separator: str = ""
    hidden: Sequence[SheetRow] = ()  # the rows that a workbook does not display
    page: int = 0
    is_of_sections: bool = False  # gathered from a document's text, and so without a title

    @property
    def title(self) -> str:
        """The name, unless it is one that a program gives by itself, such as "Sheet1"."""
        return "" if is_word(self.name.rstrip("0123456789 "), "untitled") else self.name

    @cached_property
    def width(self) -> int:
        return max((len(row.cells) for row in self.rows), default=0)


class Allowance:
    """Makes a file's rows, and refuses as soon as they pass a limit."""

    def __init__(self, most_rows: int = limits.MAX_ROWS) -> None:
        self._most_rows = most_rows
        self._cells = 0
        self._characters = 0

    def rows(self, numbered: Iterable[tuple[int, list[str]]]) -> list[SheetRow]:
        rows = []
        for number, raw in numbered:
            self.spend(len(raw), sum(map(len, raw)))
            while raw and not raw[-1].strip():
                raw.pop()
            if raw:
                _check_row(number, raw)
                rows.append(SheetRow(number, [cell and tidy(cell) for cell in raw], raw))
            if len(rows) > self._most_rows:
                raise TooLarge(f"A table may have {self._most_rows:,} rows at most.")
        return rows

    def spend(self, cells: int, characters: int) -> None:
        self._cells += max(cells, 1)
        self._characters += characters
        if self._cells > limits.MAX_CELLS:
            raise TooLarge(f"A file may have {limits.MAX_CELLS:,} cells at most.")
        if self._characters > limits.MAX_CHARACTERS:
            raise TooLarge(f"The cells may hold {limits.MAX_CHARACTERS:,} characters in all at most.")


def cell_place(row: int, column: int) -> str:
    return f"cell {column_letters(column)}{row}"


def _check_row(number: int, raw: Sequence[str]) -> None:
    if len(raw) > limits.MAX_COLUMNS:
        raise TooLarge(f"A table may have {limits.MAX_COLUMNS:,} columns at most.", place=f"row {number}")
    longest = max(raw, key=len)
    if len(longest) > limits.MAX_CELL_LENGTH:
        message = f"A cell may hold {limits.MAX_CELL_LENGTH:,} characters at most."
        raise TooLarge(message, place=cell_place(number, raw.index(longest)))
