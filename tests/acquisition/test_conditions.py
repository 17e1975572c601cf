"""What a condition names is never lost in silence, whatever is deleted, merged, reworded or undone."""

import pytest

from acquisition.knowledge.rules import validate
from acquisition.knowledge.slots import Slot
from acquisition.models import Action, Cause, Observation
from acquisition.services import actions, causes, general_keys, observations, setups, table
from acquisition.services.duplicates import merge
from acquisition.services.knowledge import knowledge_of
from acquisition.services.numbers import answer_number
from acquisition.services.observations import delete_observation, edit_observation
from tests.acquisition.heat_pump import RANGES
from tests.acquisition.samples import picture
from tests.fixtures.people import client_of
from workspace.errors import Conflict, InputError
from workspace.services.undo import undo

LARGE = {"model": ["large"]}
EDITS = {
    "applies to": lambda *who: causes.edit_cause(*who, "leak", only_when=LARGE, aliases=["Flat"]),
    "context": lambda *who: observations.add_context(*who, "Season", ["Summer", "Winter"]),
    "new model": lambda *who: edit_observation(*who, "model", labels=["AW-20", "AW-40", "AW-60", "AW-90"]),
    "ranges": lambda *who: edit_observation(*who, "superheat", ranges_when=[{"when": LARGE, "ranges": RANGES}]),
    "parts": lambda *who: actions.edit_action(*who, "recharge", parts=[{"number": "R32", "only_when": LARGE}]),
    "photo": lambda *who: actions.add_photo(*who, "recharge", picture()),
    "no photo": lambda *who: actions.remove_photo(*who, "new_capacitor", "a.jpg"),
    "set-up": lambda *who: setups.add_setup(*who, "Take the cover off", 3),
    "dearer set-up": lambda *who: setups.edit_setup(*who, "gauges", cost=20),
    "no set-up": lambda *who: setups.delete_setup(*who, "gauges"),
    "unit": lambda *who: general_keys.edit_general(*who, cost_unit="€", one_fault=False),
    "leads to": lambda *who: table.add_led_to(*who, "e01", "Compressor is stopped"),
    "shows": lambda *who: table.set_shows(*who, "stopped", "symptom", "warmth", "cold"),
    "delete a symptom that is led to": lambda *who: delete_observation(*who, "warmth"),
}
REFUSED = {
    "“Fan capacitor”, “Superheat” and “Replace the capacitor” depend": lambda *who: delete_observation(*who, "model"),
    "“Superheat” depends on it": lambda *who: delete_observation(*who, "stopped"),
    "That answer of “Model” cannot go": lambda *who: edit_observation(*who, "model", labels=["AW-40", "AW-60"]),
    "not clear which answer": lambda *who: edit_observation(*who, "model", labels=["AW-60", "AW-90", "AW-41"]),
    "has to stay a fact": lambda *who: edit_observation(*who, "model", context=False),
    "is listed in the table": lambda *who: edit_observation(*who, "e01", context=True),
    "cannot be listed": lambda *who: table.add_by_name(*who, ["leak"], "symptom", "model"),
    "is not a context": lambda *who: causes.edit_cause(*who, "leak", only_when={"stopped": ["yes"]}),
    "has no state": lambda *who: causes.edit_cause(*who, "leak", only_when={"model": ["huge"]}),
    "always applies": lambda *who: causes.edit_cause(*who, "fault", only_when=LARGE),
    "answered first": lambda *who: edit_observation(*who, "stopped", only_when={"superheat": ["low"]}),
    "has no range": lambda *who: edit_observation(*who, "superheat", labels=["normal", "low", "high", "wild"]),
    "“Refrigerant leak” lists an answer": lambda *who: edit_observation(
        *who, "superheat", labels=["normal", "low"], ranges={}, ranges_when=[]
    ),
    "no such abnormal answer": lambda *who: table.set_shows(*who, "leak", "test", "superheat", "normal"),
    "circle": lambda *who: table.add_led_to(*who, "warmth", "Compressor is stopped"),
    "only lead to another observation": lambda *who: table.add_by_key(*who, ["e01"], "symptom", "leak"),
    "exactly one cause": lambda *who: table.add_by_key(*who, ["leak"], "background", "valve"),
    "id of a set-up": lambda *who: actions.edit_action(*who, "recharge", needs=["ladder"]),
    "https": lambda *who: actions.edit_action(*who, "recharge", manual="see the binder"),
    "above 0": lambda *who: general_keys.edit_general(*who, hours_a_day=25),
    "apply in different cases": lambda *who: merge(*who, Cause, "capacitor", "leak"),
    "Only one of the two is a fact": lambda *who: merge(*who, Observation, "model", "warmth"),
}


def analysis_of(project):
    return validate(knowledge_of(project))


@pytest.mark.parametrize("edit", EDITS)
def test_each_edit_leaves_valid_knowledge_is_told_in_the_history_and_can_be_undone(cast, machine, heat_pump, edit):
    EDITS[edit](cast.expert, machine)
    assert analysis_of(machine).knowledge != heat_pump
    page = client_of(cast.expert).get(f"{machine.get_absolute_url()}history/{machine.revision}/")
    told = [f"{field.before} {field.after}" for each in page.context["edits"] for field in each.fields]
    assert not [words for words in told if "large" in words or "{" in words]
    undo(cast.second_expert, machine, machine.revision)
    assert knowledge_of(machine) == heat_pump


@pytest.mark.parametrize("reason", REFUSED)
def test_an_edit_that_would_break_a_rule_is_refused_with_the_reason(cast, machine, heat_pump, reason):
    with pytest.raises((Conflict, InputError), match=reason):
        REFUSED[reason](cast.expert, machine)
    assert knowledge_of(machine) == heat_pump


def test_a_reworded_or_moved_model_keeps_what_applies_to_it(cast, machine):
    labels = ["AW-60", "AW-90", "AW-41", "AW-120"]
    edit_observation(cast.expert, machine, "model", labels=labels, reworded={"AW-40": "AW-41"})
    analysis = analysis_of(machine)
    assert analysis.causes["capacitor"].only_when == {"model": ("small",)}
    assert analysis.state_label("model", "small") == "AW-41"


def test_a_condition_on_yes_covers_the_grades_that_replace_it(cast, machine):
    edit_observation(cast.expert, machine, "warmth", only_when={"e01": ["yes"]})
    edit_observation(cast.expert, machine, "e01", labels=["off", "blinking", "steady"])
    assert analysis_of(machine).observations["warmth"].only_when == {"e01": ("blinking", "steady")}


def test_an_undo_does_not_take_away_what_a_later_condition_names(cast, machine):
    edit_observation(cast.expert, machine, "model", labels=["AW-40", "AW-60", "AW-90", "AW-120"])
    added = machine.revision
    actions.edit_action(cast.expert, machine, "recharge", parts=[{"number": "1", "only_when": {"model": ["aw_120"]}}])
    with pytest.raises(Conflict, match="later work would be lost"):
        undo(cast.expert, machine, added)


def test_an_undo_does_not_bring_back_a_condition_on_something_deleted_since(cast, machine):
    edit_observation(cast.expert, machine, "superheat", only_when={})
    freed = machine.revision
    delete_observation(cast.expert, machine, "stopped")
    with pytest.raises(Conflict, match="needs “Compressor is stopped”, which has been deleted"):
        undo(cast.expert, machine, freed)


def test_deleting_a_set_up_says_what_needed_it(cast, machine):
    setups.delete_setup(cast.expert, machine, "gauges")
    assert "which “Superheat” and “Mend and recharge” needed" in machine.changes.latest("pk").summary


def test_merging_takes_conditions_and_the_symptoms_led_to_along(cast, machine, heat_pump):
    merge(cast.expert, machine, Observation, "stopped", "e01")
    analysis = analysis_of(machine)
    assert analysis.observations["superheat"].only_when == {"e01": ("no",)}
    assert analysis.numbers[Slot("strength", "e01", "warmth")].values == (0.2, 0.7)
    undo(cast.expert, machine, machine.revision)
    assert knowledge_of(machine) == heat_pump


def test_two_lists_of_models_merge_by_their_answers(cast, machine):
    kept = observations.add_context(cast.expert, machine, "Type", ["AW-90", "AW-60", "aw-40"])
    merge(cast.expert, machine, Observation, "model", kept)
    analysis = analysis_of(machine)
    assert analysis.causes["capacitor"].only_when == {"type": ("aw_40",)}
    assert analysis.actions["new_capacitor"].parts[0].only_when == {"type": ("aw_40",)}
    assert analysis.observations["superheat"].ranges_when[0].when == {"type": ("aw_90",)}


def test_a_reading_merged_into_a_plain_observation_brings_all_that_it_has(cast, machine, heat_pump):
    kept = observations.add_observation(cast.expert, machine, "Overheat of the gas")
    edit_observation(cast.expert, machine, kept, only_when={"stopped": ["no"]})
    merge(cast.expert, machine, Observation, "superheat", kept)
    analysis = analysis_of(machine)
    assert (
        analysis.observations[kept].model_copy(update={"id": "superheat", "name": "Superheat"})
        in heat_pump.observations
    )
    links = {link.cause: (link.shows, link.strength) for link in analysis.knowledge.links if link.item == kept}
    assert links == {"leak": ("high", (0.9,)), "valve": ("low", None)}


def test_merged_actions_keep_both_instructions_and_apply_where_either_did(cast, machine):
    actions.edit_action(cast.expert, machine, "recharge", only_when=LARGE, parts=[{"number": "R32"}])
    merge(cast.expert, machine, Action, "new_capacitor", "recharge")
    action = analysis_of(machine).actions["recharge"]
    assert action.only_when == {"model": ("large", "small")}
    assert [part.number for part in action.parts] == ["R32", "C-1", "T-2"]
    assert (len(action.steps), action.safety, action.needs) == (2, "Discharge it first.", ("gauges",))


def test_a_merge_does_not_change_what_a_heading_limits(cast, machine):
    swollen = causes.add_cause(cast.expert, machine, "capacitor", "Swollen").key
    with pytest.raises(InputError, match="headings apply in different cases"):
        merge(cast.expert, machine, Cause, swollen, "leak")
    causes.edit_cause(cast.expert, machine, "leak", only_when=LARGE)
    with pytest.raises(InputError, match="causes under them apply in different cases"):
        merge(cast.expert, machine, Cause, "capacitor", "leak")


def test_a_link_that_shows_one_state_takes_one_number(cast, machine):
    slot = Slot("strength", "stopped", "warmth")
    table.set_shows(cast.expert, machine, "stopped", "symptom", "warmth", "cold")
    assert analysis_of(machine).numbers[slot].values == (0.7,)
    answer_number(cast.owner, machine, slot, [0.5])
    assert analysis_of(machine).numbers[slot].values == (0.5,)
