"""From a file to knowledge, in steps that a preview can show: sheets, a layout, records, knowledge."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import PurePath

from acquisition.knowledge import limits
from acquisition.knowledge.garbage_collection import collector_paused
from acquisition.knowledge.name_lists import quoted_list
from acquisition.knowledge.rules import validate
from acquisition.knowledge.schema import Knowledge
from acquisition.knowledge.tables.cells import as_name, tidy
from acquisition.knowledge.tables.earlier_imports import ImportedRow
from acquisition.knowledge.tables.grid import Sheet
from acquisition.knowledge.tables.headings import Meaning, sense_of
from acquisition.knowledge.tables.knowledge_builder import build
from acquisition.knowledge.tables.layout import SheetLayout, guess_layout
from acquisition.knowledge.tables.name_matches import merged_by_name
from acquisition.knowledge.tables.own_lines import is_own_sheet
from acquisition.knowledge.tables.own_sheets import ProjectPast, is_export_of, merge_own_sheet, read_own_sheet
from acquisition.knowledge.tables.records import Note, SheetReport, read_records
from acquisition.knowledge.tables.text_files import read_text
from acquisition.knowledge.tables.workbooks import is_workbook, read_workbook
from workspace.errors import InputError, TooLarge

_MOST_ROWS_TOLD = 8


@dataclass(frozen=True)
class LayoutChoices:
    """A person's corrections of the guess: the sheet's index, the header's row (0 for none), meanings by column."""

    sheet: int | None = None
    header: int | None = None
    meanings: Mapping[int, Meaning] = field(default_factory=dict)


@dataclass(frozen=True)
class OpenedTable:
    filename: str
    sheets: Sequence[Sheet]
    layout: SheetLayout


@dataclass(frozen=True)
class Reading:
    knowledge: Knowledge
    report: SheetReport
    rows: Sequence[ImportedRow] = ()  # of our own sheet, to remember once it is imported

    @property
    def warnings(self) -> list[str]:
        """The whole report in sentences, for where there is no preview."""
        report = self.report
        return [*report.warnings, *_told(report.left_out, "left out"), *_told(report.partly_read, "read in part")]


@contextmanager
def naming(filename: str) -> Iterator[None]:
    try:
        with collector_paused():
            yield
    except InputError as error:
        error.file = error.file or filename
        raise


def check_size(size: int) -> None:
    if size > limits.MAX_TABLE_FILE_BYTES:
        raise TooLarge(f"A table may be {limits.MAX_TABLE_FILE_BYTES // 2**20} MB at most.", field="file")


def open_table(data: bytes, filename: str, choices: LayoutChoices | None = None) -> OpenedTable:
    choices = choices or LayoutChoices()
    with naming(filename):
        check_size(len(data))
        markdown = PurePath(filename).suffix.lower() in (".md", ".markdown")
        sheets = [s for s in (read_workbook(data) if is_workbook(data) else read_text(data, markdown)) if s.rows]
        if not sheets:
            raise InputError("It is empty.")
        if choices.sheet is None:
            sheet = max(sheets, key=lambda sheet: guess_layout(sheet).merit) if len(sheets) > 1 else sheets[0]
        elif 0 <= choices.sheet < len(sheets):
            sheet = sheets[choices.sheet]
        else:
            raise InputError("There is no such sheet.", field="sheet")
        return OpenedTable(filename, sheets, guess_layout(sheet, choices.header).corrected(choices.meanings))


def interpret(
    table: OpenedTable, problem: str = "", present: Knowledge | None = None, past: ProjectPast | None = None
) -> Reading:
    """The table's knowledge, merged into the `present` knowledge if there is any.

    `problem` names the overall problem where neither has one. By default the file's name does.
    """
    layout, report, problem = table.layout, SheetReport(), tidy(problem) or _problem_in(table.filename)
    present = present if present and present.causes else None
    past = past or ProjectPast()
    rows: list[ImportedRow] = []
    with naming(table.filename):
        if present and is_own_sheet(layout) and is_export_of(layout, present):
            knowledge, rows = merge_own_sheet(layout, present, past, report)
        else:
            validate(knowledge := _read_alone(layout, problem, report))
            knowledge = merged_by_name(present, knowledge, past.deleted_ids) if present else knowledge
        if present:
            validate(knowledge)
    if not knowledge.links:
        report.warnings.append("No column holds symptoms or tests, so there is nothing to ask yet.")
    if others := [s.name for s in table.sheets if s is not layout.sheet and all(guess_layout(s).merit)]:
        report.warnings.append(
            f"Only “{layout.sheet.name}” was read. There may be causes in {quoted_list(others)} too."
        )
    report.left_out.sort(key=lambda note: note.row)
    report.partly_read[:] = sorted(set(report.partly_read))
    return Reading(knowledge, report, rows)


def _read_alone(layout: SheetLayout, problem: str, report: SheetReport) -> Knowledge:
    if is_own_sheet(layout):
        return read_own_sheet(layout, problem, report)
    if not layout.names_causes:
        found = quoted_list(column.heading[:60] for column in layout.columns if column.heading) or "missing"
        raise InputError(
            f"No column names the causes. The headings are {found}; one has to be like “Cause” or “Failure mode”.",
            place=f"row {layout.header}" if layout.header else "",
        )
    unknown = [c.title for c in layout.having(Meaning.IGNORE) if c.heading and c.examples and not sense_of(c.heading)]
    if unknown:
        report.warnings.append(f"Not used, because the heading is not a known one: {quoted_list(unknown)}.")
    if (records := read_records(layout, report)) and len((knowledge := build(records, problem, report)).causes) > 1:
        return knowledge
    why = " ".join(_told([note for note in report.left_out if note.row > layout.header], "left out")[:3])
    raise InputError(f"No row below the headings names a cause. {why}".strip())


def _problem_in(filename: str) -> str:
    stem = PurePath(filename).stem.replace("_", " ").replace("fmea", "FMEA")
    return as_name(tidy(stem.encode(errors="replace").decode()) or "Problem")


def _told(notes: Sequence[Note], fate: str) -> list[str]:
    rows: dict[str, list[str]] = {}
    for note in notes:
        rows.setdefault(note.reason, []).append(str(note.row))
    return [f"{_rows_in_words(numbers)} {fate}: {reason}" for reason, numbers in rows.items()]


def _rows_in_words(numbers: Sequence[str]) -> str:
    more = f" and {len(numbers) - _MOST_ROWS_TOLD:,} more" if len(numbers) > _MOST_ROWS_TOLD else ""
    return f"Row {numbers[0]} was" if len(numbers) == 1 else f"Rows {', '.join(numbers[:_MOST_ROWS_TOLD])}{more} were"
