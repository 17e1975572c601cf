"""Records become knowledge."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain

from acquisition.knowledge.cycles import find_cycle
from acquisition.knowledge.schema import Knowledge, Role
from acquisition.knowledge.tables import scales
from acquisition.knowledge.tables.advice_kinds import is_routine, is_vague, use_of
from acquisition.knowledge.tables.cells import as_name, is_tick, key, one_line
from acquisition.knowledge.tables.headings import Meaning, in_words
from acquisition.knowledge.tables.layout import MATRIX
from acquisition.knowledge.tables.lists import Splitter, listed
from acquisition.knowledge.tables.outlines import is_outline, place_causes
from acquisition.knowledge.tables.partial_knowledge import Assembly, DraftCause
from acquisition.knowledge.tables.records import RecordCell, SheetRecord, SheetReport

_ROLES: dict[Meaning, Role] = {Meaning.SYMPTOM: "symptom", Meaning.TEST: "test", Meaning.BACKGROUND: "background"}
_ADVICE = (Meaning.ACTION, Meaning.RECOMMENDATION, Meaning.WORKAROUND)
_SEE = re.compile(r"see [\"“']([^\"”]{1,200})[\"”']\s*(?:[+,;.]|and\b)?\s*", re.IGNORECASE)
_WORKAROUND = re.compile(r"\s*\((?:workaround|temporary)\)$", re.IGNORECASE)
_MOST_ALTERNATIVES = 20


def build(records: Sequence[SheetRecord], problem: str, report: SheetReport) -> Knowledge:
    return _KnowledgeBuilder(records, problem, report).knowledge()


class _KnowledgeBuilder:
    def __init__(self, records: Sequence[SheetRecord], problem: str, report: SheetReport) -> None:
        self._records, self._report, self._assembly = records, report, Assembly(problem)
        self._outline = is_outline(records)
        self._observed = any(meaning in record.cells for record in records for meaning in (Meaning.SYMPTOM, *MATRIX))
        self._sectioned = len({record.section for record in records}) > 1
        named = self._texts(Meaning.CAUSE) if self._outline else []
        self._items = Splitter([*self._texts(*_ROLES), *named])
        self._causes = Splitter(cell.text for r in records if _is_manual(r) for cell in r.cells.get(Meaning.CAUSE, ()))
        self._remedies = Splitter(_SEE.sub("", text) for text in self._texts(*_ADVICE) if self._outline)
        self._weights = scales.weights(self._texts(Meaning.OCCURRENCE))
        self._harms = scales.harms(self._texts(Meaning.SEVERITY))
        self._strengths = scales.strengths(self._texts(*MATRIX))
        self._named: dict[str, DraftCause] = {}
        self._modes: dict[str, DraftCause] = {}
        self._borrowed: list[tuple[DraftCause, DraftCause]] = []

    def _texts(self, *meanings: Meaning) -> list[str]:
        return [cell.text for r in self._records for meaning in meanings for cell in r.cells.get(meaning, ())]

    def knowledge(self) -> Knowledge:
        if self._outline:
            causes = place_causes(self._records, self._assembly, self._report)
            self._named = {key(cause.name.partition(" (")[0]): cause for cause in causes}
            self._named |= {key(cause.name): cause for cause in causes}
            for record, cause in zip(self._records, causes, strict=True):
                self._describe([cause], record, None)
            for cause, lender in self._borrowed:
                self._assembly.count(len(lender.actions))
                cause.actions |= lender.actions
            self._open_cycles()
        else:
            for record in self._records:
                self._add(record)
            self._lift_shared_symptoms()
        return self._assembly.knowledge()

    def _add(self, record: SheetRecord) -> None:
        assembly, part = self._assembly, None
        sections = [record.section] if record.section and self._sectioned and self._observed else []
        for name in (*sections, *record.texts(Meaning.GROUP)):
            if part is None or key(name) != key(part.name):
                part = assembly.cause(as_name(name), part or assembly.root)
        heading = part or assembly.root
        for cell in record.cells.get(Meaning.MATRIX_CAUSE, ()):
            cause = assembly.cause(as_name(cell.column.title), assembly.root)
            for name in chain.from_iterable(map(self._items.parts, record.texts(Meaning.SYMPTOM))):
                self._link_by_chance(cause, name, cell, record)
        split = self._causes.parts if _is_manual(record) else listed
        names = [name for text in record.texts(Meaning.CAUSE) for name in split(text)]
        if mode := record.text(Meaning.MODE):
            heading = assembly.cause(as_name(mode), heading)
            self._modes[heading.id] = heading
            names = [name for name in names if key(name) != key(mode)]
        if causes := [assembly.cause(name, heading) for name in names] or [heading] * bool(mode):
            self._describe(causes, record, part)

    def _describe(self, causes: Sequence[DraftCause], record: SheetRecord, part: DraftCause | None) -> None:
        weight = self._rating(record, Meaning.OCCURRENCE, self._weights)
        harm = self._rating(record, Meaning.SEVERITY, self._harms)
        # Each of a cell's causes gets all that the row says.
        self._assembly.count((len(causes) - 1) * sum(map(len, record.row.cells)) // 20)
        for at, cause in enumerate(causes):
            if weight is not None:
                cause.weight = max(cause.weight or 0, weight / len(causes))
            if harm is not None:
                cause.harm = max(cause.harm or 0, harm)
            self._add_items(cause, record, part)
            for cell in record.cells.get(Meaning.MATRIX_SYMPTOM, ()):
                self._link_by_chance(cause, as_name(cell.column.title), cell, record)
            for cell in chain.from_iterable(record.cells.get(meaning, ()) for meaning in _ADVICE):
                self._add_advice(cause, cell, part, (at, len(causes)))
            for cell in record.cells.get(Meaning.REMARKS, ()):
                _remark(cause, cell, cell.text)

    def _rating(self, record: SheetRecord, meaning: Meaning, scale: dict[str, float]) -> float | None:
        if (text := record.text(meaning)) and text not in scale:
            title = record.cells[meaning][0].column.title
            self._report.remark(record.row, f"“{text}” is not on the scale of “{title}”, so a guess is used.")
        return scale.get(text)

    def _add_items(self, cause: DraftCause, record: SheetRecord, part: DraftCause | None) -> None:
        for meaning, role in _ROLES.items():
            for cell in record.cells.get(meaning, ()):
                for name in self._items.parts(cell.text):
                    if role == "test" and is_routine(name):
                        _remark(cause, cell, name)
                    else:
                        vague = role == "test" and is_vague(name)
                        self._link(cause, f"{name} ({(part or cause).name})" if vague else name, role)
        if not self._observed and (seen := record.text(Meaning.MODE) or record.section):
            self._link(cause, f"{part.name}: {as_name(seen)}" if part else as_name(seen), "symptom")

    def _link(self, cause: DraftCause, name: str, role: Role, strength: float | None = None) -> None:
        if (other := self._named.get(key(name))) and other is not cause and other is not self._assembly.root:
            other.question = f"{other.name}?"
            item = other.id
        else:
            item = self._assembly.observation(name)
        role, earlier = cause.links.get(item, (role, None))
        cause.links[item] = role, max(earlier or 0, strength or 0) or None

    def _link_by_chance(self, cause: DraftCause, name: str, cell: RecordCell, record: SheetRecord) -> None:
        if is_tick(cell.text):
            self._link(cause, name, "symptom")
        elif cell.text not in self._strengths:
            self._report.remark(
                record.row, f"“{cell.text}” under “{cell.column.title}” is neither a tick nor a chance."
            )
        elif strength := self._strengths[cell.text]:
            self._link(cause, name, "symptom", strength)

    def _add_advice(self, cause: DraftCause, cell: RecordCell, part: DraftCause | None, place: tuple[int, int]) -> None:
        meaning, actions = cell.column.meaning, []
        for name in self._advice(cause, cell, *place):
            use = use_of(name, recommended=meaning is Meaning.RECOMMENDATION)
            if use == "remark":
                _remark(cause, cell, name)
            elif use == "test" and self._outline:
                self._link(cause, name, "test")
            else:
                name, marked = _WORKAROUND.subn("", name) if name[0] != "(" else (name, 0)
                name, scope = (f"{name} ({cause.name})", cause) if is_vague(name) else (name, part)
                actions.append(
                    self._assembly.action(
                        name, scope.id if scope else "", bool(marked) or meaning is Meaning.WORKAROUND
                    )
                )
        cause.actions |= dict.fromkeys(actions)
        if self._outline and 1 < len(actions) <= _MOST_ALTERNATIVES and re.search(r"\sor\s", cell.text):
            self._make_alternatives(actions, cause)

    def _advice(self, cause: DraftCause, cell: RecordCell, at: int, count: int) -> Iterator[str]:
        if not self._outline:
            entries = listed(cell.text)
            # Numbered causes and numbered remedies stand side by side.
            yield from entries[at : at + 1] if len(entries) == count else entries
            return
        for name in _SEE.findall(cell.text):
            if lender := self._named.get(key(name)):
                self._borrowed.append((cause, lender))
            else:
                _remark(cause, cell, f"See “{name}”")
        yield from self._remedies.parts(_SEE.sub("", cell.text))

    def _make_alternatives(self, ids: Sequence[str], cause: DraftCause) -> None:
        actions = self._assembly.actions
        group = next((actions[id_].group for id_ in ids if actions[id_].group), cause.name)
        for id_ in ids:
            actions[id_] = actions[id_].model_copy(update={"group": actions[id_].group or group})

    def _lift_shared_symptoms(self) -> None:
        """In an FMEA the effects are those of the failure mode, whichever of its causes is present."""
        children = self._assembly.children()
        for id_, mode in self._modes.items():
            for item, link in list(children[id_][0].links.items()) if id_ in children else ():
                if link[0] == "symptom" and all(cause.links.get(item) == link for cause in children[id_]):
                    mode.links[item] = link
                    for cause in children[id_]:
                        del cause.links[item]

    def _open_cycles(self) -> None:
        """Rows may name each other in a circle. Then the last entry becomes an observation of the same name."""
        causes = self._assembly.causes
        arcs = {
            (item, id_) if role == "background" else (id_, item): (cause, item)
            for id_, cause in causes.items()
            for item, (role, _) in cause.links.items()
            if item in causes
        }
        while path := find_cycle(arcs):
            self._assembly.count(len(arcs))
            cause, item = arcs.pop((path[-2], path[-1]))
            cause.links[self._assembly.observation(f"{causes[item].name} (observed)")] = cause.links.pop(item)


def _is_manual(record: SheetRecord) -> bool:
    """A manual lists a problem's causes in one cell. Elsewhere a row is one cause, whatever commas it holds."""
    symptoms, causes = record.cells.get(Meaning.SYMPTOM), record.cells.get(Meaning.CAUSE)
    return bool(
        symptoms and causes and Meaning.MODE not in record.cells and symptoms[0].column.index < causes[0].column.index
    )


def _remark(cause: DraftCause, cell: RecordCell, text: str) -> None:
    is_remark = re.search("remark|comment|note", cell.column.heading, re.IGNORECASE)
    cause.remarks[text if is_remark else f"{in_words(cell.column.title)}: {one_line(text)}"] = None
