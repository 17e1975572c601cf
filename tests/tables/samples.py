"""Small illustrative tables, and ways to look at the knowledge that they give."""

import csv
import io
import os
import re
import zipfile
from itertools import groupby

from openpyxl import Workbook

from acquisition.knowledge.hierarchy import Hierarchy
from acquisition.knowledge.tables import read_table
from acquisition.knowledge.tables.own_sheets import ProjectPast
from acquisition.knowledge.tables.reader import interpret, open_table
from acquisition.knowledge.tables.writer import write_table
from workspace.errors import InputError

FUZZ_ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "1"))  # more make the tests of mangled files a long run
FMEA = [
    ["System", "Component", "Failure mode", "Effects", "Severity", "Cause", "Occurrence", "Recommended action", "RPN"],
    ["Drive", "Motor", "Overheats", "Burning smell, no flow", 9, "Blocked fan", 4, "Clean the fan", 72],
    ["", "", "", "", "", "Wear", 2, "Inspect every 500 hours", 36],
    ["", "Coupling", "Slips", "No flow", 5, "Wear", 3, "Replace", 30],
    ["Wet end", "Seal", "Leaks", "Puddle under the pump", 3, "Dry running", 6, "Replace", 54],
    ["", "Impeller", "Eroded", "Rattling, like gravel", 5, "Cavitation", 3, "None", 45],
]
MANUAL = [
    ["Problem", "Possible cause", "Remedy"],
    ["Pump does not start", "Blown fuse", "Replace the fuse"],
    ["", "Seized bearing", "Replace the bearing"],
    ["Pump is noisy", "seized bearing.", "Replace the bearing"],
    ["", "Air in the line", "Bleed the line"],
]
MATRIX = [
    ["Fault", "Low flow alarm", "Heat alarm", "Motor fault alarm", "Likelihood"],
    ["Blocked strainer", 100, 25, 0, 60],
    ["Worn bearing", 0, 50, 85, 20],
]


def as_csv(rows, separator=",", **options):
    csv.writer(text := io.StringIO(), delimiter=separator, **options).writerows(rows)
    return text.getvalue().encode()


def as_markdown(rows):
    lines = ["| " + " | ".join(map(str, row)) + " |" for row in rows]
    return "\n".join([lines[0], "|" + " :-- |" * len(rows[0]), *lines[1:], ""]).encode()


def as_workbook(merged=(), **sheets):
    workbook = Workbook()
    workbook.remove(workbook.active)
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append([None if cell == "" else cell for cell in row])
    for cells in merged:
        sheet.merge_cells(cells)
    workbook.save(file := io.BytesIO())
    return file.getvalue()


def as_opendocument(rows):
    spaces = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text"))
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    body = "".join(f"<table:table-row>{''.join(map(cell.format, row))}</table:table-row>" for row in rows)
    sheet = f'<office:spreadsheet><table:table table:name="A">{body}</table:table></office:spreadsheet>'
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        content = f"<office:document-content {spaces}><office:body>{sheet}</office:body></office:document-content>"
        archive.writestr("content.xml", content)
    return file.getvalue()


def repacked(data, name, change):
    with (
        zipfile.ZipFile(io.BytesIO(data)) as old,
        zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as new,
    ):
        for member in old.namelist():
            new.writestr(member, change(old.read(member)) if member.endswith(name) else old.read(member))
    return file.getvalue()


def survives(data, choices=None, filename="fuzz.csv"):
    try:
        table = open_table(data, filename, choices)
        assert interpret(table).knowledge.causes
        assert interpret(table, present=read(FMEA)).knowledge.causes
    except InputError as error:
        assert error.file == filename


def read(rows):
    return read_table(as_csv(rows), "pump.csv")


def reading_of(data, present=None, filename="pump.csv"):
    return interpret(open_table(data, filename), present=present)


class Offline:
    """A project's sheet, open in a spreadsheet."""

    def __init__(self, knowledge):
        lines = csv.reader(io.StringIO(write_table(knowledge, ".csv")[0].decode("utf-8-sig")))
        (headings, *rows), *self.details = [list(rows) for filled, rows in groupby(lines, key=bool) if filled]
        self.rows = [dict(zip(headings, row, strict=True)) for row in rows]

    def edit(self, table, name, cells):
        """In the later table with this first heading. A row is added if none has the name."""
        headings, *rows = whole = next(each for each in self.details if each[0][0] == table)
        if all(row[0] != name for row in rows):
            whole.append([name] + [""] * (len(headings) - 1))
        row = next(row for row in whole[1:] if row[0] == name)
        for heading, text in cells.items():
            row[headings.index(heading)] = text

    def __getitem__(self, cause):
        return next(row for row in self.rows if row["Cause"] == cause)

    def replace(self, old, new):
        """Whole names only. Returns whether there were any."""
        whole_name = rf"(?m)^{re.escape(old)}(?=( \(recovery\))?( \(workaround\))?$)"
        before = [dict(row) for row in self.rows]
        for row in self.rows:
            for heading in ("Cause", "Under", "Background", "Symptoms", "Tests", "Actions"):
                row[heading] = re.sub(whole_name, new, row[heading])
        return self.rows != before

    def as_csv(self):
        headings = list(self.rows[0])
        causes = [headings, *([row.get(name, "") for name in headings] for row in self.rows)]
        return as_csv([*causes, *(row for table in self.details for row in ([], *table))])

    def merged_into(self, present, *earlier_readings):
        past = ProjectPast(imports=[reading.rows for reading in earlier_readings])
        return interpret(open_table(self.as_csv(), "pump.csv"), present=present, past=past)


def named(knowledge, name):
    return next(each for each in (*knowledge.causes, *knowledge.observations, *knowledge.actions) if each.name == name)


def paths(knowledge):
    tree, names = Hierarchy(knowledge.causes), {cause.id: cause.name for cause in knowledge.causes}
    return [" > ".join(names[id_] for id_ in [*tree.ancestors(leaf)[-2::-1], leaf]) for leaf in tree.leaves]


def items(knowledge, cause, role="symptom"):
    names = {each.id: each.name for each in (*knowledge.causes, *knowledge.observations)}
    return {names[k.item]: k.strength for k in knowledge.links if names[k.cause] == cause and k.role == role}


def fixes(knowledge):
    names = {cause.id: cause.name for cause in knowledge.causes}
    return sorted((action.name, [names[fix.cause] for fix in action.fixes]) for action in knowledge.actions)
