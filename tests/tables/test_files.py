"""The same table as people really save it, and files that have to be refused."""

import csv
import io
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from acquisition.knowledge import limits
from acquisition.knowledge.tables import read_table
from acquisition.knowledge.tables.headings import Meaning
from acquisition.knowledge.tables.reader import LayoutChoices, interpret, open_table
from acquisition.knowledge.tables.writer import write_table
from tests.tables.samples import (
    FMEA,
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
)
from workspace.errors import InputError, TooLarge

HEADER, BODY = FMEA[0], FMEA[1:]
LEGEND = [["Severity", "Effect"], [10, "Harms people"], [1, "Not noticed"]]


def with_blanks_as(word):
    return [HEADER, *([cell or word for cell in row] for row in BODY)]


def repacked(data, name, change):
    with (
        zipfile.ZipFile(io.BytesIO(data)) as old,
        zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as new,
    ):
        for member in old.namelist():
            new.writestr(member, change(old.read(member)) if member.endswith(name) else old.read(member))
    return file.getvalue()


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


def test_a_second_sheet_of_causes_is_mentioned_and_can_be_chosen():
    data = as_workbook(FMEA=FMEA, Manual=MANUAL)
    assert "“Manual”" in reading_of(data).warnings[0]
    assert interpret(open_table(data, "pump.xlsx", LayoutChoices(sheet=1))).knowledge == read(MANUAL)


def test_a_table_without_headings_is_read_as_the_person_says():
    choices = LayoutChoices(header=0, meanings={0: Meaning.SYMPTOM, 1: Meaning.CAUSE, 2: Meaning.ACTION})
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
        (as_workbook(FMEA=FMEA)[:900], "damaged"),
        (repacked(as_workbook(FMEA=FMEA), "sheet1.xml", lambda xml: xml[:700]), "damaged"),
    ],
    ids=range(8),
)
def test_bad_input_is_named(data, message):
    with pytest.raises(InputError, match=f"^pump.csv: .*{message}"):
        read_table(data, "pump.csv")


def far_cell(xml):
    return xml.replace(b"</sheetData>", b'<row r="1048576"><c r="XFD1048576"><v>1</v></c></row></sheetData>')


TOO_LARGE = {
    "16 MB": lambda: b"x" * (limits.MAX_TABLE_FILE_BYTES + 1),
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


def survives(data, choices=None):
    try:
        table = open_table(data, "fuzz.csv", choices)
        assert interpret(table).knowledge.causes
        assert interpret(table, present=read(FMEA)).knowledge.causes
    except InputError as error:
        assert error.file == "fuzz.csv"


SEEDS = [as_csv(FMEA), as_csv(MATRIX, ";"), as_markdown(MANUAL), write_table(read(FMEA), ".csv")[0]]
ODD = ["", "0", "1", "-3", "1e999", "50%", "x", '"', "n/a", "+ A", "  - B", "1.1 A", "A", "B", "A, B or C", "1. A 2. B"]
ODD += ['See "A"', "(workaround)", ".", "<br>", "**", "Total", "Legend", "Cause", "Symptom", "Parent", "[a]", "and"]
CELLS = st.sampled_from(ODD) | st.text(max_size=6)


@settings(max_examples=150)
@given(
    st.sampled_from(SEEDS),
    st.lists(st.tuples(st.floats(0, 1), st.integers(0, 30), CELLS.map(str.encode) | st.binary(max_size=3)), max_size=5),
)
def test_a_mangled_file_gives_knowledge_or_an_input_error(data, edits):
    for share, length, text in edits:
        at = int(share * len(data))
        data = data[:at] + text + data[at + length :]
    survives(data)


@settings(max_examples=200)
@given(st.lists(st.lists(CELLS, max_size=5), max_size=7), st.lists(st.sampled_from(Meaning), min_size=4, max_size=4))
def test_any_cells_under_any_meanings_give_knowledge_or_an_input_error(rows, meanings):
    survives(
        as_csv([["Cause", "Symptom", "Remedy", "Note", "Part"], *rows]),
        LayoutChoices(meanings=dict(enumerate(meanings, 1))),
    )
    survives(as_csv(rows), LayoutChoices(meanings=dict(enumerate(meanings))))


@settings(max_examples=15)
@given(st.sampled_from(["sheet1.xml", "workbook.xml", "sharedStrings.xml"]), st.floats(0, 1), st.binary(max_size=4))
def test_a_mangled_workbook_gives_knowledge_or_an_input_error(member, share, text):
    def mangle(xml):
        at = int(share * len(xml))
        return xml[:at] + text + xml[at + 2 :]

    survives(repacked(SAME["merged cells"], member, mangle))
