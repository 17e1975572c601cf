"""A table that has one row for each cause, as Table 1 of Kjærulff and Madsen (2004) does. Rows may name each other."""

import re
from collections.abc import Sequence

from acquisition.knowledge.cycles import find_cycle
from acquisition.knowledge.schema import Mark
from acquisition.knowledge.tables.cells import as_name, key, number
from acquisition.knowledge.tables.lists import Splitter
from acquisition.knowledge.tables.meanings import ADVICE, Meaning
from acquisition.knowledge.tables.partial_knowledge import Assembly, DraftCause
from acquisition.knowledge.tables.records import RecordCell, SheetRecord
from acquisition.knowledge.tables.report import SheetReport

MARKS: dict[str, Mark] = {"+": "+", "diagnosis": "+", "possible": "+", "abstract": "abstract"}
MARKS |= dict.fromkeys(["-", "–", "−", "permissible"], "-")
_NUMBER = re.compile(r"(\d+(?:\.\d+)*)\.? ")
_SEE = re.compile(r"see [\"“']([^\"”]{1,200})[\"”']\s*(?:[+,;.]|and\b)?\s*", re.IGNORECASE)
_MOST_ALTERNATIVES = 20


def is_outline(records: Sequence[SheetRecord]) -> bool:
    if not records or any(
        record.having(Meaning.GROUP, Meaning.MODE) or not record.having(Meaning.CAUSE) for record in records
    ):
        return False
    layout = records[0].layout
    is_nested = _is_numbered(records) or sum(_indent(record) > 1 for record in records) > 1
    has_columns = layout.having(Meaning.BACKGROUND, Meaning.PARENT, Meaning.LEVEL, Meaning.MARK)
    return bool(has_columns) or (is_nested and layout.columns[0].meaning is Meaning.CAUSE)


def _is_numbered(records: Sequence[SheetRecord]) -> bool:
    numbers = [_NUMBER.match(record.text(Meaning.CAUSE)) for record in records]
    return all(numbers) and any(found and "." in found[1] for found in numbers)


def _indent(record: SheetRecord) -> int:
    index = record.cells[Meaning.CAUSE][0].column.index
    raw = record.row.raw[index] if index < len(record.row.raw) else ""
    return len(raw) - len(raw.lstrip())


class Outline:
    """`causes` has each record's cause: under the one that it names, or else by its level, number or indentation."""

    def __init__(self, records: Sequence[SheetRecord], assembly: Assembly, report: SheetReport) -> None:
        self.causes: list[DraftCause] = []
        self._assembly = assembly
        self._is_marked = any(record.text(Meaning.CAUSE).startswith("+ ") for record in records)
        self._is_numbered = _is_numbered(records)
        self._is_dotted = any(re.search(r"\.[1-9]", record.text(Meaning.LEVEL)) for record in records)
        self._named = {key(assembly.root.name): assembly.root}
        self._remedies = Splitter(_SEE.sub("", text) for record in records for text in record.texts(*ADVICE))
        self._borrowed: list[tuple[DraftCause, DraftCause]] = []
        above: list[tuple[float, DraftCause]] = []
        for record in records:
            name, level, mark = self._line(record)
            while above and above[-1][0] >= level:
                above.pop()
            cause = self._place(name, record.text(Meaning.PARENT), above[-1][1] if above else assembly.root)
            cause.mark = mark or cause.mark
            if record.text(Meaning.MARK) and not mark:
                report.remark(record.row, f"“{record.text(Meaning.MARK)}” is not a mark: use +, - or abstract.")
            above.append((level, cause))
            self.causes.append(cause)
        self._named = {key(cause.name.partition(" (")[0]): cause for cause in self.causes} | self._named
        self._promote_only_heading()

    def _line(self, record: SheetRecord) -> tuple[str, float, Mark | None]:
        name = record.text(Meaning.CAUSE)
        level: float = _indent(record) // 2
        mark = ""
        if self._is_numbered:
            numbering, name = name.split(" ", 1)
            level = numbering.rstrip(".").count(".")
        if self._is_marked and name[:1] in MARKS and name[1:2] == " ":
            mark, name = name.split(" ", 1)
        written = record.text(Meaning.LEVEL).removesuffix(".0").rstrip(".")
        if written:
            level = written.count(".") if self._is_dotted else number(written) or 0
        for column in record.layout.having(Meaning.MARK):
            mark = record.row.cell(column.index).strip("' ").casefold()  # elsewhere a lone "-" says nothing
        return as_name(name), level, MARKS.get(mark)

    def _place(self, name: str, parent: str, heading: DraftCause) -> DraftCause:
        """A cause that an earlier row named as its heading takes its place when its own row comes."""
        assembly = self._assembly
        if parent:
            heading = self._named.get(key(parent)) or assembly.cause(as_name(parent), assembly.root)
            self._named[key(parent)] = heading
        cause = self._named.get(key(name))
        if cause is None or cause.parent != assembly.root.id:
            cause = self._named[key(name)] = assembly.cause(name, heading)
            return cause
        ancestor = heading
        while ancestor is not cause and ancestor.parent:
            assembly.count(1)
            ancestor = assembly.causes[ancestor.parent]
        if ancestor is not cause:
            cause.parent = heading.id
        return cause

    def _promote_only_heading(self) -> None:
        assembly = self._assembly
        children = assembly.children()
        top = children[assembly.root.id]
        if len(top) == 1 and top[0].id in children:
            self._named = {name: cause for name, cause in self._named.items() if cause is not assembly.root}
            del assembly.causes[assembly.root.id]
            assembly.root = top[0]
            assembly.root.parent = None

    def named_by(self, entry: str, cause: DraftCause) -> str | None:
        """The other cause that an entry in the cause's row names. It can then be asked about."""
        other = self._named.get(key(entry))
        if other is None or other is cause or other is self._assembly.root:
            return None
        other.question = f"{other.name}?"
        return other.id

    def advice(self, cause: DraftCause, cell: RecordCell) -> list[str]:
        for name in _SEE.findall(cell.text):
            if key(name) in self._named:
                self._borrowed.append((cause, self._named[key(name)]))
            else:
                cause.remarks[f"See “{name}”"] = None
        return self._remedies.parts(_SEE.sub("", cell.text))

    def group_alternatives(self, cause: DraftCause, cell: RecordCell, ids: Sequence[str]) -> None:
        actions = self._assembly.actions
        group = next((actions[id_].group for id_ in ids if actions[id_].group), cause.name)
        for id_ in ids if 1 < len(ids) <= _MOST_ALTERNATIVES and re.search(r"\sor\s", cell.text) else ():
            actions[id_] = actions[id_].model_copy(update={"group": actions[id_].group or group})

    def finish(self) -> None:
        """Where rows name each other in a circle, the last entry becomes an observation of the same name."""
        assembly = self._assembly
        for cause, lender in self._borrowed:
            assembly.count(len(lender.actions))
            cause.actions |= lender.actions
        arcs = {
            link.ends: link for cause in self.causes for link in cause.links.values() if link.item in assembly.causes
        }
        for path in iter(lambda: find_cycle(arcs) or None, None):
            assembly.count(len(arcs))
            link = arcs.pop((path[-2], path[-1]))
            item = assembly.observation(f"{assembly.causes[link.item].name} (observed)")
            links = assembly.causes[link.cause].links
            links[item] = links.pop(link.item).model_copy(update={"item": item})
