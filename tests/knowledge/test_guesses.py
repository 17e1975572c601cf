import pytest
from hypothesis import given

from acquisition.knowledge.file import parse_knowledge
from acquisition.knowledge.rules import validate
from acquisition.knowledge.slots import Slot
from tests.knowledge.samples import action, analysis, cause, documents, item, link

GRADED = ["normal", "raised", "high"]


def guess(found, slot):
    number = found.numbers[Slot.parse(slot)]
    assert number.guessed and number.reason
    return pytest.approx(number.values)


@pytest.mark.parametrize(("leaves", "base"), [(2, 0.02), (10, 0.02), (50, 0.004)])
def test_leaves_share_a_fifth_of_a_fault(leaves, base):
    assert guess(analysis([cause(f"c{number}") for number in range(leaves)]), "base:c0") == (base,)


def test_a_heading_has_nothing_else_under_it_and_no_harm_of_its_own():
    numbers = analysis([cause("pump")]).numbers
    assert numbers[Slot("base", "problem")][:2] == numbers[Slot("harm", "problem")][:2] == ((0,), False)


def test_a_heading_whose_only_cause_gave_way_can_still_be_present():
    found = analysis([cause("pump")], [item("heat")], [link("problem", "heat"), link("pump", "heat", "background")])
    assert guess(found, "base:problem") == (0.02,)


def test_strengths_are_split_over_abnormal_states():
    links = [link("pump", "noise"), link("pump", "flow", "test")]
    found = analysis([cause("pump")], [item("noise"), item("flow", states=GRADED)], links)
    assert guess(found, "strength:pump:noise") == (0.85,)
    assert guess(found, "strength:pump:flow") == (0.475, 0.475)


@pytest.mark.parametrize("target", ["pump", "problem"])
def test_background_is_common_and_triples_its_cause(target):
    causes = [cause("pump", base=0.01), cause("valve", base=0.05)]
    found = analysis(causes, [item("age", states=GRADED)], [link(target, "age", "background")])
    otherwise = 0.01 if target == "pump" else 1 - 0.99 * 0.95
    assert guess(found, "base:age") == (0.15, 0.15)
    for strength in found.numbers[Slot("strength", "age", target)].values:
        assert 1 - (1 - otherwise) * (1 - strength) == pytest.approx(3 * otherwise)


@pytest.mark.parametrize("base", [0, 0.6, 1])
def test_background_of_an_impossible_or_common_cause_still_gets_a_chance(base):
    found = analysis([cause("pump", base=base)], [item("age")], [link("pump", "age", "background")])
    assert 0 < found.numbers[Slot("strength", "age", "pump")].value <= 0.5


def test_a_symptom_is_rare_without_its_causes():
    causes = [cause("pump", base=0.01), cause("valve", base=0.9), cause("never", base=0)]
    links = [link("pump", "noise"), link("valve", "drip"), link("never", "glow"), link("valve", "noise", "background")]
    found = analysis(causes, [item("noise"), item("drip"), item("glow")], links)
    assert guess(found, "base:noise") == (0.02 * 0.01 * 0.85,)
    assert guess(found, "base:drip") == guess(found, "base:glow").expected == (0.01,)


def test_costs_success_and_harm():
    links = [link("pump", "noise"), link("pump", "flow", "test")]
    actions = [action("oil", {"pump": None}), action("swap", {"pump": 0.5}, cost=70)]
    found = analysis([cause("pump", question="Broken?")], [item("noise"), item("flow")], links, actions)
    wanted = {"cost:noise": 1, "cost:pump": 1, "cost:flow": 5, "action_cost:oil": 10, "success:oil:pump": 0.95}
    for slot, value in (wanted | {"harm:pump": 1400}).items():
        assert guess(found, slot) == (value,)
    assert found.numbers[Slot("action_cost", "swap")][:2] == ((70,), False)


def test_a_given_number_can_be_marked_as_a_guess():
    assert guess(analysis([cause("pump", base=0.007)], guessed=["base:pump"]), "base:pump") == (0.007,)


def test_the_nearest_fix_holds():
    actions = [action("reset", {"problem": 0.3, "pump": 0.8})]
    found = analysis([cause("pump"), cause("seal", "pump"), cause("valve")], actions=actions)
    assert (found.fixes["seal"], found.fixes["valve"]) == ({"reset": 0.8}, {"reset": 0.3})


@given(documents(cycles=True, numbers=False))
def test_guesses_fill_exactly_the_gaps_and_are_chances(source):
    found = validate(parse_knowledge(source))
    for observation in found.knowledge.observations:
        number = found.numbers[Slot("base", observation.id)]
        assert number.guessed == (observation.base is None) and number.values == (observation.base or number.values)
    for slot, number in found.numbers.items():
        assert Slot.parse(str(slot)) == slot
        if slot.quantity in ("base", "strength", "success") and number.guessed:
            assert all(0 < chance < 1 for chance in number.values)
