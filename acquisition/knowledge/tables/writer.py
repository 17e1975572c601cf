"""The hierarchy and the table as an XLSX or CSV file."""

import csv
import io
from collections.abc import Sequence

from acquisition.knowledge import limits
from acquisition.knowledge.merging import given_numbers
from acquisition.knowledge.schema import Knowledge
from acquisition.knowledge.tables.own_format import HEADINGS, CauseRow, cause_rows, guarded
from workspace.errors import InputError, TooLarge

_WIDTHS = {"name": 42, "mark": 12, "reference": 24}
_USUAL_WIDTH, _DEEPEST_INDENT = 32, 15
_HOW_TO_EDIT = (
    "Edit the first sheet, then import the file into its project. Only the cells that you changed are applied.",
    "Write one entry on each line of a cell (Alt+Enter starts a line). Add “(workaround)” after a temporary fix.",
    "To rename an entry, change it wherever it stands, as Find and Replace does. It keeps its notes and numbers.",
    "To add a cause, add a row, name its heading in “Under” and leave “Reference” empty.",
    "To move a cause, change “Under”. The order of the rows and their indentation do not matter.",
    "A mark is diagnosis, permissible or abstract. Left empty, a cause with nothing under it is a diagnosis.",
    "Deleting a row deletes nothing: delete the cause in the project.",
)


def write_table(knowledge: Knowledge, suffix: str) -> tuple[bytes, list[str]]:
    """The file, and what it cannot hold."""
    writers = {".xlsx": _as_workbook, ".csv": _as_csv}
    if suffix.lower() not in writers:
        raise InputError(f"A table can be saved as .xlsx or .csv, but not as {suffix!r}.")
    rows = [(row, row.cells()) for row in cause_rows(knowledge)]
    for row, cells in rows:
        if max(map(len, cells)) > limits.MAX_CELL_LENGTH:
            raise TooLarge(f"“{row.cause.name}” lists more than a spreadsheet's cell can hold. Save it as .json.")
    return writers[suffix.lower()](rows), _not_held(knowledge)


def _not_held(knowledge: Knowledge) -> list[str]:
    linked = {link.item for link in knowledge.links}
    present = {
        "numbers": given_numbers(knowledge),
        "the purpose": knowledge.purpose,
        "details of observations": any(
            each.id not in linked or len(each.model_dump(exclude_defaults=True, exclude={"base", "cost"})) > 2
            for each in knowledge.observations
        ),
        "details of actions": any(each.group or each.remarks or not each.fixes for each in knowledge.actions),
        "corrections": knowledge.corrections,
        "guide settings": knowledge.guide,
    }
    missing = ", ".join(what for what, held in present.items() if held)
    return [
        f"A sheet holds the hierarchy and the table only. Left out: {missing}. A .json file holds everything."
    ] * bool(missing)


def _as_csv(rows: Sequence[tuple[CauseRow, list[str]]]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_ALL)
    writer.writerow(HEADINGS.values())
    writer.writerows(map(guarded, cells) for _, cells in rows)
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel does not read it as UTF-8


def _as_workbook(rows: Sequence[tuple[CauseRow, list[str]]]) -> bytes:
    from openpyxl import Workbook  # slow to import, and reading does without it
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Alignment, Font
    from openpyxl.utils import get_column_letter

    def text_cell(text: str, alignment: Alignment, font: Font | None = None) -> object:
        cell = WriteOnlyCell(sheet, text or None)
        cell.data_type = "s"  # left to itself, openpyxl writes "=..." as a formula
        cell.number_format, cell.alignment = "@", alignment
        if font:
            cell.font = font
        return cell

    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet("Causes")
    sheet.freeze_panes = "B2"
    for column, name in enumerate(HEADINGS, 1):
        sheet.column_dimensions[get_column_letter(column)].width = _WIDTHS.get(name, _USUAL_WIDTH)
    bold, faint, clipped = Font(bold=True), Font(color="767676", size=8), Alignment(horizontal="fill", vertical="top")
    indents = [Alignment("left", "top", wrap_text=True, indent=depth) for depth in range(_DEEPEST_INDENT + 1)]
    sheet.append([text_cell(heading, indents[0], bold) for heading in HEADINGS.values()])
    for row, (name, *texts, reference) in rows:
        first = text_cell(name, indents[min(row.depth, _DEEPEST_INDENT)])
        sheet.append([first, *(text_cell(text, indents[0]) for text in texts), text_cell(reference, clipped, faint)])
    notes = workbook.create_sheet("How to edit")
    for line in _HOW_TO_EDIT:
        notes.append([line])
    workbook.save(file := io.BytesIO())
    return file.getvalue()
