"""Where a sheet's header is, and what each column means."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from acquisition.knowledge import limits
from acquisition.knowledge.tables.cells import (
    column_letters,
    is_tick,
    number,
    one_line,
    says_nothing,
    stated_chance,
    without_markup,
)
from acquisition.knowledge.tables.grid import Sheet, SheetRow
from acquisition.knowledge.tables.headings import Meaning, is_plain_heading, sense_of
from workspace.errors import InputError

NAMING = (Meaning.CAUSE, Meaning.MODE)
MATRIX = (Meaning.MATRIX_SYMPTOM, Meaning.MATRIX_CAUSE)
NUMERIC = (Meaning.OCCURRENCE, Meaning.SEVERITY)
_ONLY_ONE = (Meaning.OCCURRENCE, Meaning.SEVERITY, Meaning.PARENT, Meaning.LEVEL, Meaning.MARK, Meaning.MODE)
SAMPLE_SIZE, _MOSTLY = 200, 0.7
_ALARM = re.compile("alarm|alert|warning|symptom|light|lamp|code", re.IGNORECASE)
_UNIT = re.compile(r"[\[(].*[\])]|\d+ ?(?:-|–|to) ?\d+|%")


@dataclass(frozen=True)
class SheetColumn:
    index: int
    heading: str
    meaning: Meaning
    examples: Sequence[str]  # the first cells that say something
    depth: int = 0  # orders the columns of headings

    @property
    def letters(self) -> str:
        return column_letters(self.index)

    @property
    def title(self) -> str:
        return self.heading or f"Column {self.letters}"


@dataclass(frozen=True)
class SheetLayout:
    """`header` is the number of the row of headings, or 0 if there is none. The table begins at `sheet.rows[start]`."""

    sheet: Sheet
    header: int
    start: int
    columns: Sequence[SheetColumn]

    def having(self, *meanings: Meaning) -> list[SheetColumn]:
        return [column for column in self.columns if column.meaning in meanings]

    @property
    def names_causes(self) -> bool:
        return bool(self.having(*NAMING, Meaning.MATRIX_CAUSE))

    @property
    def merit(self) -> tuple[bool, bool, int]:
        """How much it looks like the table that was meant, beside a workbook's legends and summaries."""
        kinds = {column.meaning for column in self.columns if column.examples} - {Meaning.IGNORE}
        shows = bool(kinds & {Meaning.SYMPTOM, Meaning.TEST, *MATRIX})
        return self.names_causes and bool(kinds), shows, len(kinds) ** 2 * (len(self.sheet.rows) - self.start)

    def corrected(self, meanings: Mapping[int, Meaning]) -> "SheetLayout":
        columns = [replace(column, meaning=meanings.get(column.index, column.meaning)) for column in self.columns]
        return replace(self, columns=columns)


def guess_layout(sheet: Sheet, header: int | None = None) -> SheetLayout:
    if header == 0 or not sheet.rows:
        return SheetLayout(sheet, 0, 0, _columns([""] * sheet.width, sheet.rows))
    if header is None:
        return layout_at(sheet, _find_header(sheet.rows))
    for at, row in enumerate(sheet.rows):
        if row.number == header:
            return layout_at(sheet, at)
    raise InputError(f"Row {header} is empty, so it cannot hold the headings.", field="header")


def layout_at(sheet: Sheet, at: int, end: int | None = None) -> SheetLayout:
    rows, start = sheet.rows, at + 1
    headings = [one_line(without_markup(rows[at].cell(index))) for index in range(sheet.width)]
    if at and rows[at - 1].number == rows[at].number - 1 and sum(map(is_plain_heading, rows[at - 1].cells)) > 1:
        headings = [heading or one_line(rows[at - 1].cell(index)) for index, heading in enumerate(headings)]
    if start < len(rows) and _continues_header(rows[start], rows[at]):
        headings = [_joined(heading, one_line(rows[start].cell(index))) for index, heading in enumerate(headings)]
        start += 1
    return SheetLayout(sheet, rows[at].number, start, _columns(headings, rows[start:end]))


def is_header(row: SheetRow) -> bool:
    """Strictly, since a row of data may well say "Pump failure" and "Check the valve"."""
    filled = [cell for cell in row.cells if cell]
    if any(map(str.isdigit, filled)) or sum(len(cell) < 40 for cell in filled) < 3:
        return False
    spare = int(len(filled) * (1 - _MOSTLY))
    for cell in filled:
        if (spare := spare - (not is_plain_heading(cell))) < 0:
            return False
    return len({sense_of(cell) for cell in filled}) > 2


def _find_header(rows: Sequence[SheetRow]) -> int:
    def merit(at: int) -> float:
        senses = {sense for cell in rows[at].cells if (sense := sense_of(cell))}
        filled = [cell for cell in rows[at].cells if cell]
        if len(filled) < 2:
            return 0
        names = any(sense.plain and sense.meaning in (*NAMING, None) for sense in senses)
        words = sum(1 if sense.plain else 0.2 for sense in senses) + 2 * names - sum(map(_is_chance, filled))
        below = rows[at + 1].cells if at + 1 < len(rows) else ()
        over_matrix = len(filled) > 2 and not any(map(_is_chance, filled)) and any(map(_is_chance, below))
        return words + 2 * over_matrix

    return max(range(min(len(rows), limits.HEADER_WITHIN)), key=merit)


def _continues_header(row: SheetRow, header: SheetRow) -> bool:
    """A second row of headings ("Local", "End"; the alarms of a matrix), or one of units."""
    filled = [(index, cell) for index, cell in enumerate(row.cells) if cell]
    if row.number != header.number + 1 or any(_is_chance(cell) and cell != "%" for _, cell in filled):
        return False
    own = [(index, cell) for index, cell in filled if cell != header.cell(index)]
    if all(_UNIT.fullmatch(cell) or says_nothing(cell) for _, cell in own):
        return True
    named = [sense.meaning for index, _ in own if (sense := sense_of(header.cell(index))) and sense.plain]
    return len(own) > 1 and any(not header.cell(index) for index, _ in own) and not {*named} & {*NAMING, None}


def _joined(upper: str, lower: str) -> str:
    if not lower or lower == upper or _UNIT.fullmatch(lower) or says_nothing(lower):
        return upper
    if re.fullmatch("local|next( higher)?( level)?|end|global|system", lower, re.IGNORECASE):
        return f"{lower} effect"
    return lower


def _is_chance(cell: str) -> bool:
    return is_tick(cell) or number(cell) is not None or stated_chance(cell) is not None


def _mostly(truths: Iterable[bool]) -> bool:
    found = list(truths)
    return bool(found) and 2 * sum(found) > len(found)


def _samples(rows: Sequence[SheetRow], width: int) -> list[list[str]]:
    """For each column, what its first rows say, or else the first thing that a later row says."""
    samples: list[list[str]] = [[] for _ in range(width)]
    for at, row in enumerate(rows):
        for sample, cell in zip(samples, row.cells, strict=False):
            if cell and (at < SAMPLE_SIZE or not sample) and not says_nothing(cell):
                sample.append(cell)
    return samples


def _columns(headings: Sequence[str], rows: Sequence[SheetRow]) -> list[SheetColumn]:
    columns, undecided, chances = [], [], []
    for index, (heading, cells) in enumerate(zip(headings, _samples(rows, len(headings)), strict=True)):
        if not heading and not cells:
            continue
        sense = sense_of(heading)
        meaning = sense.meaning if sense else Meaning.IGNORE
        if _mostly(map(_is_chance, cells)) and meaning not in (Meaning.LEVEL, Meaning.MARK, Meaning.PARENT):
            reserved = sense and meaning in (*NUMERIC, Meaning.IGNORE) and (sense.plain or not _ALARM.search(heading))
            if heading and not reserved and not (sense and sense.plain and not _ALARM.search(heading)):
                chances.append(index)
            if meaning is Meaning.SYMPTOM and re.fullmatch("impact|consequences?", heading, re.IGNORECASE):
                meaning = Meaning.SEVERITY
            elif meaning not in NUMERIC and not re.search("code|error|number", heading, re.IGNORECASE):
                meaning = Meaning.IGNORE
        if meaning is None:
            undecided.append(index)
        columns.append(SheetColumn(index, heading, meaning or Meaning.IGNORE, cells, sense.depth if sense else 0))
    guess = _Guess(columns, min(len(rows), SAMPLE_SIZE))
    guess.find_matrix(chances)
    guess.decide(undecided)
    return guess.columns()


class _Guess:
    """Settles the columns whose meaning depends on the others. Here a column's `examples` are all its sampled cells."""

    def __init__(self, columns: Sequence[SheetColumn], height: int) -> None:
        self._columns, self._height = {column.index: column for column in columns}, height
        self._meanings = {column.index: column.meaning for column in columns}

    def _having(self, *meanings: Meaning) -> list[int]:
        return [index for index, meaning in self._meanings.items() if meaning in meanings]

    def find_matrix(self, candidates: Sequence[int]) -> None:
        """Unknown columns of ranks are common in an FMEA. A matrix has ticks, percentages or many noughts."""
        fitting = [
            i for i in candidates if _mostly(0 <= (number(cell) or 0) <= 100 for cell in self._columns[i].examples)
        ]
        cells = [cell for index in fitting for cell in self._columns[index].examples]
        sparse = sum(number(cell) != 0 for cell in cells) < 0.85 * self._height * len(fitting)
        alone = not [i for i in self._having(Meaning.SYMPTOM) if i not in fitting] or not self._having(*NAMING)
        evident = _mostly(number(cell) is None or "%" in cell for cell in cells)
        if not ((len(fitting) > 1 and (alone or evident)) or (len(fitting) > 2 and sparse)):
            fitting = []
        self._meanings |= dict.fromkeys(fitting, Meaning.MATRIX_SYMPTOM)

    def decide(self, problems: Sequence[int]) -> None:
        for index in sorted(problems, key=lambda index: not is_plain_heading(self._columns[index].heading)):
            self._meanings[index] = self._problem()
        matrix, causes = self._having(Meaning.MATRIX_SYMPTOM), self._having(Meaning.CAUSE)
        if len(causes) > 1 and not any(re.search(r"\d", self._columns[index].heading) for index in causes):
            best = max(
                causes, key=lambda i: ("cause" in self._columns[i].heading.lower(), len(self._columns[i].examples))
            )
            self._meanings |= dict.fromkeys(causes, Meaning.REMARKS) | {best: Meaning.CAUSE}
        if self._having(*NAMING):
            return
        symptoms = self._having(Meaning.SYMPTOM)
        words = [i for i in self._having(Meaning.IGNORE, Meaning.GROUP) if self._is_text(i)]
        if matrix and symptoms and not words:
            self._meanings |= dict.fromkeys(matrix, Meaning.MATRIX_CAUSE)
        elif matrix and words:
            self._meanings[max(words, key=lambda index: len("".join({*self._columns[index].examples})))] = Meaning.CAUSE
        elif explained := [i for i in self._having(Meaning.REMARKS) if symptoms and self._explains(i)]:
            self._meanings[explained[0]] = Meaning.CAUSE
        elif symptoms and (checks := self._having(Meaning.TEST)):
            self._meanings[checks[0]] = Meaning.CAUSE
        elif symptoms and self._having(Meaning.ACTION):
            self._meanings[symptoms[0]] = Meaning.MODE

    def _problem(self) -> Meaning:
        shown, rated = self._having(Meaning.SYMPTOM, Meaning.MATRIX_SYMPTOM), self._having(*NUMERIC)
        if self._having(Meaning.CAUSE):
            effects = any(re.search("effect|conseq", self._columns[i].heading, re.IGNORECASE) for i in shown)
            return Meaning.MODE if shown and (rated or effects) and not self._having(Meaning.MODE) else Meaning.SYMPTOM
        if self._having(Meaning.MODE):
            return Meaning.SYMPTOM
        return Meaning.CAUSE if shown or self._having(Meaning.BACKGROUND) else Meaning.SYMPTOM

    def _is_text(self, index: int) -> bool:
        return _mostly(not _is_chance(cell) for cell in self._columns[index].examples)

    def _explains(self, index: int) -> bool:
        return bool(re.search("descr|mean|expla", self._columns[index].heading, re.IGNORECASE))

    def columns(self) -> list[SheetColumn]:
        for meaning in _ONLY_ONE:  # an FMEA repeats its ranks for after the recommended actions
            repeated = sorted(self._having(meaning), key=lambda index: not self._columns[index].examples)
            self._meanings |= dict.fromkeys(repeated[1:], Meaning.IGNORE)
        return [
            replace(column, meaning=self._meanings[index], examples=list(dict.fromkeys(column.examples))[:3])
            for index, column in self._columns.items()
        ]
