"""Context, conditions, readings, groups, set-ups, instructions and rates."""

import json
import math

import numpy as np
import pytest

from acquisition.knowledge import limits
from acquisition.knowledge.file import parse_knowledge, write_knowledge
from acquisition.knowledge.gaps import find_gaps
from acquisition.knowledge.number_text import RateScale, parse_base, parse_rate, rate_in_words
from acquisition.knowledge.rules import validate
from acquisition.knowledge.slots import Slot
from networks.diagnostic_model import Model
from tests.knowledge.samples import analysis, cause, document, heat_pump, item, knowledge, link
from workspace.errors import InputError, TooLarge

SMALL = {"model": ["small"]}
LARGE = {"model": ["large"]}


def pump(changes=None, **keys):
    return Model.from_knowledge(parse_knowledge(heat_pump(changes, **keys)))


def with_ranges(**ranges):
    return heat_pump({"superheat": {"ranges": {"low": [0, 4], "normal": [4, 10], "high": [10, None]} | ranges}})


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (heat_pump({"leak": {"only_when": {"modl": ["small"]}}}), "cause leak: “modl” is not the id of an observation"),
        (heat_pump({"leak": {"only_when": {"model": ["smal"]}}}), "no state “smal”. Did you mean “small”?"),
        (heat_pump({"leak": {"only_when": {"model": []}}}), "could never hold"),
        (heat_pump({"leak": {"only_when": {"model": "small"}}}), "must be a list"),
        (heat_pump({"leak": {"only_when": {"e01": ["yes"]}}}), "“e01” is not a context"),
        (heat_pump({"fan": {"only_when": {"e01": ["yes"]}}}), "action fan: “e01” is not a context"),
        (heat_pump({"problem": {"only_when": SMALL}}), "always applies"),
        (heat_pump({"stopped": {"only_when": {"superheat": ["low"]}}}), "None of these can be answered first"),
        (heat_pump({"stopped": {"only_when": {"stopped": ["no"]}}}), "“Stopped” waits for “Stopped”"),
        (heat_pump({"model": {"base": 0.5}}), "A context has no “base”"),
        (heat_pump({"model": {"only_when": {"e01": ["no"]}}}), "only on another context"),
        (heat_pump({"e01": {"opposite": "e02"}}), "belongs to format 1"),
        (heat_pump({"e01": {"needs": ["gauge"]}}), "not the id of a set-up. Did you mean “gauges”?"),
        (heat_pump({"e01": {"aliases": [" "]}}), "“aliases” has an empty entry"),
        (heat_pump({"fan": {"manual": "javascript:alert(1)"}}), "must be a link"),
        (heat_pump({"fan": {"manual": "https://"}}), "must be a link"),
        (heat_pump({"fan": {"parts": [{"number": ""}]}}), "A part has no number"),
        (heat_pump({"fan": {"parts": [{"number": "1", "only_when": {"e01": ["no"]}}]}}), "is not a context"),
        (heat_pump({"superheat": {"ranges": {}}}), "needs “ranges” too"),
        (heat_pump({"superheat": {"ranges": {"low": [0, 4]}}}), "“normal” has no range"),
        (with_ranges(low=[0, 5]), "“low” and “normal” overlap"),
        (with_ranges(low=[0, 3]), "No range holds the values from 3 to 4"),
        (with_ranges(low=[4, 4]), "is empty"),
        (with_ranges(low=[4]), "must be [from, below]"),
        (with_ranges(hihg=[20, None]), "Did you mean “high”?"),
        (heat_pump(links=[link("leak", "superheat", shows="normal")]), "is the normal state"),
        (heat_pump(links=[link("leak", "superheat", shows="low", strength=[0.1, 0.2])]), "needs one number"),
        (heat_pump(links=[link("leak", "superheat", shows=each) for each in ("low", "high")]), "another state"),
        (heat_pump(links=[link("leak", "model", "background")]), "“model” is a context"),
        (heat_pump(links=[link("e01", "e02", "test")]), "only have another as its symptom"),
        (heat_pump(links=[link("e01", "e02"), link("e02", "e01")]), "goes round in a circle"),
        (heat_pump(links=[link("leak", "motor")], one_fault=True), "one_fault: “Leak” leads to “Motor”"),
        (heat_pump(setups=[item("gauges", cost=0)]), "setup gauges: “cost” is 0"),
        (heat_pump(setups=[item("gauges")]), "setup gauges: “cost” is missing"),
        (heat_pump({"leak": {"base": "3 a year"}}, hours_a_day=0), "hours_a_day: It is 0"),
        (heat_pump({"leak": {"base": "many a year"}}), "cause leak: Write a rate like"),
        (heat_pump({"leak": {"base": "every 0 years"}}), "must be above 0"),
    ],
)
def test_a_fault_is_named_with_its_place(source, message):
    with pytest.raises(InputError) as raised:
        parse_knowledge(source)
    assert message in str(raised.value)


def test_a_symptom_may_not_lead_to_more_than_the_limit():
    count = limits.MAX_SYMPTOMS_LED_TO + 2
    with pytest.raises(TooLarge, match="“O0” leads to more than"):
        knowledge([], [item(f"o{n}") for n in range(count)], [link(f"o{n}", f"o{n + 1}") for n in range(count - 1)])


def test_format_one_pairs_become_groups_of_their_own_and_keep_ids_and_numbers():
    pairs = [item("a", name="Low", opposite="b", base=0.1), item("b", name="High")]
    pairs += [item("c", name="Low", opposite="d"), item("d", name="High", opposite="c"), item("e")]
    read = analysis([], pairs, format=1)
    assert list(read.groups.values()) == [("a", "b"), ("c", "d")]
    assert read.observations["a"].base == (0.1,)
    written = json.loads(write_knowledge(read.knowledge))
    assert written["format"] == 2 and written["observations"][1] == {"id": "b", "name": "High", "group": "Low / High"}


def test_a_version_stored_with_format_one_opens_with_the_same_beliefs():
    links = [link("a", "low"), link("b", "high")]
    source = document([cause("a"), cause("b")], [item("low", opposite="high"), item("high")], links, format=1)
    model = Model.from_knowledge(parse_knowledge(source))
    opened = Model.from_json(model.to_json() | {"knowledge": source})
    assert opened.analysis.groups == {"Low / High": ("low", "high")}
    assert opened.beliefs({"low": "yes"}) == model.beliefs({"low": "yes"})


def test_a_cause_takes_on_the_conditions_of_its_headings():
    size = item("size", states=["s", "m", "l"], context=True)
    causes = [cause("fan", only_when={"size": ["s", "m"]}), cause("a", "fan", only_when={"size": ["m", "l"]})]
    read = analysis([*causes, cause("b", "fan", only_when={"size": ["l"]})], [size])
    assert read.contexts == ("size",)
    assert read.conditions["a"] == {"size": {"m"}} and read.conditions["problem"] == {}
    assert gaps(read)[0] == ("never_applies", "b")
    assert sorted(read.candidates) == [("a",), ("b",)]


def test_a_group_is_one_whatever_its_spelling():
    assert pump().analysis.groups == {"Codes": ("e01", "e02")}


@pytest.mark.parametrize(
    ("answers", "state"),
    [
        ({"model": "small", "superheat": 4}, "normal"),
        ({"model": "small", "superheat": "3,99"}, "low"),
        ({"superheat": np.float32(9), "model": "small"}, "normal"),
        ({"superheat": " 9 k", "model": "large"}, "high"),
        ({"superheat": 18, "model": None}, "high"),
        ({"superheat": "low"}, "low"),
        ({"superheat": None}, None),
    ],
)
def test_a_number_becomes_the_state_that_it_falls_in(answers, state):
    assert pump().states_of(answers) == answers | {"superheat": state}


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (9, "What 9 K means for “Superheat” depends on “Model”"),
        ("\N{MINUS SIGN}2,5", "-2.5 K is outside every range"),
        ("1,200", "Do you mean 1200 or 1.200"),
        *((junk, "takes a number in K") for junk in ("18 bar", "", True, math.nan, 10**400, "9" * 400, [1])),
    ],
)
def test_a_number_that_cannot_be_placed_is_refused(answer, message):
    with pytest.raises(InputError, match=message):
        pump().beliefs({"superheat": answer})


def test_ranges_can_depend_on_another_reading():
    outside = item("outside", states=["cold", "warm"], context=True, ranges={"cold": [None, 5], "warm": [5, None]})
    flow = item("flow", ranges={"no": [None, 40], "yes": [40, None]})
    flow["ranges_when"] = [{"when": {"outside": ["cold"]}, "ranges": {"no": [None, 55], "yes": [55, None]}}]
    assert analysis([], [flow, outside]).states_of({"flow": 50, "outside": -3}) == {"flow": "no", "outside": "cold"}


def test_a_link_that_shows_one_state_has_one_guessed_number():
    read = pump().analysis
    assert read.numbers[Slot("strength", "leak", "superheat")].values == (0.95,)
    assert read.signs["leak"]["superheat"] == (0, 0.95)
    assert Slot("base", "model") not in read.numbers


def gaps(read, **context):
    return [(gap.kind, gap.place) for gap in find_gaps(read, context)]


def test_gaps_and_look_alikes_are_found_for_each_model():
    model = pump({"stopped": {"only_when": SMALL}, "fan": {"only_when": SMALL}})
    assert gaps(model.analysis) == []
    assert gaps(model.analysis, model="small") == [("look_alike", "capacitor")]
    assert gaps(model.analysis, model="large") == [("look_alike", "leak"), ("no_action", "motor")]
    assert [finding.message for finding in model.findings[:-1]] == [
        "For “small” of “Model”, no question tells “Capacitor” and “Motor” apart.",
        "For “large” of “Model”, no question tells “Leak” and “Valve” apart.",
    ]
    with pytest.raises(InputError, match="no state “huge”"):
        gaps(model.analysis, model="huge")


def test_a_cause_shows_what_its_symptom_leads_to():
    links = [link("a", "stopped", strength=0.5), link("stopped", "warm", strength=0.8)]
    read = validate(knowledge([cause("a"), cause("b")], [item("stopped"), item("warm")], links))
    assert read.signs["a"] == {"stopped": (0.5,), "warm": (0.4,)}
    assert read.candidates_asking(["warm"]) == [("a",), ("b",)]


@pytest.mark.parametrize(
    ("text", "a_year"),
    [
        ("3 a year", 3),
        ("About 0,5 times per year", 0.5),
        ("twice a month", 24),
        ("2/year", 2),
        ("once every 5 years", 0.2),
        ("3 in 10 years", 0.3),
        ("every two years", 0.5),
        ("MTBF: 18 months", 2 / 3),
        ("MTBF 2,922 h", 1),
        ("1461 operating hours between failures", 2),
    ],
)
def test_a_rate_becomes_the_chance_within_the_period(text, a_year):
    read = knowledge([cause("a", base=text)], period_days=30, hours_a_day=8)
    assert read.causes[1].base == pytest.approx([1 - math.exp(-a_year * 30 / 365.25)])


def test_rates_and_chances_are_told_apart_and_said_back():
    scale = RateScale()
    assert parse_rate("1 in 20", scale) is None and parse_base("1 in 20", scale) == 0.05
    for text in ("3 a year", "once every 5 years"):
        assert rate_in_words(parse_base(text, scale), scale) == text


@pytest.mark.parametrize(
    ("changes", "keys", "sentence"),
    [
        ({"leak": {"only_when": LARGE}}, {}, "“Leak” now applies only when “Model” is “large”."),
        ({"capacitor": {"only_when": {}}}, {}, "“Capacitor” now applies always."),
        ({"stopped": {"group": "Codes"}}, {}, "“Stopped” is now asked in the group “Codes”."),
        ({"fan": {"needs": ["gauges"]}}, {}, "“Fan” now needs “Gauges”."),
        ({"fan": {"parts": [{"number": "F-1"}]}}, {}, "The parts for “Fan” changed."),
        ({}, {"one_fault": True}, "The problem now has exactly one cause."),
        ({}, {"cost_unit": "min"}, "Costs are now in “min”."),
        ({}, {"setups": [item("gauges", cost=20)]}, "The cost of the set-up “Gauges” changed from 15 to 20."),
        (
            {"superheat": {"ranges_when": []}},
            {},
            "The ranges of “Superheat” are now “normal” from 4 to below 10 K, “low” from 0 to below 4 K",
        ),
    ],
)
def test_a_change_is_told_in_one_sentence(changes, keys, sentence):
    (told,) = pump(changes, **keys).difference_from(pump())
    assert told.startswith(sentence)


def test_a_link_that_shows_another_state_is_a_change():
    links = heat_pump()["links"]
    links[-1]["shows"] = "high"
    assert pump(links=links).difference_from(pump()) == ["For “Valve”, “Superheat” now means “high”."]
