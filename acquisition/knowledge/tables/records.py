"""A sheet's rows as records: "as above" filled in, and all that is not a cause set aside with the reason."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import NamedTuple

from acquisition.knowledge import limits
from acquisition.knowledge.limits import MAX_NAME_LENGTH
from acquisition.knowledge.tables.cells import as_name, is_ditto, key, number, says_nothing, without_markup
from acquisition.knowledge.tables.grid import Allowance, SheetRow
from acquisition.knowledge.tables.headings import Meaning, sense_of
from acquisition.knowledge.tables.layout import (
    MATRIX,
    NAMING,
    NUMERIC,
    SAMPLE_SIZE,
    SheetColumn,
    SheetLayout,
    is_header,
    layout_at,
)
from workspace.errors import TooLarge

_TOTAL = re.compile(r"(grand |sub-?)?totals?( rpn| risk)?:?|sum:?|average:?", re.IGNORECASE)
_LEGEND = re.compile(
    r"(legend|key|notes?|abbreviations?|source|\w+ (rating )?scale)\s*(:.*)?", re.IGNORECASE | re.DOTALL
)
_TELLING = (Meaning.SYMPTOM, Meaning.TEST, Meaning.BACKGROUND, Meaning.ACTION, Meaning.RECOMMENDATION, *MATRIX)
_WORDED = (*NAMING, Meaning.SYMPTOM, Meaning.ACTION, Meaning.RECOMMENDATION, Meaning.REMARKS)


class Note(NamedTuple):
    """Why a row, or part of one, was left out."""

    row: int
    text: str
    reason: str


class RecordCell(NamedTuple):
    column: SheetColumn
    text: str


@dataclass
class SheetRecord:
    """The cells that say something, by meaning. `section` is the heading above the row, if it has one."""

    row: SheetRow
    layout: SheetLayout
    section: str
    cells: dict[Meaning, list[RecordCell]]

    def texts(self, meaning: Meaning) -> list[str]:
        return [cell.text for cell in self.cells.get(meaning, ())]

    def text(self, meaning: Meaning) -> str:
        return self.cells[meaning][0].text if meaning in self.cells else ""


@dataclass
class SheetReport:
    left_out: list[Note] = field(default_factory=list)
    partly_read: list[Note] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def leave_out(self, row: SheetRow, reason: str) -> None:
        self.left_out.append(Note(row.number, row.text, reason))

    def remark(self, row: SheetRow, reason: str) -> None:
        self.partly_read.append(Note(row.number, row.text, reason))


def read_records(layout: SheetLayout, report: SheetReport) -> list[SheetRecord]:
    rows, allowance = layout.sheet.rows, Allowance()
    for row in rows[: layout.start]:
        if row.number < layout.header:
            report.leave_out(row, "It stands above the headings.")
    records: list[SheetRecord] = []
    for part, body in _tables(layout, report):
        records += _TableReader(part, body, report, allowance).records()
    return records


def _tables(layout: SheetLayout, report: SheetReport) -> Iterator[tuple[SheetLayout, list[SheetRow]]]:
    """A sheet may repeat its header on each printed page, or go on with a table of other columns."""
    sheet, body, count = layout.sheet, list[SheetRow](), 0
    headings = _keys(sheet.rows[layout.start - 1]) if layout.start else None
    for at, row in enumerate(sheet.rows[layout.start :], layout.start):
        if at < layout.start:  # the second row of a new header
            continue
        if headings and key(row.cells[-1]) == headings[-1] and _keys(row) == headings:
            report.leave_out(row, "It repeats the headings.")
        elif is_header(row):
            if (count := count + 1) > limits.MAX_SHEETS:
                raise TooLarge(f"A sheet may hold {limits.MAX_SHEETS} tables at most.", place=f"row {row.number}")
            yield layout, body
            layout, body, headings = layout_at(sheet, at, at + SAMPLE_SIZE), [], _keys(row)
            report.leave_out(row, "It holds new headings, and the rows below it are read by those.")
        else:
            body.append(row)
    yield layout, body


def _keys(row: SheetRow) -> list[str]:
    return [key(cell) for cell in row.cells]


class _TableReader:
    def __init__(
        self, layout: SheetLayout, rows: Sequence[SheetRow], report: SheetReport, allowance: Allowance
    ) -> None:
        self._layout, self._report, self._allowance = layout, report, allowance
        self._used = [column for column in layout.columns if column.meaning is not Meaning.IGNORE]
        self._width = max((column.index + 1 for column in layout.columns if column.heading), default=0)
        self._names = layout.having(*NAMING) or layout.having(Meaning.SYMPTOM)
        self._rows = self._unwrapped(self._without_notes([self._rejoined(row) for row in rows]))
        self._outline = self._outline_columns()
        nested = {column.index for column in self._outline}
        self._ordered = [*self._outline, *(column for column in self._used if column.index not in nested)]
        self._symptoms = layout.having(Meaning.SYMPTOM)
        self._worded = [c for c in layout.having(*_WORDED) if any(number(text) is None for text in c.examples)]
        self._is_fmea = bool(layout.having(Meaning.MODE))
        self._is_rated = bool(layout.having(*NUMERIC))
        self._says_as_above = any(
            row.cells[1:] and not row.cell(c.index) for c in self._outline[:1] for row in self._rows
        )
        self._above: dict[int, str] = defaultdict(str)
        self._section = ""

    def _rejoined(self, row: SheetRow) -> SheetRow:
        """In `a,Wear, corrosion,b` the space shows that the comma is part of the text."""
        separator = self._layout.sheet.separator
        if not separator or not 0 < self._width < len(row.cells):
            return row
        cells: list[str] = []
        for cell, raw in zip(row.cells, row.raw, strict=True):
            if cells and raw.startswith(" "):
                cells[-1] += f"{separator} {cell}"
            else:
                cells.append(cell)
        return row._replace(cells=cells, raw=cells) if len(cells) == self._width else row

    def _unwrapped(self, rows: list[SheetRow]) -> list[SheetRow]:
        """A table copied from a PDF has a row for each printed line, which shows in cells that end on "and"."""
        causes = self._layout.having(Meaning.CAUSE)
        if self._layout.sheet.separator != "\t" or not causes or self._layout.columns[0] is not causes[0]:
            return rows
        if sum(cell.endswith((" and", " or", " of", " the", " on")) for row in rows for cell in row.cells) < 2:
            return rows
        entries: list[list[SheetRow]] = []
        for row in rows:
            if not entries or row.cell(causes[0].index)[:1].isupper():
                entries.append([])
            entries[-1].append(row)
        columns = (zip_longest(*(line.cells for line in lines), fillvalue="") for lines in entries)
        joined = ([" ".join(filter(None, lines)) for lines in cells] for cells in columns)
        return [lines[0]._replace(cells=cells) for lines, cells in zip(entries, joined, strict=True)]

    def _without_notes(self, rows: list[SheetRow]) -> list[SheetRow]:
        """A legend follows the table, after an empty row or under a title of its own."""
        telling = self._layout.having(*_TELLING)
        end = len(rows)
        for at in range(len(rows) - 1, 0, -1):
            row, apart = rows[at], rows[at].number > rows[at - 1].number + 1 and not rows[at].section
            first = next(filter(None, row.cells), "")
            if _LEGEND.fullmatch(first) and (apart or _is_lone(row)) and len(rows) - at <= limits.HEADER_WITHIN:
                if self._is_thin(rows[at + 1 : end]):
                    end = at
            elif apart and at + limits.HEADER_WITHIN > end and telling and all(map(_is_lone, rows[at:end])):
                end = at
        for row in rows[end:]:
            self._report.leave_out(row, "It is a note or legend below the table.")
        return rows[:end]

    def _is_thin(self, rows: Sequence[SheetRow]) -> bool:
        return all(sum(map(bool, row.cells)) <= max(2, len(self._used) // 2) for row in rows)

    def _outline_columns(self) -> list[SheetColumn]:
        """The columns that nest, outermost first. A blank in one of them stands for the cell above."""
        layout = self._layout
        groups = sorted(layout.having(Meaning.GROUP), key=lambda column: column.depth or 4)
        symptoms, causes = layout.having(Meaning.SYMPTOM), layout.having(Meaning.CAUSE)
        if layout.having(Meaning.MODE, Meaning.BACKGROUND, *MATRIX) or not symptoms or not causes:
            return [*groups, *layout.having(Meaning.MODE), *causes[:1]]
        is_problem = (sense := sense_of(symptoms[0].heading)) is not None and sense.meaning is None
        leads = symptoms[0].index < causes[0].index or is_problem
        return [*groups, *symptoms[:leads], causes[0]]

    def records(self) -> Iterator[SheetRecord]:
        for at, row in enumerate(self._rows):
            if not self._layout.names_causes:
                self._report.leave_out(row, "It is under headings that name no cause.")
            elif self._is_total(row):
                self._report.leave_out(row, "It is a total.")
            elif self._is_banner(row, self._rows[at + 1 : at + 2]):
                self._section = as_name(without_markup(row.text))[:MAX_NAME_LENGTH]
                self._above.clear()
            elif (texts := self._aligned(row)) is not None and (record := self._record(row, texts)):
                yield record

    def _is_total(self, row: SheetRow) -> bool:
        words = [cell for cell in row.cells if cell and number(cell) is None] if _TOTAL.search(row.text) else []
        return len(words) == 1 and bool(_TOTAL.fullmatch(words[0]))

    def _is_banner(self, row: SheetRow, following: Sequence[SheetRow]) -> bool:
        """A lone cell at the left that names what the next rows are about."""
        index = self._layout.columns[0].index
        if not (following and _is_lone(row) and row.cell(index)) or number(row.text) is not None:
            return False
        meaning = self._layout.columns[0].meaning
        if meaning is Meaning.CAUSE or len(row.text) > 100:
            return False
        return meaning is Meaning.IGNORE or bool(following[0].cell(index) and not _is_lone(following[0]))

    def _aligned(self, row: SheetRow) -> dict[int, str] | None:
        """The row's cells, up to where they no longer stand under their headings."""
        self._allowance.spend(len(self._used), 0)
        texts = {column.index: without_markup(row.cell(column.index)) for column in self._used}
        if self._layout.sheet.separator and 0 < self._width < len(row.cells) and not self._has_spare_column():
            self._report.leave_out(row, f"It has {len(row.cells)} cells under {self._width} headings.")
            return None
        shifted = next((c for c in self._worded if self._is_rated and number(texts[c.index]) is not None), None)
        if shifted is None:
            return texts
        reason = f"“{shifted.title}” holds a bare number"
        ranks = self._layout.having(*NUMERIC)
        if shifted.meaning is Meaning.CAUSE and self._is_fmea and all(number(texts[c.index]) for c in ranks):
            self._report.remark(row, f"{reason}, which is not used.")
            return texts | {shifted.index: "-"}
        before = {index: text if index < shifted.index else "-" for index, text in texts.items()}
        if shifted.meaning in (*NAMING, Meaning.SYMPTOM):
            self._report.leave_out(row, f"{reason}, so the cells seem to have shifted.")
            self._fill(before)  # the rows below may rely on its headings
            return None
        self._report.remark(row, f"{reason}, so the cells seem to have shifted. It and those after it are not used.")
        return before

    def _has_spare_column(self) -> bool:
        return any(column.index >= self._width for column in self._used)

    def _record(self, row: SheetRow, texts: dict[int, str]) -> SheetRecord | None:
        if not any(texts.values()):
            self._report.leave_out(row, "It is empty in every column that is used.")
            return None
        heads_next_rows = _is_lone(row) and any(texts[c.index] for c in self._outline if c not in self._names)
        self._fill(texts)
        if heads_next_rows:
            return None
        cells = defaultdict(list)
        for column in self._ordered:
            if (text := texts[column.index]) and not says_nothing(text):
                cells[column.meaning].append(RecordCell(column, text))
        if not any(column.meaning in cells for column in self._names):
            self._report.leave_out(row, "It names no cause.")
            return None
        self._allowance.spend(0, sum(map(len, texts.values())))
        return SheetRecord(row, self._layout, self._section or row.section, dict(cells))

    def _fill(self, texts: dict[int, str]) -> None:
        above = self._above
        for index, text in texts.items():
            if text and is_ditto(text):
                texts[index] = above[index]
        changed = [at for at, c in enumerate(self._outline) if texts[c.index] not in ("", above[c.index])]
        # Blanks outside the first change stand for the cells above. Those inside it begin afresh, but in an FMEA
        # that says "as above" by blanks: there one cause or effect may serve several failure modes.
        filled = self._outline[: changed[0]] if changed else list(self._outline)
        if self._is_fmea and (not changed or self._outline[changed[0]].meaning is Meaning.CAUSE or self._says_as_above):
            if self._says_as_above:
                filled += self._layout.having(Meaning.CAUSE)[:1]
            if not any(texts[column.index] for column in self._symptoms):
                filled += self._symptoms
            if all(texts[column.index] in ("", above[column.index]) for column in self._symptoms):
                filled += self._layout.having(Meaning.SEVERITY)
        for column in filled:
            texts[column.index] = texts[column.index] or above[column.index]
        above.update(texts)


def _is_lone(row: SheetRow) -> bool:
    return sum(map(bool, row.cells)) == 1
