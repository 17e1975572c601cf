import pytest

from acquisition.services import observations
from networks.forms.corrections import FORMS
from networks.services.corrections import add_correction, edit_correction, remove_correction
from networks.services.drafts import draft_of
from networks.translation.corrections import KINDS
from tests.networks.samples import at, network_of
from workspace.errors import Conflict, Forbidden, InputError
from workspace.services.undo import undo

ARC = {"kind": "add_arc", "parent": "seal", "child": "rattle", "reason": "It squeals."}


def submit(client, project, path, **fields):
    """Post a form as a browser would: with what it shows, but for these fields."""
    form = client.get(at(project, path)).context["form"]
    data = {field.name: field.value() for field in form if field.value() is not None}
    if hasattr(form, "grid"):
        data |= {"shape": form.shape} | {row[0][0]: [text for _, text, _ in row] for _, row in form.grid()}
    return client.post(at(project, path), data | {"reason": "Because."} | fields)


def test_every_kind_has_a_form():
    assert FORMS.keys() == KINDS.keys()


@pytest.mark.parametrize(
    ("path", "fields", "holds"),
    [
        (
            "add_arc/?parent=seal",
            {"child": "rattle", "strength": "40%"},
            lambda n: n.variables["rattle"].distribution.effects[-1][1, 1] == 0.4,
        ),
        ("drop_arc/?parent=seal&child=puddle", {}, lambda n: not n.variables["puddle"].parents),
        ("reverse_arc/?parent=seal&child=puddle", {}, lambda n: n.variables["seal"].parents == ("puddle",)),
        (
            "add_variable/",
            {"label": "Wind speed", "states": "calm\r\ngale", "probabilities": "0.7, 0.3"},
            lambda n: n.variables["wind_speed"].distribution.leak.tolist() == [0.7, 0.3],
        ),
        (
            "set_table/?node=puddle&parents=valve",
            {"row3": ["0.25", "0.75"]},
            lambda n: n.variables["puddle"].distribution.probabilities[1, 1, 1] == 0.75,
        ),
        ("set_table/?node=cost_do_tape", {"row1": ["-7"]}, lambda n: n.utilities["cost_do_tape"].values[1] == -7),
        (
            "add_utility/?parents=do_tape&parents=smell",
            {"label": "Fumes", "row5": ["-9"]},
            lambda n: n.utilities["fumes"].values[1, 2] == -9,
        ),
        ("drop_utility/", {"id": "harm_seal"}, lambda n: "harm_seal" not in n.utilities),
        (
            "regroup_actions/",
            {"actions": ["tape", "new_seal"], "group": "Sealing"},
            lambda n: len(n.decisions["sealing"].states) == 3,
        ),
        ("set_known/?decision=do_tape", {"known": ["puddle"]}, lambda n: n.decisions["do_tape"].parents == ("puddle",)),
        (
            "order_decisions/",
            {"place0": "do_tape", "place1": "do_call"},
            lambda n: n.decisions["do_call"].parents == ("do_tape",),
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_form_corrects_the_network_and_opens_again_unchanged(engineer, pump, path, fields, holds):
    assert submit(engineer, pump, f"corrections/new/{path}", **fields).status_code == 302
    assert holds(network_of(pump))
    (stored,) = draft_of(pump).corrections
    assert submit(engineer, pump, f"corrections/{stored.pk}/", seen=stored.revision).status_code == 302
    assert draft_of(pump).corrections[0].data == stored.data


@pytest.mark.parametrize(
    ("path", "fields", "message"),
    [
        ("add_arc/", {"parent": "puddle", "child": "seal", "when": "puddle=yes"}, "cycle"),
        ("add_arc/", {"parent": "seal", "child": "rattle", "reason": " "}, "required"),
        ("add_arc/", {"parent": "seal", "child": "rattle", "strength": "much"}, "Write numbers"),
        ("add_arc/", {"parent": "seal", "child": "rattle", "when": "seal=yes", "strength": "nan"}, "strength"),
        ("set_table/?node=puddle", {"row1": ["0.5", "0.6"]}, "Row 2 must hold chances"),
        ("set_table/?node=puddle", {"row1": ["0.5"]}, "Row 2 needs a number"),
        ("set_table/?node=puddle", {"shape": "another"}, "changed meanwhile"),
    ],
)
def test_a_correction_that_cannot_apply_is_refused_on_its_form(engineer, pump, path, fields, message):
    assert message in str(submit(engineer, pump, f"corrections/new/{path}", **fields).context["form"].errors)
    assert not draft_of(pump).corrections


def test_a_table_too_large_to_type_is_refused_before_it_is_made(engineer, pump):
    parents = "".join(f"&parents={id_}" for id_ in network_of(pump).variables)
    assert "would have over" in engineer.get(at(pump, f"corrections/new/set_table/?node=down{parents}")).text


def test_a_stale_table_is_flagged_and_can_be_mended(cast, engineer, pump):
    submit(engineer, pump, "corrections/new/set_table/?node=puddle")
    observations.edit_observation(cast.expert, pump, "puddle", labels=["no", "damp", "yes"])
    assert "no longer applies" in engineer.get(at(pump, "corrections/")).text
    (stored,) = draft_of(pump).corrections
    assert "another shape" in engineer.get(at(pump, f"corrections/{stored.pk}/")).text
    submit(engineer, pump, f"corrections/{stored.pk}/", seen=stored.revision)
    assert not draft_of(pump).model.corrections[0].problem


def test_every_correction_of_the_agv_opens_even_after_its_subject_is_deleted(cast, engineer, agv):
    observations.delete_observation(cast.expert, agv, "measured_rpm")
    assert any(outcome.problem for outcome in draft_of(agv).model.corrections)
    for stored in draft_of(agv).corrections:
        assert engineer.get(at(agv, f"corrections/{stored.pk}/")).status_code == 200


def test_a_stale_edit_is_refused(cast, pump):
    stored = add_correction(cast.engineer, pump, ARC)
    edit_correction(cast.owner, pump, stored.pk, ARC | {"strength": 0.1}, seen=stored.revision)
    with pytest.raises(Conflict):
        edit_correction(cast.engineer, pump, stored.pk, ARC | {"strength": 0.9}, seen=stored.revision)


def test_a_removal_can_be_undone(cast, pump):
    remove_correction(cast.engineer, pump, add_correction(cast.engineer, pump, ARC).pk)
    assert "seal" not in network_of(pump).variables["rattle"].parents
    undo(cast.engineer, pump, pump.revision)
    assert "seal" in network_of(pump).variables["rattle"].parents


def test_only_engineers_correct_and_only_with_a_reason(cast, pump):
    with pytest.raises(Forbidden):
        add_correction(cast.expert, pump, ARC)
    with pytest.raises(InputError):
        add_correction(cast.engineer, pump, ARC | {"reason": ""})
