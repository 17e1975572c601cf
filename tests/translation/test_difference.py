from importlib.resources import files

import ascertain
from networks.diagnostic_model import Model
from tests.knowledge.samples import action, cause, item, link
from tests.translation.test_corrections import ACTIONS, CAUSES, DRIP_TABLE, ITEMS, LINKS, corrected, fix


def changes(*corrections, **edit):
    return corrected(*corrections, **edit).difference_from(corrected())


def test_reordering_changes_nothing():
    assert changes(causes=CAUSES[::-1], links=LINKS[::-1], actions=ACTIONS[::-1]) == []


def test_a_new_cause_and_link_are_told():
    assert changes(causes=[*CAUSES, cause("valve")], links=[*LINKS, link("valve", "drip")]) == [
        "“Problem” now depends on “Valve”.",
        "Added the diagnosis “Valve”.",
        "“Drip” now depends on “Valve”.",
    ]


def test_a_removed_symptom_is_told():
    assert changes(items=ITEMS[1:], links=LINKS[1:]) == ["Removed the symptom “Drip”."]


def test_numbers_are_told_with_both_values():
    assert changes(causes=[cause("seal", base=0.25, harm=100), cause("shaft", harm=75)]) == [
        "The base of “Seal” changed from 10% to 25%.",
        "The base of “Shaft” changed from 20% to a guess of 7.07%.",
        "The harm of “Shaft” changed from 50 to 75.",
    ]


def test_rounding_hides_no_change():
    assert changes(causes=[cause("seal", base=0.10001, harm=100), cause("shaft", base=0.99999, harm=50)]) == [
        "The base of “Seal” changed from 10% to 10.001%.",
        "The base of “Shaft” changed from 20% to over 99.9%.",
    ]


def test_guesses_that_only_moved_are_counted():
    before, after = (
        corrected(causes=[cause("seal", base=b), CAUSES[1]], items=[item("drip"), ITEMS[1]]) for b in (0.1, 0.2)
    )
    assert after.difference_from(before)[1:] == ["1 guessed number has moved."]


def test_wording_and_actions_are_told():
    items = [item("drip", base=0, name="Puddle", safety="Slippery"), ITEMS[1]]
    actions = [action("tape", {"seal": 1, "shaft": 0.5}, cost=4, workaround=True), ACTIONS[1]]
    assert changes(items=items, actions=actions) == [
        "Renamed “Drip” to “Puddle”.",
        "The safety note of “Puddle” changed.",
        "“Tape” is now a workaround.",
        "“Tape” now fixes “Shaft”.",
    ]


def test_a_new_action_and_a_regrouping_are_told():
    assert changes(actions=[*ACTIONS, action("oil", {"shaft": 1}, cost=1)]) == ["Added the action “Oil” for “Shaft”."]
    assert "Added the decision “Mend” among “Tape” and “Swap”." in changes(
        actions=[a | {"group": "Mend"} for a in ACTIONS]
    )


def test_corrections_are_told_when_new_stale_or_withdrawn():
    words = "Give “Drip” an explicit table, depending on “Shaft” and “Seal”."
    live = corrected(DRIP_TABLE)
    stale = corrected(DRIP_TABLE, items=ITEMS[1:], links=LINKS[1:])
    assert changes(DRIP_TABLE)[0] == f"New correction: {words}"
    assert stale.difference_from(live)[0].startswith(f"A correction no longer applies: {words}")
    assert corrected().difference_from(live)[0] == f"Withdrawn correction: {words}"


def test_imported_networks_are_compared_by_their_tables():
    old = ascertain.load(files("ascertain") / "examples/cardiac.bif")
    new = Model.from_network(old.network, [fix("set_table", node="S", rows=[[0.5, 0.5]])])
    assert new.difference_from(old)[1:] == ["The numbers of “Smoking history” changed, by up to 0.2."]


def test_a_dropped_utility_is_told_as_its_correction():
    assert changes(fix("drop_utility", id="harm_shaft")) == ["New correction: Drop the utility “Harm of Shaft”."]
