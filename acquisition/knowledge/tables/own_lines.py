"""The rows of our own sheet as they come back, each with the reference that says what it held before."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from acquisition.knowledge.identifiers import is_id
from acquisition.knowledge.tables.cells import key, one_line, paragraphs
from acquisition.knowledge.tables.grid import SheetRow
from acquisition.knowledge.tables.layout import SheetLayout
from acquisition.knowledge.tables.own_format import FIELDS, HEADINGS, LISTS, Reference, fingerprint, unguarded

_LABEL = re.compile(r"(.*?) ?\[(\w+)\]", re.ASCII)
_NAMES = {key(heading): name for name, heading in HEADINGS.items()}


class SheetLine(NamedTuple):
    row: SheetRow
    texts: Mapping[str, str]  # without the columns that the person has deleted
    reference: Reference | None

    def entries(self, column: str) -> dict[str, str]:
        """The texts in a list, by their fingerprints."""
        return {fingerprint(text): text for text in self.texts[column].splitlines()}

    def is_edited(self, column: str) -> bool:
        if column not in self.texts:
            return False
        if not self.reference:
            return bool(self.texts[column])
        if column in LISTS:
            return self.entries(column).keys() != self.reference.lists[column].keys()
        return fingerprint(self.texts[column]) != self.reference.fields[column]

    def edited_columns(self) -> list[str]:
        return [column for column in (*FIELDS, *LISTS) if self.is_edited(column)]


def is_own_sheet(layout: SheetLayout) -> bool:
    """Without its references, it is known by the columns that other tables do not have."""
    columns = _columns(layout).keys()
    return columns >= {"name", "reference"} or columns >= {"name", "parent", "mark"}


def has_references(layout: SheetLayout) -> bool:
    return "reference" in _columns(layout)


def lines_of(layout: SheetLayout) -> Iterator[SheetLine]:
    columns = _columns(layout)
    for row in layout.sheet.rows[layout.start :]:
        texts = {name: row.cell(index) for name, index in columns.items()}
        for name in ("question", "remarks"):
            if texts.get(name):
                texts[name] = paragraphs(row.raw[columns[name]])
        if layout.sheet.separator:
            texts = {name: unguarded(text) for name, text in texts.items()}
        texts["name"] = one_line(texts["name"])
        yield SheetLine(row, texts, Reference.parse(texts.get("reference", "")))


def with_copies_as_new(lines: Sequence[SheetLine]) -> list[SheetLine]:
    """Where a row was copied, the original is the one that still has its name. The others lose their reference."""
    originals: dict[str, SheetLine] = {}
    for line in sorted(lines, key=lambda line: (line.is_edited("name"), line.is_edited("parent"))):
        if line.reference and is_id(line.reference.cause):
            originals.setdefault(line.reference.cause, line)
    kept = {line.row.number for line in originals.values()}
    return [line if line.row.number in kept else line._replace(reference=None) for line in lines]


def name_and_id(label: str) -> tuple[str, str]:
    """Of a label such as "Leak [leak_2]". Most labels are only a name."""
    match = _LABEL.fullmatch(label)
    return (match[1] or match[2], match[2]) if match and is_id(match[2]) else (label, "")


def _columns(layout: SheetLayout) -> dict[str, int]:
    return {_NAMES[key(c.heading)]: c.index for c in reversed(layout.columns) if key(c.heading) in _NAMES}
