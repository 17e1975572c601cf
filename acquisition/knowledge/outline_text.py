"""An indented list, as people paste it from a document or a spreadsheet."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from acquisition.knowledge.limits import MAX_DEPTH
from acquisition.knowledge.list_markers import Marker, markers_of
from acquisition.knowledge.schema import Mark
from workspace.errors import TooLarge

# Spreadsheets quote a cell that holds a line break, a tab or a quotation mark.
_QUOTED_CELL = re.compile(r'(?<![^\t\r\n])"((?:[^"]|"")*+)"(?![^\t\r\n])')
_TAB = 4


class Line(NamedTuple):
    depth: int
    name: str
    mark: Mark | None = None


class _Heading(NamedTuple):
    indent: int
    marker: Marker
    name: str


def parse_outline(text: str) -> list[Line]:
    """Depth starts at 0 and grows by one at most. A deeper indent, the next column of a spreadsheet and another kind
    of marker are each one level deeper.
    """
    rows = [row for row in _QUOTED_CELL.sub(_on_one_line, text).splitlines() if row.strip()]
    markers = markers_of([row.lstrip() for row in rows])
    marks = _marks_among(markers)
    lines: list[Line] = []
    path: list[_Heading] = []
    for row, marker in zip(rows, markers, strict=True):
        indent = len(row.removesuffix(row.lstrip()).expandtabs(_TAB))
        cells = row.lstrip().removeprefix(marker.sign).strip().split("\t")
        level_marker = Marker() if marker.sign in marks else marker
        for column, cell in enumerate(cells):
            entry = _Heading(indent + column * _TAB, level_marker, " ".join(cell.split()))
            if not entry.name or (column < len(cells) - 1 and entry in path):  # a heading repeated in each row
                continue
            path = _headings_above(entry, path)
            if len(path) > MAX_DEPTH:
                raise TooLarge(f"The list is more than {MAX_DEPTH} levels deep.", field="text")
            lines.append(Line(len(path), entry.name, marks.get(marker.sign)))
            path.append(entry)
    return lines


def _on_one_line(quoted: re.Match[str]) -> str:
    if not re.search(r'["\t\r\n]', quoted[1]):
        return quoted[0]  # the quotation marks are the writer's own
    return " ".join(quoted[1].replace('""', '"').split())


def _marks_among(markers: Sequence[Marker]) -> dict[str, Mark]:
    """The signs that are marks. A hyphen is a bullet, and so is a plus beside hyphens or on every line."""
    signs = {marker.sign for marker in markers}
    if "−" not in signs and ("-" in signs or signs == {"+"}):
        return {}
    return {"+": "+", "−": "-"}


def _headings_above(entry: _Heading, path: Sequence[_Heading]) -> list[_Heading]:
    above = []
    for heading in path:
        is_same_level = heading.marker.kind == entry.marker.kind and heading.marker.rank >= entry.marker.rank
        if heading.indent > entry.indent or (heading.indent == entry.indent and is_same_level):
            break
        above.append(heading)
    return above
