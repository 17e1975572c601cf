"""The records of a file's tables become one body of knowledge."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from acquisition.knowledge.schema import Knowledge, LinkData, Role
from acquisition.knowledge.tables import scales
from acquisition.knowledge.tables.advice_kinds import is_instruction, is_vague, names_result, shared_out, use_of
from acquisition.knowledge.tables.cells import as_name, code_in, is_tick, key, one_line
from acquisition.knowledge.tables.charts import NORMAL, reading_of
from acquisition.knowledge.tables.columns import SheetColumn
from acquisition.knowledge.tables.lists import Splitter, is_numbered, listed
from acquisition.knowledge.tables.meanings import ADVICE, MATRIX, NOTICED, Meaning
from acquisition.knowledge.tables.outlines import Outline, is_outline
from acquisition.knowledge.tables.partial_knowledge import Assembly, DraftCause
from acquisition.knowledge.tables.records import RecordCell, SheetRecord, holds_cases, is_manual
from acquisition.knowledge.tables.report import SheetReport
from acquisition.knowledge.tables.vocabulary import HEADING_WORDS, is_word, pattern_of

_ROLES: dict[Meaning, Role] = {Meaning.TEST: "test", Meaning.DETECTION: "test", Meaning.BACKGROUND: "background"}
_MODEL_IS = re.compile(rf"{pattern_of(w.lstrip('=') for w in HEADING_WORDS['models'])} ?(?:is |[:=] ?)(.+)", re.I)
_BETWEEN_MODELS = re.compile(r" ?[,;/\n、&] ?| and ")
_WORKAROUND = re.compile(r"(?<=\S)\s*\((?:workaround|temporary)\)$", re.IGNORECASE)


def build(tables: Sequence[tuple[str, Sequence[SheetRecord]]], problem: str, report: SheetReport) -> Knowledge:
    """Each table comes with its name in the report."""
    assembly = Assembly(problem)
    titles = {records[0].layout.sheet.title for _, records in tables}
    for name, records in tables:
        report.table = name
        _TableBuilder(records, assembly, report, is_titled=len(titles) > 1).add()
    assembly.tidy_headings()
    return assembly.knowledge()


class _TableBuilder:
    def __init__(
        self, records: Sequence[SheetRecord], assembly: Assembly, report: SheetReport, is_titled: bool
    ) -> None:
        self._layout = records[0].layout
        self._assembly = assembly
        self._report = report
        self._is_titled = is_titled
        self._records = [record for record in records if not record.is_healthy]
        self._is_manual = is_manual(self._layout) and not holds_cases(self._layout)
        self._outline = Outline(self._records, assembly, report) if is_outline(self._records) else None
        self._items = Splitter(self._texts(*NOTICED, *_ROLES) + (self._texts(Meaning.CAUSE) if self._outline else []))
        self._causes = Splitter(self._texts(Meaning.CAUSE) if self._is_manual else ())
        self._rates = scales.rates(self._texts(Meaning.OCCURRENCE))
        self._harms = scales.harms(self._texts(Meaning.SEVERITY))
        self._strengths = scales.strengths(self._texts(*MATRIX))
        self._readings = {each.index: self._reading(each, records) for each in self._layout.having(Meaning.READING)}
        self._cases: Counter[str] = Counter()  # rows, by cause
        self._shown: Counter[tuple[str, str]] = Counter()  # rows, by cause and item

    def _texts(self, *meanings: Meaning) -> list[str]:
        return [text for record in self._records for text in record.texts(*meanings)]

    def _reading(self, column: SheetColumn, records: Sequence[SheetRecord]) -> tuple[str, Mapping[str, str | None]]:
        healthy = next((record.row.cell(column.index) for record in records if record.is_healthy), "")
        cells = [cell.text for record in records for cell in record.having(Meaning.READING) if cell.column is column]
        reading, states = reading_of(column.title, cells, healthy)
        if reading.ranges and not healthy:
            normal = next(cell for cell in cells if states[cell] == NORMAL)
            self._report.doubt(f"No row says what is normal, so “{normal}” is taken as normal for “{column.title}”.")
        fields = reading.model_dump(include={"states", "ranges", "unit"})
        return self._assembly.observation(reading.name, group="Readings", **fields), states

    def add(self) -> None:
        for at, record in enumerate(self._records):
            if self._outline:
                self._describe([self._outline.causes[at]], record, None)
            else:
                self._add(record)
        if self._outline:
            self._outline.finish()
        if holds_cases(self._layout):
            self._count_cases()

    def _add(self, record: SheetRecord) -> None:
        """Without a column of symptoms, the title over a row says what was noticed. Otherwise it is a heading."""
        assembly = self._assembly
        titles = [self._layout.sheet.title if self._is_titled else "", record.section]
        if self._is_manual and not self._layout.having(*NOTICED):
            titles = []
        part = None
        for name in filter(None, [*titles, *record.texts(Meaning.GROUP)]):
            if part is None or key(name) != key(part.name):
                part = assembly.cause(as_name(name), part or assembly.root)
                part.is_title = not part.is_mode
        heading = part or assembly.root
        for cell in record.having(Meaning.MATRIX_CAUSE):
            for name in self._noticed(record):
                self._link_by_chance(assembly.cause(as_name(cell.column.title), assembly.root), name, cell, record)
        split = self._causes.parts if self._is_manual else listed
        names = [name for text in record.texts(Meaning.CAUSE) for name in split(text)]
        mode = record.text(Meaning.MODE)
        if mode:
            heading = assembly.cause(as_name(mode), heading)
            heading.is_mode = True
            heading.is_title = False
        elif self._is_manual and not names:  # the problem stands for its own unnamed cause
            names = [as_name(code_in(name)[1] or name) for name in self._noticed(record)[:1]]
        anywhere = not record.having(Meaning.MODE, Meaning.GROUP)
        causes = [assembly.cause(name, heading, anywhere=anywhere) for name in names if key(name) != key(mode)]
        self._describe([heading] if mode and not causes else causes, record, None if anywhere else part)

    def _noticed(self, record: SheetRecord) -> list[str]:
        codes = record.texts(Meaning.CODE)
        meaning = record.text(Meaning.CODE_TEXT)
        joined = [as_name(": ".join([*codes, meaning]))] if meaning else []
        cells = record.texts(Meaning.SYMPTOM) + ([] if meaning else codes)
        return joined + [name for cell in cells for name in self._items.parts(cell)]

    def _describe(self, causes: Sequence[DraftCause], record: SheetRecord, part: DraftCause | None) -> None:
        """Each of a cell's causes gets all that the row says, but only its share of the rate and of the remedies."""
        self._assembly.count(max(0, len(causes) - 1) * sum(map(len, record.row.cells)) // 20)
        rate = self._rating(record, Meaning.OCCURRENCE, self._rates)
        harm = self._rating(record, Meaning.SEVERITY, self._harms)
        for cause in causes:
            self._cases[cause.id] += 1
            cause.rate = max(cause.rate or 0, rate / len(causes)) or None
            cause.harm = max(cause.harm or 0, harm) or None
            self._add_symptoms(cause, record, part)
            self._add_tests(cause, record, part)
            for cell in record.having(Meaning.REMARKS):
                _remark(cause, cell, cell.text)
        for cell in record.having(*ADVICE):
            names = [cause.name for cause in causes]
            shares = [self._outline.advice(causes[0], cell)] if self._outline else shared_out(cell.text, names)
            if len(causes) > 1 and sum(map(len, shares)) != len(causes):
                self._report.doubt(f"In row {record.row.number}, it is not clear which remedy is for which cause.")
            for cause, remedies in zip(causes, shares, strict=True):
                self._add_advice(cause, cell, remedies, part, are_steps=len(causes) == 1 and is_numbered(cell.text))

    def _rating(self, record: SheetRecord, meaning: Meaning, scale: Mapping[str, float]) -> float:
        for cell in record.having(meaning):
            if cell.text not in scale:
                self._report.remark(record.row, f"“{cell.text}” is not on the scale of “{cell.column.title}”.")
        return scale.get(record.text(meaning), 0)

    def _add_symptoms(self, cause: DraftCause, record: SheetRecord, part: DraftCause | None) -> None:
        names = self._noticed(record)
        if not names and not record.having(*MATRIX, Meaning.READING):
            mode = as_name(record.text(Meaning.MODE))
            title = self._layout.sheet.title if self._is_titled or not self._layout.having(Meaning.TEST) else ""
            noticed = f"{part.name}: {mode}" if part and mode else mode
            names = listed(record.section or title if self._is_manual else noticed, semicolons=False)
        written = key(record.text(Meaning.CODE))
        codes = {
            name: self._assembly.code(name) for name in names if code_in(name)[0] or key(name.split(": ")[0]) == written
        }
        items = [self._link(cause, codes.get(name) or self._item(name, cause), "symptom") for name in names]
        cause.problems.update(items if self._is_manual else ())
        if self._layout.having(Meaning.MODELS):
            text = record.text(Meaning.MODELS)
            models = [] if is_word(text, "all") else list(filter(None, _BETWEEN_MODELS.split(text)))
            for id_ in [cause.id, *(items[:1] if record.having(Meaning.CODE) else ())]:
                self._assembly.models[id_].append(models)
        for cell in record.having(Meaning.MATRIX_SYMPTOM):
            self._link_by_chance(cause, as_name(cell.column.title.replace("_", " ")), cell, record)

    def _add_tests(self, cause: DraftCause, record: SheetRecord, part: DraftCause | None) -> None:
        for cell in record.having(*_ROLES):
            for name in self._items.parts(cell.text):
                model = _MODEL_IS.fullmatch(name)
                if model:
                    self._assembly.models[cause.id].append([model[1]])
                elif cell.column.meaning is Meaning.DETECTION and not names_result(name):
                    _remark(cause, cell, name)
                else:
                    name = f"{name} ({(part or cause).name})" if is_vague(name) else name
                    self._link(cause, self._item(name, cause), _ROLES[cell.column.meaning])
        for cell in record.having(Meaning.READING):
            item, states = self._readings[cell.column.index]
            if states[cell.text] is None:
                self._report.remark(record.row, f"“{cell.text}” under “{cell.column.title}” is no range or level.")
            elif states[cell.text] != NORMAL:
                self._link(cause, item, "test", shows=states[cell.text])

    def _item(self, name: str, cause: DraftCause) -> str:
        return (self._outline and self._outline.named_by(name, cause)) or self._assembly.observation(name)

    def _link(self, cause: DraftCause, item: str, role: Role, strength: float = 0, shows: str | None = None) -> str:
        self._shown[cause.id, item] += 1
        if item not in cause.links or strength > sum(cause.links[item].strength or ()):
            chances = (strength,) if strength else None
            cause.links[item] = LinkData(cause=cause.id, item=item, role=role, strength=chances, shows=shows)
        return item

    def _link_by_chance(self, cause: DraftCause, name: str, cell: RecordCell, record: SheetRecord) -> None:
        if is_tick(cell.text) or self._strengths.get(cell.text):
            self._link(cause, self._item(name, cause), "symptom", self._strengths.get(cell.text, 0))
        elif cell.text not in self._strengths:
            self._report.remark(record.row, f"“{cell.text}” under “{cell.column.title}” is no tick or chance.")

    def _add_advice(
        self, cause: DraftCause, cell: RecordCell, texts: list[str], part: DraftCause | None, are_steps: bool
    ) -> None:
        """Numbered remedies of one named cause are the steps of one action, if only one of them repairs."""
        steps = []
        if are_steps and len(texts) > 1 and self._layout.names_causes and sum(map(is_instruction, texts)) == 1:
            steps = texts
            texts = list(filter(is_instruction, texts))
        ids = []
        for text in texts:
            use = use_of(text, recommended=cell.column.meaning is Meaning.RECOMMENDATION and not self._is_manual)
            if use == "remark":
                _remark(cause, cell, text)
            elif use == "test" and self._outline:
                self._link(cause, self._assembly.observation(text), "test")
            else:
                name = _WORKAROUND.sub("", text)
                is_workaround = name != text or cell.column.meaning is Meaning.WORKAROUND
                fields = {"workaround": True, "kind": "recovery"} if is_workaround else {}
                name, scope = (f"{name} ({cause.name})", cause) if is_vague(name) else (name, part)
                ids.append(self._assembly.action(name, scope.id if scope else "", steps=tuple(steps), **fields))
        cause.actions |= dict.fromkeys(ids)
        if self._outline:
            self._outline.group_alternatives(cause, cell, ids)

    def _count_cases(self) -> None:
        """Half a case is added on each side, so that a few cases never make a symptom certain."""
        self._report.doubt("Causes are repeated, so each row is counted as one past case.")
        for id_, rate in scales.proportional_rates(self._cases).items():
            self._assembly.causes[id_].rate = rate
        for (id_, item), count in self._shown.items():
            links = self._assembly.causes[id_].links
            strength = (min(count, self._cases[id_]) + 0.5) / (self._cases[id_] + 1)
            links[item] = links[item].model_copy(update={"strength": (float(f"{strength:.4g}"),)})


def _remark(cause: DraftCause, cell: RecordCell, text: str) -> None:
    is_titled = cell.column.kind != "remarks" or not cell.column.is_plain
    cause.remarks[f"{cell.column.title}: {one_line(text)}" if is_titled else text] = None
