"""The hierarchy of a table that has one row for each cause, as Table 1 of Kjærulff and Madsen (2004) does."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from acquisition.knowledge.schema import Mark
from acquisition.knowledge.tables.assembly import Assembly, DraftCause
from acquisition.knowledge.tables.cells import as_name, key, number
from acquisition.knowledge.tables.headings import Meaning
from acquisition.knowledge.tables.records import Record, Report

MARKS: dict[str, Mark] = {"+": "+", "diagnosis": "+", "possible": "+", "abstract": "abstract"}
MARKS |= dict.fromkeys(["-", "–", "−", "permissible"], "-")
_PREFIX = re.compile(r"(?P<number>\d+(?:\.\d+)*\.? )?(?P<mark>[-+–−] )?")


class _Line(NamedTuple):
    name: str
    level: float
    mark: Mark | None


def is_outline(records: Sequence[Record]) -> bool:
    layout = records[0].layout
    if layout.having(Meaning.GROUP, Meaning.MODE) or any(Meaning.CAUSE not in record.cells for record in records):
        return False
    if layout.having(Meaning.BACKGROUND, Meaning.PARENT, Meaning.LEVEL, Meaning.MARK):
        return True
    leads = layout.columns[0].meaning is Meaning.CAUSE
    return (
        leads
        and sum(
            _indent(record) > 1 or bool(re.match(r"\d+\.\d+\.? ", record.text(Meaning.CAUSE))) for record in records
        )
        > 1
    )


def place_causes(records: Sequence[Record], assembly: Assembly, report: Report) -> list[DraftCause]:
    """Each record's cause: under the one that it names, or else by its level, outline number or indentation."""
    marked = any(record.text(Meaning.CAUSE).startswith("+ ") for record in records)
    lines = [_line(record, marked) for record in records]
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


def _line(record: Record, marked: bool) -> _Line:
    text = record.text(Meaning.CAUSE)
    prefix = _PREFIX.match(text)
    assert prefix  # every part of it is optional
    numbering = (prefix["number"] or "").strip()
    dotted = "." in numbering
    level = record.text(Meaning.LEVEL)
    depth = level.rstrip(".").count(".") if "." in level.removesuffix(".0") else number(level)
    if depth is None:
        depth = numbering.rstrip(".").count(".") if dotted else _indent(record) // 2
    columns = record.layout.having(Meaning.MARK)
    mark = record.row.cell(columns[0].index) if columns else (prefix["mark"] or "") * marked
    name = text[prefix.end() :] if dotted or not numbering or prefix["mark"] or numbering == "1" else text
    return _Line(as_name(name or text), depth, MARKS.get(mark.strip("' ").casefold()))


def _indent(record: Record) -> int:
    index = record.cells[Meaning.CAUSE][0].column.index
    raw = record.row.raw[index] if index < len(record.row.raw) else ""
    return len(raw) - len(raw.lstrip())
