"""Several tables about one machine become one guide, in whatever order they come."""

from itertools import permutations

import pytest

from tests.tables.samples import as_csv, as_workbook, named, paths, read, reading_of

CHART = [
    ["Problem", "Cause", "Remedy", "Applies to"],
    ["Knocking", "Worn oil pump", "Replace the pump", "All"],
    ["Oil pressure too low", "Worn oil pump", "Replace the pump", "All"],
    ["Smoke", "Blocked cooler", "Clean the cooler", "K2"],
    ["", "Dirty filter", "Change the filter", "K1, K2"],
    ["A-7", "Loose plug", "Push it in", "K3"],
]
CODES = [["Code", "Description", "Cause", "Remedy"], ["A7", "Lamp test", "Oil pump worn", "Replace the pump"]]
GAUGES = [
    ["Fault", "Oil pressure (bar)", "Heat (K)"],
    ["Worn oil pump", "< 2", "1-5"],
    ["Blocked cooler", "2-4", "> 5"],
]
CHECKS = [["Cause", "Tests", "Background"], ["Blocked cooler", "Heat too high", "Model is K2"]]


@pytest.mark.parametrize("tables", list(permutations([CHART, CODES, GAUGES, CHECKS]))[::3])
def test_nothing_is_there_twice(tables):
    knowledge = None
    for rows in tables:
        knowledge = reading_of(as_csv(rows), knowledge).knowledge
    assert len(paths(knowledge)) == 4
    names = {each.name for each in knowledge.observations}
    assert names == {"Knocking", "Smoke", "A7: Lamp test", "Oil pressure", "Heat", "Model"}
    assert named(knowledge, "Blocked cooler").only_when == {"model": ("K2",)}
    assert reading_of(as_csv(tables[0]), knowledge).knowledge.causes == knowledge.causes


def test_a_cause_in_several_sheets_is_one_cause():
    assert len(paths(reading_of(as_workbook(Chart=CHART, Gauges=GAUGES)).knowledge)) == 4


def test_a_name_that_only_holds_another_is_asked_about_and_not_merged():
    reading = reading_of(as_csv([CHART[0], ["Drip", "Worn oil pump seal", "Fit a seal"]]), read(CHART))
    assert reading.warnings == ["“Worn oil pump seal” is added, but may be the project's “Worn oil pump”."]


def test_a_code_of_one_model_does_not_confine_a_cause_of_all():
    codes = [["Code", "Cause", "Models"], ["B1", "Worn oil pump", "K1"], ["B2", "Rust", "K2"]]
    knowledge = reading_of(as_csv(codes), read(CHART)).knowledge
    assert (named(knowledge, "Worn oil pump").only_when, named(knowledge, "Rust").only_when) == ({}, {"model": ("K2",)})
