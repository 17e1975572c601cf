import numpy as np
import pytest

import ascertain
from acquisition.knowledge.slots import Slot
from ascertain.records import read_cases
from consultation.control.learning import record_tables
from consultation.control.learning.answer_table import AnswerTable
from consultation.control.learning.cases import CaseArrays
from tests.differential.samples import example, model_of, pump
from tests.knowledge.samples import cause, item, link
from tests.learning.samples import pump_records, written


@pytest.fixture
def learn(tmp_path):
    def from_rows(rows, **options):
        return ascertain.learn(written(tmp_path / "cases.csv", rows), cause="fault", **options)

    return from_rows


def chance(model, name, answers):
    return model.beliefs({"problem": "yes", **answers})[name]["yes"]


def test_headings_and_cells_become_observations_and_states(learn):
    model = learn(pump_records(300))
    drip, lamp, casing = model.knowledge.observations
    assert (drip.id, drip.states) == ("drip", ("no", "yes"))
    assert (lamp.id, set(lamp.states)) == ("lamp_colour", {"Green", "Off", "Amber, flashing"})
    assert (casing.name, casing.unit, len(casing.ranges)) == ("Casing", "°C", 8)
    assert model.knowledge.one_fault
    assert chance(model, "seal", {}) == pytest.approx(0.5, abs=0.07)
    assert chance(model, "bearing", {casing.id: 85}) > 0.9
    assert chance(model, "fuse", {"lamp_colour": "Off"}) > 0.9


def test_what_is_learnt_is_saved_as_ordinary_knowledge_and_is_the_same_each_time(learn, tmp_path):
    model = learn(pump_records(200))
    ascertain.save(model, tmp_path / "learnt.json")
    assert ascertain.load(tmp_path / "learnt.json").knowledge == model.knowledge == learn(pump_records(200)).knowledge


def test_an_empty_cell_is_not_a_no(learn):
    rows = [{"fault": "a", "s": cell} for cell in ["yes"] * 45 + ["no"] * 5 + [""] * 200]
    model = learn(rows + [{"fault": "b", "s": "no"}] * 100)
    assert model.beliefs({"a": "yes"})["s"]["yes"] == pytest.approx(0.9, abs=0.04)


def paired_records():
    """With `a` the two symptoms come together, and with `b` never. Each alone says nothing."""
    shown = [("a", "yes", "yes"), ("a", "no", "no"), ("b", "yes", "no"), ("b", "no", "yes")]
    return [{"fault": fault, "s": s, "t": t} for fault, s, t in shown * 60]


def test_a_cause_that_shows_in_two_ways_gets_two_causes_under_it(learn):
    model = learn(paired_records())
    hierarchy = model.analysis.hierarchy
    assert hierarchy.diagnoses == ("a", "b")
    assert {hierarchy.marks[way] for way in hierarchy.children["a"]} == {"-"}
    assert chance(model, "a", {"s": "yes", "t": "yes"}) > 0.9
    assert chance(model, "b", {"s": "yes", "t": "no"}) > 0.85


def test_independent_symptoms_need_no_ways(learn):
    rng = np.random.default_rng(0)
    rows = [{"fault": "ab"[n % 2], **{name: rng.choice(["no", "yes"]) for name in "stuvw"}} for n in range(600)]
    assert learn(rows).analysis.hierarchy.leaves == ("a", "b")


def test_later_records_reach_the_ways_that_were_learnt_before(learn):
    first = learn(paired_records())
    second = learn([row for row in paired_records() if row["fault"] == "b" or row["s"] == "yes"], start=first)
    assert second.analysis.hierarchy.leaves == first.analysis.hierarchy.leaves
    assert second.beliefs({"a": "yes"})["s"]["yes"] > 0.8


def test_the_answer_table_agrees_with_the_network(learn, tmp_path):
    model = learn(pump_records(200))
    arrays = CaseArrays(model.analysis, read_cases(tmp_path / "cases.csv", "fault", None, model).cases)
    table = AnswerTable(arrays, model.analysis)
    for leaf in model.analysis.hierarchy.leaves:
        beliefs = model.beliefs({leaf: "yes"})
        expected = [chance for name in table.items for chance in beliefs[name].values()]
        assert table.chances([leaf])[0] == pytest.approx(expected, abs=1e-6)


def test_records_are_matched_to_the_start_by_id_name_or_alias(learn):
    start = model_of([cause("seal", aliases=["worn ring"])], [item("drip")], [link("seal", "drip", strength=0.9)])
    rows = [{"fault": text, "Drip": "No"} for text in ("seal", "Seal", "Worn ring", "Cracked casing")] * 10
    model = learn(rows, start=start)
    assert model.analysis.hierarchy.leaves == ("seal", "cracked_casing")
    assert model.numbers[Slot("strength", "seal", "drip")].value == pytest.approx(9 / 40, abs=0.01)
    assert not model.knowledge.one_fault


def test_the_start_keeps_its_actions_and_what_the_records_do_not_touch(learn):
    model = learn(pump_records(100), start=pump())
    assert model.knowledge.actions == pump().knowledge.actions
    assert model.numbers[Slot("strength", "short", "smell")].values == (0.9,)


def test_what_cannot_be_used_is_left_out_and_said(learn):
    rows = [{**row, "job": f"J{number}", "site": "North"} for number, row in enumerate(pump_records(100))]
    rows[0]["fault"] = "No fault found"
    rows[1]["Casing (°C)"] = "n/a"
    model = learn(rows)
    assert len(model.analysis.hierarchy.diagnoses) == len(model.knowledge.observations) == 3
    for said in ("“job” was left out", "“site” was left out", "1 of 100 records", "“n/a” count as not recorded"):
        assert said in " ".join(model.warnings)


def test_a_cause_and_a_column_may_share_a_name(learn):
    model = learn([{"fault": "leak", "leak": "yes"}, {"fault": "problem", "leak": "no"}] * 5)
    assert [model.analysis.names[id_] for id_ in model.analysis.hierarchy.leaves] == ["leak", "problem"]
    assert "problem" in model.analysis.hierarchy.leaves


def test_semicolons_and_decimal_commas_are_read(tmp_path):
    rows = [{"fault": "ab"[n % 2], "bar": f"{n % 2},{n}"} for n in range(40)]
    model = ascertain.learn(written(tmp_path / "cases.csv", rows, delimiter=";"), cause="fault")
    assert chance(model, "b", {"bar": 1.5}) > 0.8


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "no records|empty"),
        (b"fault,s\n", "no records"),
        (b"Faults,s\na,yes\n", "no column “fault”"),
        (b"fault,s,s\na,yes,no\n", "Two columns"),
        (b"fault,s\na,yes\nb,no\nc,yes,no\n", "more cells"),
        (b'fault,s\na,"yes\nb,no\n', "quote"),
        (b"fault,s\nNFF,yes\n,no\n", "No record names a cause"),
        (b"fault\n" + b"".join(b"text %d\n" % number for number in range(1200)), "needs grouping"),
    ],
)
def test_a_bad_file_is_refused_with_its_name_and_the_reason(tmp_path, content, message):
    (tmp_path / "bad.csv").write_bytes(content)
    with pytest.raises(ascertain.InputError, match=message) as raised:
        ascertain.learn(tmp_path / "bad.csv", cause="fault")
    assert "bad.csv" in str(raised.value)


def test_too_many_records_are_refused(learn, monkeypatch):
    monkeypatch.setattr(record_tables, "MAX_RECORDS", 10)
    with pytest.raises(ascertain.TooLarge, match="10 records"):
        learn(pump_records(11))


def test_an_imported_network_cannot_be_the_start(learn):
    with pytest.raises(ascertain.InputError, match="imported network"):
        learn(pump_records(10), start=example("cardiac.bif"))
