"""A sheet that was imported, corrected and imported again still carries the references of its export.

So each import leaves a note of its edited rows, and the corrected sheet is compared with that instead.
"""

from collections.abc import Container, Sequence
from typing import NamedTuple

from acquisition.knowledge.similar_names import alike, plain
from acquisition.knowledge.tables.own_format import LISTS, Reference, fingerprint
from acquisition.knowledge.tables.own_lines import SheetLine


class ImportedRow(NamedTuple):
    """A row that differed from the export. It is stored as a JSON list."""

    cause: str
    name: str
    exported: str  # its reference in the sheet; empty for a row that was added
    edited: Sequence[str]  # the columns that differed
    contents: str  # see `_contents`
    reference: str  # of what it said when it was imported


def imported_row(line: SheetLine, imported: Reference) -> ImportedRow:
    exported = str(line.reference or "")
    name = line.texts["name"]
    return ImportedRow(imported.cause, name, exported, line.edited_columns(), _contents(line), str(imported))


def as_corrected(
    lines: Sequence[SheetLine], imports: Sequence[Sequence[ImportedRow]], causes: Container[str]
) -> list[SheetLine] | None:
    """The lines with the references of the first of the imports that this sheet carries on from, if there is one.

    It carries on from an import if it edits at least half of the same cells and added rows. A colleague's copy of the
    same export has edits of its own, and must not take back those that were imported before it.
    """
    for rows in imports:
        rows = [row for row in rows if row.cause in causes]
        kept = _exported_rows(lines, rows)
        added = _added_rows(lines, rows)
        shared = len(added) + sum(lines[at].is_edited(column) for at, row in kept.items() for column in row.edited)
        edits = sum(len(row.edited) if row.exported else 1 for row in rows)
        if shared and 2 * shared >= edits:
            references = {at: Reference.parse(row.reference) for at, row in (kept | added).items()}
            return [line._replace(reference=references.get(at, line.reference)) for at, line in enumerate(lines)]
    return None


def _exported_rows(lines: Sequence[SheetLine], rows: Sequence[ImportedRow]) -> dict[int, ImportedRow]:
    by_reference = {row.exported: row for row in rows if row.exported}
    references = (str(line.reference) for line in lines)
    return {at: by_reference[reference] for at, reference in enumerate(references) if reference in by_reference}


def _added_rows(lines: Sequence[SheetLine], rows: Sequence[ImportedRow]) -> dict[int, ImportedRow]:
    """They have no reference, so they are known by name, or else by their other cells, or else by a similar name."""
    exported_since = {line.reference.cause for line in lines if line.reference}
    waiting = {row.cause: row for row in rows if not row.exported and row.cause not in exported_since}
    new = {at: line for at, line in enumerate(lines) if not line.reference} if waiting else {}
    found: dict[int, ImportedRow] = {}

    def match(at: int, causes: Sequence[str]) -> None:
        unmatched = [cause for cause in causes if cause in waiting]
        if unmatched:
            found[at] = waiting.pop(unmatched[0])
            del new[at]

    by_name: dict[str, list[str]] = {}
    by_contents: dict[str, list[str]] = {}
    for row in waiting.values():
        by_name.setdefault(plain(row.name), []).append(row.cause)
        by_contents.setdefault(row.contents, []).append(row.cause)
    for at, line in list(new.items()):
        match(at, by_name.get(plain(line.texts["name"]), ()))
    for at, line in list(new.items()):
        if _contents(line):
            match(at, by_contents.get(_contents(line), ()))
    names = {cause: row.name for cause, row in waiting.items()}
    for at, line in list(new.items()):
        match(at, alike(line.texts["name"], names))
    return found


def _contents(line: SheetLine) -> str:
    """A fingerprint of a row's place in the sheet and of all but its name; empty if it lists nothing."""
    if not any(line.texts.get(column) for column in LISTS):
        return ""
    texts = [text for column, text in sorted(line.texts.items()) if column != "name"]
    return fingerprint("|".join([str(line.row.number), *texts]))
