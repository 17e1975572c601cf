"""No edit or undo may leave a project whose draft cannot be translated, or shows what is not its own."""

import pytest

from acquisition.knowledge import guesses, rules
from acquisition.services import actions, causes, proposals, table
from consultation.services.transfer import create_project_from, import_model
from networks.diagnostic_model import Model
from networks.services.corrections import add_correction, remove_correction
from networks.services.drafts import draft_of, make_version
from networks.services.versions import MODELS, model_of
from tests.consulting.samples import example
from tests.knowledge.samples import action, cause, knowledge
from tests.networks.samples import network_of, project_of
from workspace.errors import Conflict, TooLarge
from workspace.services.undo import undo

ARC = {"kind": "add_arc", "parent": "seal", "child": "rattle", "reason": "It squeals."}


def crowded(cast, grouped):
    many = [action(f"a{number}", {}, group="Any" if number < grouped else "") for number in range(102)]
    return project_of(cast, Model.from_knowledge(knowledge([cause("worn")], actions=many)))


def test_neither_an_edit_nor_an_undo_overfills_a_group(cast):
    project = crowded(cast, 100)
    with pytest.raises(TooLarge, match="“Any” has 101 actions"):
        actions.edit_action(cast.expert, project, "a100", group="any")
    actions.delete_action(cast.expert, project, "a0")
    deletion = project.revision
    actions.edit_action(cast.expert, project, "a100", group="any")
    with pytest.raises(TooLarge, match="“Any” has 101 actions"):
        undo(cast.expert, project, deletion)
    assert len(network_of(project).decisions["any"].states) == 101


def test_a_regrouping_is_flagged_once_the_experts_have_filled_its_group(cast):
    project = crowded(cast, 99)
    regrouping = {"kind": "regroup_actions", "actions": ["a100"], "group": "Any", "reason": "One at a time."}
    add_correction(cast.engineer, project, regrouping)
    actions.edit_action(cast.expert, project, "a101", group="Any")
    assert "101 actions" in draft_of(project).model.corrections[0].problem


def test_an_undo_cannot_pass_the_limit_on_corrections(cast, pump, monkeypatch):
    monkeypatch.setitem(rules.MOST_ENTRIES, "corrections", 1)
    remove_correction(cast.engineer, pump, add_correction(cast.engineer, pump, ARC).pk)
    removal = pump.revision
    add_correction(cast.engineer, pump, ARC | {"child": "dark"})
    with pytest.raises(TooLarge, match="2 corrections"):
        undo(cast.engineer, pump, removal)


def test_causes_cannot_hide_behind_an_imported_network(cast, switchboard):
    with pytest.raises(Conflict, match="imported network"):
        causes.state_problem(cast.expert, switchboard, "No light")


def test_an_undo_cannot_bring_a_network_back_over_causes(cast, bare_project):
    imported = import_model(cast.engineer, bare_project, example("cardiac.bif"), "cardiac.bif").change
    removal = undo(cast.engineer, bare_project, imported.revision)
    root = causes.state_problem(cast.expert, bare_project, "No light")
    with pytest.raises(Conflict, match="causes"):
        undo(cast.engineer, bare_project, removal.revision)
    assert list(network_of(bare_project).variables) == [root.key]


def test_an_undo_says_when_its_proposed_row_has_been_withdrawn(cast, pump):
    proposals.decline_row(cast.expert, pump, proposals.propose_row(pump.pk, "a visit", "A frog").pk)
    reopening = undo(cast.expert, pump, pump.revision)
    proposals.withdraw_row(pump.pk, "a visit")
    with pytest.raises(Conflict, match="no longer"):
        undo(cast.expert, pump, reopening.revision)


def test_equal_networks_keep_the_warnings_of_their_own_files(cast):
    network = example("cardiac.bif").network
    for warning in ("The first file's own node was left out", "Another was left out"):
        project = create_project_from(cast.owner, Model.from_network(network, warnings=[warning]), filename="a.net")
        assert draft_of(project).model.warnings == [warning]


def test_a_version_keeps_the_guesses_that_it_was_made_with(cast, pump, monkeypatch):
    table.add_by_name(cast.expert, pump, ["seal"], "action", "Kick it")
    made = draft_of(pump).model
    version = make_version(cast.engineer, pump)
    monkeypatch.setattr(guesses, "SUCCESS", 0.5)
    monkeypatch.setattr(guesses, "FALSE_ALARM_SHARE", 0.001)
    MODELS.clear()
    assert (model_of(version).numbers, model_of(version).analysis.priors) == (made.numbers, made.analysis.priors)
