"""Context, conditions, readings and screens in a differential guide."""

import pytest

from consultation.control.guide import Guide
from tests.differential.samples import model_of
from tests.knowledge.samples import action, cause, item, link

CODES = ("e1", "e2", "e3", "e4")


@pytest.fixture(scope="module")
def machine():
    ranges = {"low": [None, 4], "normal": [4, 10], "high": [10, None]}
    small = {"size": ["small"]}
    return model_of(
        [cause("capacitor", only_when=small), *map(cause, ("motor", "sensor", "leak", "valve"))],
        [
            item("size", states=["small", "large"], context=True),
            item("colour", states=["red", "blue"], context=True),
            *(item(code, group="Codes") for code in CODES),
            item("running", states=["yes", "no"], base=0.1),
            item("gauge", states=["normal", "low", "high"], ranges=ranges, only_when={"running": ["yes"]}, cost=1),
            item("hum"),
        ],
        [
            link("capacitor", "e1"),
            link("motor", "e2"),
            link("sensor", "e3"),
            link("leak", "e4"),
            link("valve", "e4"),
            link("capacitor", "hum"),
            link("motor", "hum"),
            link("leak", "gauge", "test", shows="high"),
            link("valve", "gauge", "test", shows="low"),
        ],
        [
            *(action(f"new_{id_}", {id_: 0.95}, cost=100) for id_ in ("capacitor", "motor", "sensor", "leak", "valve")),
            action("tap", {"motor": 0.9}, cost=1, only_when=small),
        ],
        format=2,
    )


def test_only_the_context_that_something_depends_on_is_asked_and_first(machine):
    advice = Guide(machine).advise({"e1": "yes"})
    assert (advice.question, advice.together) == ("size", ["size"])


@pytest.mark.parametrize("doubt", [0, 0.1])
def test_what_does_not_apply_has_no_chance_and_is_never_advised(machine, doubt):
    guide = Guide(machine, doubt=doubt)
    advice = guide.advise({"size": "large", "e1": "yes", "hum": "yes"})
    assert dict(advice.diagnoses)["capacitor"] == 0
    assert "capacitor" not in advice.shortlist
    assert not {"new_capacitor", "tap"} & {each.action for each in advice.actions}
    assert guide.advise({"size": "small", "e2": "yes"}).actions[0].action == "tap"


def test_a_screen_is_ranked_by_all_that_it_tells(machine):
    guide = Guide(machine)
    advice = guide.advise({"size": "small"})
    assert advice.together == list(CODES)
    alone = Guide(machine, observables=["size", "e4", "hum"]).rank({"size": "small"})
    assert advice.ranking[0][1] > 2 * dict(alone)["e4"]


def test_a_question_that_only_unlocks_another_is_asked_for_its_sake(machine):
    guide = Guide(machine)
    answers = {"size": "small", "hum": "no"} | dict.fromkeys(CODES, "no") | {"e4": "yes"}
    assert guide.advise(answers).question == "running"
    assert guide.advise(answers | {"running": "yes"}).question == "gauge"
    assert guide.advise(answers | {"running": "yes", "gauge": 18.5}).actions[0].action == "new_leak"
    for state in ("no", None):
        assert guide.advise(answers | {"running": state}).question is None


@pytest.mark.parametrize("stop", ["likely", "guaranteed"])
def test_a_stop_rule_asks_nothing_out_of_turn(machine, stop):
    guide = Guide(machine, stop=stop)
    truth = {"size": "large", "colour": "red", "running": "no", "hum": "no", "e4": "yes"}
    answers = {}
    while (advice := guide.advise(answers)).question:
        answers |= {name: truth.get(name, "no") for name in advice.together}
    assert "gauge" not in answers
    assert {"leak", "valve"} <= set(advice.shortlist)
