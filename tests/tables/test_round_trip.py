"""Exporting a sheet, editing it offline and merging it back; merging a table from elsewhere."""

import csv
import io
from importlib.resources import files

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import load_workbook

import ascertain
from acquisition.knowledge.file import parse_knowledge, read_knowledge
from acquisition.knowledge.schema import CauseData, Knowledge, LinkData, ObservationData
from acquisition.knowledge.tables import read_table
from acquisition.knowledge.tables.own_format import cause_rows
from acquisition.knowledge.tables.writer import write_table
from tests.knowledge.samples import documents
from tests.tables.samples import FMEA, MANUAL, MATRIX, Offline, as_csv, fixes, items, named, paths, read, reading_of

AGV = read_knowledge((files("ascertain") / "examples/agv.json").read_bytes())


def edited(knowledge, cause, **cells):
    sheet = Offline(knowledge)
    sheet[cause].update(cells)
    return sheet.merged_into(knowledge).knowledge


def table_in(knowledge):
    return [
        (row.cause.id, row.fields, [sorted(e.values()) for e in row.lists.values()]) for row in cause_rows(knowledge)
    ]


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
@pytest.mark.parametrize("knowledge", [AGV, read(FMEA)], ids=["agv", "fmea"])
def test_an_untouched_sheet_changes_nothing_and_alone_gives_the_same_table(knowledge, suffix):
    data, warnings = write_table(knowledge, suffix)
    assert reading_of(data, knowledge).knowledge == knowledge
    assert table_in(read_table(data, f"a{suffix}")) == table_in(knowledge)
    assert bool(warnings) == bool(knowledge.corrections or knowledge.guide)


@given(documents(), st.data())
def test_any_knowledge_with_any_names_survives_the_round_trip(document, data):
    knowledge = parse_knowledge(document)
    names = st.sampled_from(["Same", "None", "=1+1", "'-a", "a;@b", "x [y]", "Two\nlines", "5"]) | st.text(
        "ab=' ,\"", min_size=1
    ).filter(str.strip)
    renamed = {
        part: tuple(each.model_copy(update={"name": data.draw(names)}) for each in getattr(knowledge, part))
        for part in ("causes", "observations", "actions")
    }
    knowledge = knowledge.model_copy(update=renamed)
    sheet = write_table(knowledge, ".csv")[0]
    assert reading_of(sheet, knowledge).knowledge.causes == knowledge.causes
    alone = read_table(sheet, "a.csv")
    assert {(c.id, c.parent) for c in alone.causes} == {(c.id, c.parent) for c in knowledge.causes}
    assert len(alone.links) == len({(link.cause, link.item, link.role) for link in knowledge.links})


def test_edits_are_applied_and_what_the_sheet_does_not_hold_is_kept():
    present = read(MATRIX)
    sheet = Offline(present)
    sheet["Worn bearing"].update(
        Cause="Dry bearing", Under="Drive", Symptoms="Heat alarm\nSqueal", Actions="Oil it (workaround)"
    )
    sheet.rows += [{"Cause": "Drive"}, {"Cause": "Slack belt", "Under": "Drive", "Symptoms": "squeal"}]
    merged = sheet.merged_into(present).knowledge
    assert paths(merged) == ["Blocked strainer", "Drive > Dry bearing", "Drive > Slack belt"]
    assert items(merged, "Dry bearing") == {"Heat alarm": (0.5,), "Squeal": None}
    assert items(merged, "Slack belt") == {"Squeal": None}
    assert named(merged, "Dry bearing").base == named(present, "Worn bearing").base
    assert named(merged, "Oil it").workaround
    assert sheet.merged_into(merged).knowledge == merged
    assert not named(edited(merged, "Dry bearing", Actions="Oil it"), "Oil it").workaround


def test_what_others_changed_meanwhile_is_not_reverted():
    exported = read(MANUAL)
    sheet = Offline(exported)
    sheet["Seized bearing"].update(Symptoms="Pump does not start\nPump is noisy\nHot housing", Remarks="Mine")
    present = edited(
        exported, "Seized bearing", Cause="Stuck bearing", Symptoms="Pump is noisy\nSmoke", Remarks="Theirs"
    )
    reading = sheet.merged_into(present)
    assert list(items(reading.knowledge, "Stuck bearing")) == ["Pump is noisy", "Smoke", "Hot housing"]
    assert named(reading.knowledge, "Stuck bearing").remarks == "Theirs"
    assert [note.reason for note in reading.report.partly_read] == [
        "“Remarks” was changed in the project too. It stays as it is there: “Theirs”."
    ]


def test_an_entry_is_removed_even_if_it_has_been_renamed_since():
    exported = read(MANUAL)
    sheet = Offline(exported)
    sheet["Seized bearing"]["Symptoms"] = "Pump does not start"
    renamed = [each.model_copy(update={"name": each.name + "!"}) for each in exported.observations]
    present = exported.model_copy(update={"observations": tuple(renamed)})
    assert list(items(sheet.merged_into(present).knowledge, "Seized bearing")) == ["Pump does not start!"]


def test_a_cause_deleted_meanwhile_stays_deleted_and_deleted_rows_and_columns_delete_nothing():
    sheet, present = Offline(read(MANUAL)), read(MANUAL[:4])
    sheet.rows.remove(sheet["Blown fuse"])
    del sheet.rows[0]["Symptoms"]
    reading = sheet.merged_into(present)
    assert reading.knowledge == present
    assert "no longer has" in reading.report.left_out[0].reason
    assert "no row for 1 " in reading.warnings[0]


def test_a_copied_row_is_a_new_cause_and_the_order_of_rows_does_not_matter():
    present = read(MANUAL)
    sheet = Offline(present)
    sheet.rows.append(sheet["Blown fuse"] | {"Cause": "Tripped breaker"})
    sheet.rows.reverse()
    merged = sheet.merged_into(present).knowledge
    assert paths(merged) == [*paths(present), "Tripped breaker"]
    assert list(items(merged, "Tripped breaker")) == ["Pump does not start"]


@pytest.mark.parametrize(
    ("cells", "reason"),
    [({"Under": "Motor"}, "under it"), ({"Under": "Moon"}, "No cause"), ({"Mark": "?!"}, "not a mark")],
)
def test_an_impossible_edit_is_reported(cells, reason):
    sheet = Offline(present := read(FMEA))
    sheet["Drive"].update(cells)
    reading = sheet.merged_into(present)
    assert reading.knowledge == present
    assert reason in reading.report.partly_read[0].reason


def test_exported_text_never_becomes_a_formula():
    texts = ["=1+1", "+1", "-1", "@SUM(A1)", "a;=1+1"]
    knowledge = Knowledge(
        causes=[
            CauseData(id="top", name="Top"),
            *(CauseData(id=f"c{n}", name=t, parent="top", remarks=t) for n, t in enumerate(texts)),
        ],
        observations=[ObservationData(id="seen", name="=2+2")],
        links=[LinkData(cause="c0", item="seen")],
    )
    text = write_table(knowledge, ".csv")[0].decode("utf-8-sig")
    for separator in ",;":
        assert not [
            c for row in csv.reader(io.StringIO(text), delimiter=separator) for c in row if c[:1] in set("=+-@")
        ]
    workbook = write_table(knowledge, ".xlsx")[0]
    assert {cell.data_type for row in load_workbook(io.BytesIO(workbook)).active for cell in row if cell.value} == {"s"}
    for data in (text.encode(), workbook):
        assert [cause.name for cause in read_table(data, "a").causes[1:]] == texts


def test_save_writes_sheets_and_says_what_they_leave_out(tmp_path):
    model = ascertain.load(files("ascertain") / "examples/agv.json")
    with pytest.warns(UserWarning, match="corrections"):
        ascertain.save(model, tmp_path / "agv.xlsx")
    assert paths(ascertain.load(tmp_path / "agv.xlsx").knowledge) == paths(model.knowledge)


@pytest.mark.parametrize("rows", [FMEA, MANUAL, MATRIX])
def test_importing_a_table_again_changes_nothing(rows):
    assert reading_of(as_csv(rows), read(rows), "other name.csv").knowledge == read(rows)


def test_a_table_from_elsewhere_is_matched_by_name_and_replaces_only_guesses():
    present = read(MATRIX)
    confirmed = present.model_copy(update={"guessed": tuple(set(present.guessed) - {"base:worn_bearing"})})
    rows = [
        ["Cause", "Symptoms", "Occurrence", "Fix"],
        ["WORN BEARING", "heat alarm; Squeal", 9, "Oil it"],
        ["Rust", "Squeal", 1, ""],
    ]
    merged = reading_of(as_csv(rows), confirmed).knowledge
    assert paths(merged) == ["Blocked strainer", "Worn bearing", "Rust"]
    assert items(merged, "Worn bearing") == {"Heat alarm": (0.5,), "Motor fault alarm": (0.85,), "Squeal": None}
    assert named(merged, "Worn bearing").base == named(present, "Worn bearing").base
    assert fixes(merged) == [("Oil it", ["Worn bearing"])]


CAR = read_knowledge((files("ascertain") / "examples/car.json").read_bytes())


def with_name(knowledge, part, old, new):
    entries = (each.model_copy(update={"name": new}) if each.name == old else each for each in getattr(knowledge, part))
    return knowledge.model_copy(update={part: tuple(entries)})


@pytest.mark.parametrize("knowledge", [CAR, AGV], ids=["car", "agv"])
@pytest.mark.parametrize("part", ["causes", "observations", "actions"])
def test_whatever_is_reworded_everywhere_is_renamed_and_nothing_else_changes(knowledge, part):
    everything = [each.name for each in (*knowledge.causes, *knowledge.observations, *knowledge.actions)]
    for entry in getattr(knowledge, part):
        if everything.count(entry.name) == 1:
            sheet = Offline(knowledge)
            if sheet.replace(entry.name, "Quite other words"):
                expected = with_name(knowledge, part, entry.name, "Quite other words")
                assert sheet.merged_into(knowledge).knowledge == expected
                assert sheet.merged_into(expected).knowledge == expected


def test_a_reworded_entry_is_found_among_others_that_were_added_and_moved():
    present = read(MATRIX)
    sheet = Offline(present)
    sheet["Worn bearing"]["Symptoms"] = "Motor fault lamp\nHeat alarm\nSqueal"
    merged = sheet.merged_into(present).knowledge
    assert items(merged, "Worn bearing") == {"Heat alarm": (0.5,), "Motor fault lamp": (0.85,), "Squeal": None}


def test_an_entry_reworded_in_one_of_its_rows_is_another_entry():
    merged = edited(read(MANUAL), "Blown fuse", Symptoms="Pump is dead")
    assert list(items(merged, "Blown fuse")) == ["Pump is dead"]
    assert "Pump does not start" in items(merged, "Seized bearing")


def test_an_entry_renamed_on_both_sides_keeps_the_projects_name():
    sheet = Offline(read(MANUAL))
    sheet.replace("Pump is noisy", "Pump rattles")
    present = with_name(read(MANUAL), "observations", "Pump is noisy", "Loud pump")
    reading = sheet.merged_into(present)
    assert reading.knowledge == present
    assert "renamed in the project too" in reading.report.partly_read[0].reason


def with_mistakes(present):
    sheet = Offline(present)
    sheet["Blown fuse"].update(Cause="Blwon main fuse", Remarks="See F3", Symptoms="Pump does not start\nNo lihgt")
    sheet["Seized bearing"]["Symptoms"] += "\nSmoke"
    sheet.rows.append({"Cause": "Slak belt", "Symptoms": "Squeal"})
    return sheet, sheet.merged_into(present)


def test_a_corrected_sheet_corrects_its_earlier_import():
    sheet, first = with_mistakes(read(MANUAL))
    sheet["Blwon main fuse"].update(Cause="Blown main fuse", Remarks="See F4", Symptoms="Pump does not start\nNo light")
    sheet["Seized bearing"]["Symptoms"] = "Pump does not start\nPump is noisy"
    sheet["Slak belt"]["Cause"] = "Loose drive"
    second = sheet.merged_into(first.knowledge, first)
    assert not second.report.partly_read
    assert [cause.id for cause in second.knowledge.causes] == [cause.id for cause in first.knowledge.causes]
    assert {"Blown main fuse", "Loose drive"} < set(paths(second.knowledge))
    assert named(second.knowledge, "Blown main fuse").remarks == "See F4"
    assert named(second.knowledge, "No light").id == named(first.knowledge, "No lihgt").id
    assert "Smoke" not in items(second.knowledge, "Seized bearing")
    assert sheet.merged_into(second.knowledge, second, first).knowledge == second.knowledge


def test_another_copy_of_the_export_or_a_later_export_takes_back_nothing():
    _, first = with_mistakes(read(MANUAL))
    for exported in (read(MANUAL), first.knowledge):
        other = Offline(exported)
        other["Seized bearing"]["Remarks"] = "Theirs"
        other.rows.append({"Cause": "Slack belts"})
        merged = other.merged_into(first.knowledge, first).knowledge
        assert paths(merged) == [*paths(first.knowledge), "Slack belts"]
        assert merged.links == first.knowledge.links


@pytest.mark.parametrize("knowledge", [CAR, AGV], ids=["car", "agv"])
def test_an_export_without_its_references_is_still_known(knowledge):
    sheet = Offline(knowledge)
    del sheet.rows[0]["Reference (do not edit)"]
    reading = sheet.merged_into(knowledge)
    assert reading.knowledge == knowledge
    assert not reading.report.partly_read
    assert "no Reference column" in reading.warnings[0]
    alone = sheet.merged_into(None).knowledge
    assert paths(alone) == paths(knowledge)
    assert [name for name, _ in fixes(alone)] == [name for name, _ in fixes(knowledge)]
