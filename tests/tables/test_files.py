"""The same table as people really save it, and files that have to be refused."""

import csv
import io

import pytest
import xlwt
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import load_workbook

import ascertain
from acquisition.knowledge import limits
from acquisition.knowledge.tables import read_table
from acquisition.knowledge.tables.meanings import Meaning
from acquisition.knowledge.tables.reader import LayoutChoices, TableChoices, interpret, open_table
from acquisition.knowledge.tables.writer import write_table
from ascertain.cli import main
from tests.tables.samples import (
    FMEA,
    FUZZ_ROUNDS,
    MANUAL,
    MATRIX,
    as_csv,
    as_markdown,
    as_opendocument,
    as_workbook,
    items,
    paths,
    read,
    reading_of,
    repacked,
    survives,
)
from workspace.errors import InputError, TooLarge

HEADER, BODY = FMEA[0], FMEA[1:]
LEGEND = [["Severity", "Effect"], [10, "Harms people"], [1, "Not noticed"]]


def meaning_choices(meanings, header=None):
    return LayoutChoices(tables={0: TableChoices(header=header, meanings=meanings)})


def with_blanks_as(word):
    return [HEADER, *([cell or word for cell in row] for row in BODY)]


SAME = {
    "semicolons": as_csv(FMEA, ";"),
    "tabs": as_csv(FMEA, "\t"),
    "separator line": b"sep=;\n" + as_csv(FMEA, ";"),
    "all quoted, old Mac": as_csv(FMEA, quoting=csv.QUOTE_ALL, lineterminator="\r"),
    "byte-order mark": b"\xef\xbb\xbf" + as_csv(FMEA),
    "code fence": b"```csv\n" + as_csv(FMEA) + b"```\n",
    "Markdown": b"# Pump\n\nProse, with commas, first.\n\n" + as_markdown(FMEA),
    "title and legend": as_csv([["Failure modes of the pump"], ["System:", "P-1"], [], *FMEA, [], ["Legend"], *LEGEND]),
    "empty rows and columns": as_csv(
        [[], *(["", *row, ""] for row in FMEA[:3]), [""] * 9, *(["", *row] for row in FMEA[3:])]
    ),
    "units": as_csv([HEADER, ["", "", "", "", "(1-10)", "", "(1-10)", "", ""], *BODY]),
    "misspelt": as_csv(
        [["SYSTEM ", "Componant", "failure_mode", "Efects", "Severety", "Cuase", "Occurance", *HEADER[7:]], *BODY]
    ),
    "ditto marks": as_csv(with_blanks_as('"')),
    "as above": as_csv(with_blanks_as("As above")),
    "columns reversed": as_csv([row[::-1] for row in FMEA]),
    "unseen characters": as_csv(FMEA).replace(b"Blocked fan", "Blocked\u00a0fan\0\u200b".encode()),
    "decimal commas": as_csv([[f"{c},0" if isinstance(c, int) else c for c in row] for row in FMEA], ";"),
    "unquoted comma": as_csv(FMEA).replace(b'"', b""),
    "OpenDocument": as_opendocument(FMEA),
    "later sheet": as_workbook(Cover=[["Pump"]], Scale=LEGEND, FMEA=FMEA),
    "merged cells": as_workbook(merged=["A2:A4", "C2:C3", "D2:D3"], FMEA=FMEA),
    "claims to be huge": repacked(
        as_workbook(FMEA=FMEA), "sheet1.xml", lambda xml: xml.replace(b"A1:I6", b"A1:XFD1048576")
    ),
}


@pytest.mark.parametrize("form", SAME)
def test_the_same_table_saved_another_way_gives_the_same_knowledge(form):
    assert read_table(SAME[form], "pump.txt") == read(FMEA)


def test_a_merged_cell_holds_for_each_of_its_rows():
    rows = [["Cause", "Symptom"], ["Rust", "Stain"], ["Oil", ""], ["Dirt", ""]]
    knowledge = read_table(as_workbook(merged=["B2:B3"], Sheet=rows), "a.xlsx")
    assert (list(items(knowledge, "Oil")), list(items(knowledge, "Dirt"))) == (["Stain"], [])


def test_every_sheet_of_failures_is_read_under_its_name_and_the_others_are_named():
    data = as_workbook(Scale=LEGEND, Pump=FMEA, Tank=MANUAL)
    reading = reading_of(data)
    assert paths(reading.knowledge) == [
        *(f"Pump > {path}" for path in paths(read(FMEA))),
        *(f"Tank > {path}" for path in paths(read(MANUAL))),
    ]
    assert reading.warnings[0].startswith("Table 1 (Scale) was not used. No column names the causes.")
    without_pump = LayoutChoices(tables={1: TableChoices(used=False)})
    assert interpret(open_table(data, "pump.xlsx", without_pump)).knowledge == read(MANUAL)


def test_a_workbook_is_read_as_it_is_displayed():
    workbook = load_workbook(io.BytesIO(as_workbook(A=[["Code", "Cause"], [3, "Rust"], [4, "Oil"], [15, "Dirt"]])))
    for cell in workbook.active["A"]:
        cell.number_format = '"F-"00'
    workbook.active.row_dimensions[3].hidden = True
    workbook.save(file := io.BytesIO())
    reading = reading_of(file.getvalue())
    assert [each.name for each in reading.knowledge.observations] == ["Code F-03", "Code F-15"]
    assert reading.warnings == ["Row 3 was left out: It is hidden in the workbook."]


def test_a_hidden_row_of_an_opendocument_sheet_is_not_read():
    def hide_last_row(xml):
        return b'<table:table-row table:visibility="collapse">'.join(xml.rsplit(b"<table:table-row>", 1))

    assert read_table(repacked(as_opendocument(MANUAL), "content.xml", hide_last_row), "pump.ods") == read(MANUAL[:-1])


def test_an_old_workbook_is_read_as_displayed():
    workbook = xlwt.Workbook()
    sheet = workbook.add_sheet("Codes")
    for row, (code, cause) in enumerate([("Code", "Cause"), (7, "Blown fuse"), (8, "Withdrawn part")]):
        sheet.write(row, 0, code, xlwt.easyxf(num_format_str='"E"000'))
        sheet.write(row, 1, cause)
    sheet.row(2).hidden = True
    workbook.save(file := io.BytesIO())
    assert read_table(file.getvalue(), "pump.xls") == read([["Code", "Cause"], ["E007", "Blown fuse"]])


def test_an_edit_to_an_exported_sheet_counts_although_a_filter_hides_its_row():
    workbook = load_workbook(io.BytesIO(write_table(read(MANUAL), ".xlsx")[0]))
    cell = next(cell for row in workbook.worksheets[0] for cell in row if cell.value == "Blown fuse")
    cell.value = "Blown main fuse"
    workbook.worksheets[0].row_dimensions[cell.row].hidden = True
    workbook.save(file := io.BytesIO())
    assert "Blown main fuse" in paths(reading_of(file.getvalue(), read(MANUAL)).knowledge)


def test_the_separator_and_the_encoding_can_be_named(tmp_path):
    (path := tmp_path / "pump.csv").write_bytes("Cause~Symptom\nJoint usé~Fuite, à gauche\n".encode("cp1252"))
    knowledge = ascertain.load(path, separator="~", encoding="cp1252").knowledge
    assert list(items(knowledge, "Joint usé")) == ["Fuite, à gauche"]
    result = CliRunner().invoke(main, ["check", str(path), "--separator", "~", "--encoding", "cp1252"])
    assert "Causes: 2" in result.output
    with pytest.raises(InputError, match="“klingon” is not an encoding"):
        ascertain.load(path, encoding="klingon")


def test_a_table_without_headings_is_read_as_the_person_says():
    choices = meaning_choices({0: Meaning.SYMPTOM, 1: Meaning.CAUSE, 2: Meaning.ACTION}, header=0)
    assert interpret(open_table(as_csv(MANUAL[1:]), "pump.csv", choices)).knowledge == read(MANUAL)


def test_a_row_across_the_table_heads_the_rows_below_it():
    knowledge = read([MANUAL[0], ["Electrics"], MANUAL[1], ["Pipes"], ["Gurgles", "Air", "Bleed it"]])
    assert paths(knowledge) == ["Electrics > Blown fuse", "Pipes > Air"]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "It is empty"),
        (as_csv([HEADER]), "No row below the headings"),
        (b"Name,Age\nOak,300\n", "row 1: No column names the causes. The headings are “Name” and “Age”"),
        ("Cause,Symptom\nRust,Café\n".encode("cp1252"), "line 2: This is not UTF-8"),
        ("Cause,Symptom\n".encode("utf-16"), "not UTF-8"),
        (b'Cause,Symptom\nRust,"Stain\nOil,Smell\n', "row 2: A quote"),
        (b"\x89PNG\r\n", "This is a picture"),
        (as_workbook(FMEA=FMEA)[:900], "damaged"),
        (repacked(as_workbook(FMEA=FMEA), "sheet1.xml", lambda xml: xml[:700]), "damaged"),
    ],
    ids=range(9),
)
def test_bad_input_is_named(data, message):
    with pytest.raises(InputError, match=f"^pump.csv: .*{message}"):
        read_table(data, "pump.csv")


def far_cell(xml):
    return xml.replace(b"</sheetData>", b'<row r="1048576"><c r="XFD1048576"><v>1</v></c></row></sheetData>')


TOO_LARGE = {
    "32 MB": lambda: b"x" * (limits.MAX_TABLE_FILE_BYTES + 1),
    "50,000 rows": lambda: b"Cause,Symptom\n" + b"a,b\n" * limits.MAX_ROWS,
    "1,000 columns": lambda: b"Cause,Symptom" + b",x" * limits.MAX_COLUMNS,
    "2,000,000 cells": lambda: b"," * (3 * limits.MAX_CELLS),
    "32,767 characters": lambda: b"Cause,Symptom\na," + b"b" * 200_000,
    "when unzipped": lambda: repacked(
        as_workbook(A=FMEA), "sheet1.xml", lambda xml: xml + b" " * limits.MAX_UNZIPPED_BYTES
    ),
    "400,000 causes": lambda: as_csv([["Cause", "Symptom"], *([f"c{n}", f"s{n};" * 5_000] for n in range(100))]),
    "stray cell": lambda: repacked(as_workbook(A=FMEA), "sheet1.xml", far_cell),
}


@pytest.mark.parametrize("limit", TOO_LARGE)
def test_past_a_limit_the_refusal_states_it(limit):
    with pytest.raises(TooLarge, match=limit):
        read_table(TOO_LARGE[limit](), "big.csv")


def test_an_xml_entity_is_never_expanded():
    def with_entity(xml):
        return b'<!DOCTYPE x [<!ENTITY e "EXPANDED">]>' + xml[xml.index(b"<worksheet") :].replace(
            b"</sheetData>", b'<row r="9"><c r="B9" t="inlineStr"><is><t>&e;</t></is></c></row></sheetData>'
        )

    try:
        result = read_table(repacked(as_workbook(A=MANUAL), "sheet1.xml", with_entity), "a.xlsx")
    except InputError as error:
        result = error
    assert "EXPANDED" not in str(result)


SEEDS = [as_csv(FMEA), as_csv(MATRIX, ";"), as_markdown(MANUAL), write_table(read(FMEA), ".csv")[0]]
ODD = ["", "0", "1", "-3", "1e999", "50%", "x", '"', "n/a", "+ A", "  - B", "1.1 A", "A", "B", "A, B or C", "1. A 2. B"]
ODD += ['See "A"', "(workaround)", ".", "<br>", "**", "Total", "Legend", "Cause", "Symptom", "Parent", "[a]", "and"]
ODD += ["Low", "High", "Normal", "< 3", "3-7", "> 7", "E1", "E1: A", "All", "Model is A", "2024-01-02", "Remedy"]
CELLS = st.sampled_from(ODD) | st.text(max_size=6)


@settings(max_examples=150 * FUZZ_ROUNDS)
@given(
    st.sampled_from(SEEDS),
    st.lists(st.tuples(st.floats(0, 1), st.integers(0, 30), CELLS.map(str.encode) | st.binary(max_size=3)), max_size=5),
)
def test_a_mangled_file_gives_knowledge_or_an_input_error(data, edits):
    for share, length, text in edits:
        at = int(share * len(data))
        data = data[:at] + text + data[at + length :]
    survives(data)


@settings(max_examples=200 * FUZZ_ROUNDS)
@given(st.lists(st.lists(CELLS, max_size=5), max_size=7), st.lists(st.sampled_from(Meaning), min_size=4, max_size=4))
def test_any_cells_under_any_meanings_give_knowledge_or_an_input_error(rows, meanings):
    survives(
        as_csv([["Cause", "Symptom", "Remedy", "Note", "Part"], *rows]),
        meaning_choices(dict(enumerate(meanings, 1))),
    )
    survives(as_csv(rows), meaning_choices(dict(enumerate(meanings))))


@settings(max_examples=15)
@given(st.sampled_from(["sheet1.xml", "workbook.xml", "sharedStrings.xml"]), st.floats(0, 1), st.binary(max_size=4))
def test_a_mangled_workbook_gives_knowledge_or_an_input_error(member, share, text):
    def mangle(xml):
        at = int(share * len(xml))
        return xml[:at] + text + xml[at + 2 :]

    survives(repacked(SAME["merged cells"], member, mangle))


def test_the_default_names_of_sheets_are_no_headings():
    data = as_workbook(Sheet1=MANUAL[:2], Tabelle2=[MANUAL[0], *MANUAL[3:]])
    assert {cause.parent for cause in read_table(data, "pump.xlsx").causes} == {None, "pump"}
