"""What every parser makes of its file: headings, paragraphs and tables, in reading order."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from acquisition.knowledge import limits
from workspace.errors import TooLarge

BOLD_LEVEL = 100  # a paragraph in bold heads what follows it, below every real heading


class DocumentBlock(NamedTuple):
    """A "sheet" is a table whose `text` is its name, an "item" an entry of a list, and a "notice" for the user.

    `level` is how deeply a heading or an item is nested.
    """

    kind: Literal["heading", "paragraph", "item", "table", "sheet", "notice"]
    text: str = ""
    level: int = 0
    rows: Sequence[list[str]] = ()
    hidden_rows: Sequence[int] = ()  # counted from 1
    page: int = 0


def check_cells(count: int) -> None:
    if count > limits.MAX_CELLS:
        raise TooLarge(
            f"A file may have {limits.MAX_CELLS:,} cells at most. "
            "If the table is small, a stray cell lies far from it: copy the table to a new file."
        )
