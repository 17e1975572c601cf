"""The hierarchy of a table that has one row for each cause, as Table 1 of Kjærulff and Madsen (2004) does."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from acquisition.knowledge.schema import Mark
from acquisition.knowledge.tables.cells import as_name, key, number
from acquisition.knowledge.tables.headings import Meaning
from acquisition.knowledge.tables.partial_knowledge import Assembly, DraftCause
from acquisition.knowledge.tables.records import SheetRecord, SheetReport

MARKS: dict[str, Mark] = {"+": "+", "diagnosis": "+", "possible": "+", "abstract": "abstract"}
MARKS |= dict.fromkeys(["-", "–", "−", "permissible"], "-")
_NUMBER = re.compile(r"(\d+(?:\.\d+)*)\.? ")


class _Line(NamedTuple):
    name: str
    level: float
    mark: Mark | None


def is_outline(records: Sequence[SheetRecord]) -> bool:
    layout = records[0].layout
    if layout.having(Meaning.GROUP, Meaning.MODE) or any(Meaning.CAUSE not in record.cells for record in records):
        return False
    if layout.having(Meaning.BACKGROUND, Meaning.PARENT, Meaning.LEVEL, Meaning.MARK):
        return True
    leads = layout.columns[0].meaning is Meaning.CAUSE
    return leads and (_is_numbered(records) or sum(_indent(record) > 1 for record in records) > 1)


def _is_numbered(records: Sequence[SheetRecord]) -> bool:
    numbers = [_NUMBER.match(record.text(Meaning.CAUSE)) for record in records]
    return all(numbers) and any(found and "." in found[1] for found in numbers)


def place_causes(records: Sequence[SheetRecord], assembly: Assembly, report: SheetReport) -> list[DraftCause]:
    """Each record's cause: under the one that it names, or else by its level, outline number or indentation."""
    marked = any(record.text(Meaning.CAUSE).startswith("+ ") for record in records)
    numbered, dotted = _is_numbered(records), any(re.search(r"\.[1-9]", r.text(Meaning.LEVEL)) for r in records)
    lines = [_line(record, marked, numbered, dotted) for record in records]
    causes, latest = [], {key(assembly.root.name): assembly.root}
    above: list[tuple[float, DraftCause]] = []
    for record, line in zip(records, lines, strict=True):
        while above and above[-1][0] >= line.level:
            above.pop()
        if parent := record.text(Meaning.PARENT):
            heading = latest.get(key(parent)) or latest.setdefault(
                key(parent), assembly.cause(as_name(parent), assembly.root)
            )
        else:
            heading = above[-1][1] if above else assembly.root
        cause = _adopted(latest.get(key(line.name)), heading, assembly) or assembly.cause(line.name, heading)
        cause.mark = line.mark or cause.mark
        if record.text(Meaning.MARK) and not line.mark:
            report.remark(record.row, f"“{record.text(Meaning.MARK)}” is not a mark: use +, - or abstract.")
        latest[key(line.name)] = cause
        above.append((line.level, cause))
        causes.append(cause)
    _promote_only_heading(assembly)
    return causes


def _adopted(named: DraftCause | None, heading: DraftCause, assembly: Assembly) -> DraftCause | None:
    """A cause that an earlier row named as its heading takes its place when its own row comes."""
    if named is None or named.parent != assembly.root.id:
        return None
    ancestor = heading
    while ancestor is not named and ancestor.parent:
        assembly.count(1)
        ancestor = assembly.causes[ancestor.parent]
    if ancestor is not named:
        named.parent = heading.id
    return named


def _promote_only_heading(assembly: Assembly) -> None:
    children = assembly.children()
    if len(top := children[assembly.root.id]) == 1 and top[0].id in children:
        del assembly.causes[assembly.root.id]
        assembly.root, top[0].parent = top[0], None


def _line(record: SheetRecord, marked: bool, numbered: bool, dotted: bool) -> _Line:
    name, depth, mark = record.text(Meaning.CAUSE), float(_indent(record) // 2), ""
    if numbered and (found := _NUMBER.match(name)):
        name, depth = name[found.end() :], found[1].count(".")
    if marked and name[:1] in MARKS and name[1:2] == " ":
        mark, name = name[0], name[2:]
    if level := record.text(Meaning.LEVEL).removesuffix(".0").rstrip("."):
        depth = level.count(".") if dotted else number(level) or 0
    for column in record.layout.having(Meaning.MARK):
        mark = record.row.cell(column.index).strip("' ").casefold()  # elsewhere a lone "-" says nothing
    return _Line(as_name(name), depth, MARKS.get(mark))


def _indent(record: SheetRecord) -> int:
    index = record.cells[Meaning.CAUSE][0].column.index
    raw = record.row.raw[index] if index < len(record.row.raw) else ""
    return len(raw) - len(raw.lstrip())
