"""Corrections keep their meaning and their numbers while everything around them changes."""

import json

import pytest

from acquisition.services import actions, observations, table
from consultation.services.transfer import create_project_from, export_file, import_model
from networks.diagnostic_model import Model
from networks.model_files import read_model
from networks.models import StoredCorrection
from networks.services.corrections import add_correction, edit_correction
from networks.services.drafts import draft_of
from tests.networks.samples import CLINIC, at, network_of, project_of
from tests.networks.test_corrections import submit
from workspace.errors import InputError
from workspace.models import Role
from workspace.services.changes import changing

BIOPSY = {"kind": "add_variable", "id": "biopsy", "label": "Biopsy", "probabilities": [0.99, 0.01], "reason": "New"}
ARC = {"kind": "add_arc", "parent": "cancer", "child": "biopsy", "reason": "It shows."}


@pytest.fixture
def clinic(cast):
    project = project_of(cast, read_model(CLINIC, "clinic.bif"))
    add_correction(cast.engineer, project, BIOPSY)
    return project


def cancer_after_biopsy(project):
    return draft_of(project).model.beliefs({"biopsy": "yes"})["cancer"]["yes"]


def problems(project):
    return [outcome.problem for outcome in draft_of(project).model.corrections if outcome.problem]


def store_as_is(actor, project, correction):
    with changing(actor, project, Role.ENGINEER, "Corrected") as batch:
        return batch.create(StoredCorrection(data=json.dumps(correction), author=actor))


def test_the_form_asks_which_state_acts_and_marks_a_guess(engineer, clinic):
    asked = submit(engineer, clinic, "corrections/new/add_arc/", parent="cancer", child="biopsy")
    assert "Tick the states of “cancer” that act" in asked.text
    assert "makes “Biopsy” more likely to be “yes”" in asked.text
    submit(engineer, clinic, "corrections/new/add_arc/?parent=cancer&child=biopsy")
    assert cancer_after_biopsy(clinic) == pytest.approx(0.05 * 0.8515 / (0.05 * 0.8515 + 0.95 * 0.01))
    words = "When “cancer” is “yes”, that alone makes “Biopsy” “yes” in 85% of cases. That strength is a guess."
    assert words in engineer.get(at(clinic, "corrections/")).text
    assert words in engineer.get(at(clinic, "network/node/?id=biopsy")).text
    assert "1 added arc has a guessed strength" in engineer.get(at(clinic, "publish/")).text


def test_the_other_state_can_be_chosen_to_act(engineer, clinic):
    submit(engineer, clinic, "corrections/new/add_arc/?parent=cancer&child=biopsy", when="cancer=no", strength="0.5")
    assert cancer_after_biopsy(clinic) < 0.05
    assert not draft_of(clinic).model.guessed_arcs


def test_without_a_choice_the_state_that_is_not_called_normal_acts(cast, clinic):
    add_correction(cast.engineer, clinic, ARC)
    assert cancer_after_biopsy(clinic) > 0.8


def test_a_stored_arc_that_names_no_state_keeps_its_meaning(cast, engineer, clinic):
    stored = store_as_is(cast.engineer, clinic, ARC | {"strength": None})
    before = cancer_after_biopsy(clinic)
    assert before < 0.001
    assert "When “cancer” is “no”" in engineer.get(at(clinic, "corrections/")).text
    stored = edit_correction(cast.engineer, clinic, stored.pk, ARC | {"reason": "Reworded"})
    assert submit(engineer, clinic, f"corrections/{stored.pk}/", seen=stored.revision).status_code == 302
    assert cancer_after_biopsy(clinic) == before


def test_an_arc_from_states_that_tell_nothing_must_say_which_act(cast):
    project = project_of(cast, read_model(CLINIC.replace(b"yes", b"left").replace(b"no", b"right"), "clinic.bif"))
    add_correction(cast.engineer, project, BIOPSY)
    with pytest.raises(InputError, match="which states of “cancer” act on “Biopsy”") as refusal:
        add_correction(cast.engineer, project, ARC)
    assert refusal.value.field == "when"
    add_correction(cast.engineer, project, ARC | {"when": ["left"]})
    assert draft_of(project).model.beliefs({"biopsy": "yes"})["cancer"]["left"] > 0.8


def test_a_file_with_an_unclear_arc_starts_a_project_but_is_not_merged_into_another(cast, pump):
    frost = {"kind": "add_variable", "id": "frost", "label": "Frost", "states": ["yes", "no"], "reason": "Winter"}
    arc = {"kind": "add_arc", "parent": "frost", "child": "puddle", "reason": "It cracks."}
    model = Model.from_knowledge(draft_of(pump).model.knowledge.model_copy(update={"corrections": (frost, arc)}))
    with pytest.raises(InputError, match="correction 2: Say in “when” which states of “Frost” act"):
        import_model(cast.engineer, pump, model, "pump.json")
    assert not draft_of(pump).corrections
    project = create_project_from(cast.engineer, model)
    assert draft_of(project).model.beliefs({"frost": "no"}) == model.beliefs({"frost": "no"})
    assert import_model(cast.engineer, project, model, "pump.json").change is None


def rename_group(cast, project, old, new):
    for action in draft_of(project).model.knowledge.actions:
        if action.group == old:
            actions.edit_action(cast.expert, project, action.id, group=new)


def test_corrections_follow_a_renamed_group(cast, agv):
    before = draft_of(agv).model
    rename_group(cast, agv, "Mission action", "Course")
    after = draft_of(agv).model
    assert not problems(agv)
    assert after.expected_utility() == pytest.approx(before.expected_utility())
    assert after.difference_from(before) == ["Renamed “Mission action” to “Course”."]
    assert import_model(cast.engineer, agv, exported(agv), "agv.json").change is None


def test_a_correction_of_a_groups_cost_follows_it_but_not_into_another_group(cast, pump):
    for action in ("tape", "new_seal"):
        actions.edit_action(cast.expert, pump, action, group="Sealing")
    add_correction(cast.engineer, pump, {"kind": "drop_utility", "id": "cost_sealing", "reason": "Free"})
    rename_group(cast, pump, "Sealing", "Leaks")
    assert "cost_leaks" not in network_of(pump).utilities
    actions.edit_action(cast.expert, pump, "call", group="All")
    rename_group(cast, pump, "Leaks", "All")
    assert problems(pump) == ["The network has no “Cost of Sealing”."]


def test_a_flagged_table_names_the_states_of_a_deleted_parent(cast, engineer, pump):
    observations.edit_observation(cast.expert, pump, "puddle", labels=["Dry floor", "Wet floor"])
    parents = ["puddle", "do_tape"]
    states = {"puddle": ["no", "yes"], "do_tape": ["Continue", "tape"]}
    utility = {"kind": "add_utility", "id": "mess", "label": "Mess", "parents": parents, "states": states}
    stored = add_correction(cast.engineer, pump, utility | {"rows": [[0], [1], [2], [3]], "reason": "Untidy"})
    tape = draft_of(pump).model.analysis.actions["tape"].name
    observations.delete_observation(cast.expert, pump, "puddle")
    actions.delete_action(cast.expert, pump, "tape")
    written = engineer.get(at(pump, f"corrections/{stored.pk}/")).context["written"]
    assert written.rows[-1] == (["Wet floor", tape], ["3"])


def test_a_flagged_table_is_shown_and_its_rows_are_carried_over(cast, engineer, pump):
    submit(engineer, pump, "corrections/new/set_table/?node=puddle", row1=["0.123", "0.877"])
    (stored,) = draft_of(pump).corrections
    table.add_by_key(cast.expert, pump, ["valve"], "symptom", "puddle")
    form = engineer.get(at(pump, f"corrections/{stored.pk}/")).context["form"]
    assert [inputs[0][1] for given, inputs in form.grid() if given[0] == "yes"] == ["0.123", "0.123"]
    observations.delete_observation(cast.expert, pump, "puddle")
    assert "0.877" in engineer.get(at(pump, f"corrections/{stored.pk}/")).text
    assert problems(pump) == ["The network has no “Puddle under the pump”."]


def test_a_correction_stored_without_names_is_flagged_by_name(cast, pump):
    store_as_is(cast.engineer, pump, {"kind": "drop_arc", "parent": "seal", "child": "puddle", "reason": "No"})
    observations.delete_observation(cast.expert, pump, "puddle")
    assert problems(pump) == ["The network has no “Puddle under the pump”."]


def test_a_variable_whose_id_an_expert_takes_is_mended_with_its_arcs(cast, engineer, pump):
    stored = add_correction(cast.engineer, pump, BIOPSY | {"id": "steam", "label": "Steam"})
    add_correction(cast.engineer, pump, ARC | {"parent": "seal", "child": "steam"})
    assert table.add_by_name(cast.expert, pump, ["valve"], "symptom", "Steam") == "steam"
    assert len(problems(pump)) == 2
    submit(engineer, pump, f"corrections/{stored.pk}/", seen=stored.revision)
    variables = network_of(pump).variables
    assert not problems(pump)
    assert (variables["steam"].parents, variables["steam_2"].parents) == (("valve",), ("seal",))


def exported(project, edit=lambda corrections: None):
    document = json.loads(export_file(project, ".json")[0])
    edit(document["corrections"])
    return read_model(json.dumps(document).encode(), "edited.json")


def test_corrections_edited_in_a_file_replace_the_stored_ones(cast, agv):
    def edit(corrections):
        corrections[5]["probabilities"] = [0.6, 0.4]
        corrections[6]["rows"][3] = [-3000]

    before = draft_of(agv)
    import_model(cast.engineer, agv, exported(agv, edit), "agv.json")
    after = draft_of(agv)
    assert after.corrections == before.corrections
    assert not problems(agv)
    assert after.model.network.utilities["already_slow"].values.min() == -3000
    told = " ".join(after.model.difference_from(before.model))
    assert "Its chances changed from 0.8 / 0.2 to 0.6 / 0.4." in told
    assert "is “Reduce velocity” and “Velocity” is “low”: from -2,000 to -3,000." in told


def test_a_correction_put_ahead_of_others_in_a_file_applies_before_them(cast, agv):
    def edit(corrections):
        corrections[-1]["known"].append("biopsy")
        corrections.insert(-1, BIOPSY)

    import_model(cast.engineer, agv, exported(agv, edit), "agv.json")
    assert not problems(agv)
    assert len(draft_of(agv).corrections) == 9
    assert "biopsy" in network_of(agv).decisions["mission_action"].parents


def test_a_changed_strength_is_told_with_both_numbers(cast, clinic):
    stored = add_correction(cast.engineer, clinic, ARC | {"strength": 0.4})
    before = draft_of(clinic).model
    edit_correction(cast.engineer, clinic, stored.pk, ARC | {"strength": 0.9})
    told = draft_of(clinic).model.difference_from(before)[0]
    assert told.startswith("Changed correction")
    assert told.index("90%") < told.index("Before") < told.index("40%")


def test_editing_a_table_again_opens_its_correction(cast, engineer, pump):
    path = "corrections/new/set_table/?node=puddle"
    submit(engineer, pump, path)
    (stored,) = draft_of(pump).corrections
    assert engineer.get(at(pump, path)).url == at(pump, f"corrections/{stored.pk}/")
    add_correction(cast.engineer, pump, ARC | {"parent": "valve", "child": "puddle"})
    submit(engineer, pump, path)
    assert "replaced by a later table" in engineer.get(at(pump, "corrections/")).text
