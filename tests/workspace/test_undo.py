"""An undo never takes later work with it."""

import pytest

from acquisition.knowledge.file import parse_knowledge
from acquisition.knowledge.slots import Slot
from acquisition.services import actions, causes, comments, numbers, observations, table
from acquisition.services.knowledge import knowledge_of
from acquisition.services.knowledge_import import create_from_knowledge, load_knowledge
from tests.consulting.samples import PUMP
from tests.fixtures.people import enrol
from tests.routes.world import picture
from workspace.errors import Conflict
from workspace.services.undo import undo

FROST = {
    "causes": [{"id": "down", "name": "Pump is down"}, {"id": "frost", "name": "Frost", "parent": "down"}],
    "observations": [{"id": "ice", "name": "Ice"}],
    "links": [{"cause": "frost", "item": "ice", "role": "symptom"}],
    "actions": [{"id": "thaw", "name": "Thaw", "kind": "repair", "fixes": [{"cause": "frost"}]}],
}
ADDING = {
    "cause": lambda *who: causes.add_cause(*who, "down", "Frost"),
    "paste": lambda *who: causes.paste_outline(*who, "down", "Weather\n  Frost\n  Flood"),
    "symptom": lambda *who: table.add_by_name(*who, ["seal"], "symptom", "Ice", new=True),
    "link": lambda *who: table.add_by_key(*who, ["fuse"], "background", "puddle"),
    "fix": lambda *who: table.add_by_key(*who, ["fuse"], "action", "tape"),
    "answer": lambda *who: observations.edit_observation(*who, "puddle", labels=["no", "yes", "deep"]),
    "import": lambda *who: load_knowledge(*who, parse_knowledge(FROST), "Imported"),
}
LATER = {
    "remarks": lambda *who: causes.edit_cause(*who, "frost", remarks="In January."),
    "assignment": lambda *who: causes.assign_branch(*who, "frost", who[0].pk),
    "number": lambda *who: numbers.answer_number(*who, Slot("base", "frost"), [0.1]),
    "comment": lambda *who: comments.add_comment(*who, "frost", "", "Really?"),
    "sub-cause": lambda *who: causes.add_cause(*who, "frost", "Open door"),
    "answers": lambda *who: observations.edit_observation(*who, "ice", labels=["none", "thin", "thick"]),
    "photo": lambda *who: observations.set_photo(*who, "ice", picture("white")),
    "cost": lambda *who: numbers.answer_number(*who, Slot("cost", "ice"), [2]),
    "strength": lambda *who: numbers.answer_number(*who, Slot("strength", "puddle", "fuse"), [0.4]),
    "success": lambda *who: numbers.answer_number(*who, Slot("success", "tape", "fuse"), [0.4]),
    "graded number": lambda *who: numbers.answer_number(*who, Slot("strength", "seal", "puddle"), [0.4, 0.2]),
    "action's remarks": lambda *who: actions.edit_action(*who, "thaw", remarks="Slowly."),
    "action's cost": lambda *who: numbers.answer_number(*who, Slot("action_cost", "thaw"), [5]),
}
CASES = [
    *(("cause", later) for later in ("remarks", "assignment", "number", "comment", "sub-cause")),
    *(("symptom", later) for later in ("answers", "photo", "cost")),
    *(("import", later) for later in ("number", "photo", "action's remarks", "action's cost")),
    ("paste", "remarks"),
    ("paste", "number"),
    ("link", "strength"),
    ("fix", "success"),
    ("answer", "graded number"),
]


@pytest.fixture
def project(cast):
    return enrol(cast, create_from_knowledge(cast.owner, parse_knowledge(PUMP)))


def revision_of(change, actor, project):
    change(actor, project)
    return project.revision


@pytest.mark.parametrize(("adding", "later"), CASES)
def test_an_undo_is_refused_with_who_did_what_until_that_is_undone(cast, project, adding, later):
    original = knowledge_of(project)
    added = revision_of(ADDING[adding], cast.expert, project)
    worked = revision_of(LATER[later], cast.second_expert, project)
    with_work = knowledge_of(project)
    with pytest.raises(Conflict) as refusal:
        undo(cast.expert, project, added)
    assert f"Second expert: {project.changes.get(revision=worked).summary}" in str(refusal.value)
    assert knowledge_of(project) == with_work

    undo(cast.second_expert, project, worked)
    undo(cast.expert, project, added)
    assert knowledge_of(project) == original


def test_work_that_was_undone_and_done_again_stands_in_the_way(cast, project):
    added = revision_of(ADDING["cause"], cast.expert, project)
    worked = revision_of(LATER["remarks"], cast.second_expert, project)
    undo(cast.second_expert, project, undo(cast.second_expert, project, worked).revision)
    with pytest.raises(Conflict, match="Second expert: Changed the remarks"):
        undo(cast.expert, project, added)


def test_work_on_other_things_and_passing_on_a_number_do_not(cast, project):
    added = revision_of(ADDING["import"], cast.expert, project)
    causes.edit_cause(cast.second_expert, project, "seal", remarks="Stays.")
    numbers.answer_number(cast.second_expert, project, Slot("base", "seal"), [0.2])
    numbers.answer_number(cast.second_expert, project, Slot("base", "frost"), [])
    causes.move_cause(cast.second_expert, project, "frost", "down", after="")
    undo(cast.expert, project, added)
    left = {cause.id: cause for cause in knowledge_of(project).causes}
    assert "frost" not in left
    assert left["seal"].remarks == "Stays."


def test_a_deletion_can_be_redone_whatever_was_said_before_it(cast, project):
    comments.add_comment(cast.second_expert, project, "seal", "", "Really?")
    causes.delete_cause(cast.expert, project, "seal")
    restored = undo(cast.expert, project, project.revision)
    causes.edit_cause(cast.second_expert, project, "fuse", remarks="Elsewhere.")
    undo(cast.expert, project, restored.revision)
    assert "seal" not in [cause.id for cause in knowledge_of(project).causes]


def test_a_field_that_was_changed_again_names_who_changed_it(cast, project):
    causes.edit_cause(cast.expert, project, "seal", name="Gasket")
    renamed = project.revision
    causes.edit_cause(cast.second_expert, project, "seal", name="O-ring")
    with pytest.raises(Conflict, match="Second expert: Renamed “Gasket” to “O-ring”"):
        undo(cast.expert, project, renamed)


def test_a_refusal_keeps_a_higher_roles_change_to_itself(cast, project):
    added = revision_of(ADDING["cause"], cast.expert, project)
    numbers.settle_number(cast.engineer, project, Slot("base", "frost"), [0.1], "The log.")
    with pytest.raises(Conflict, match="Engineer made a change as an engineer") as refusal:
        undo(cast.expert, project, added)
    assert "Settled" not in str(refusal.value)


def test_the_check_takes_few_queries_for_a_large_paste(cast, project, django_assert_max_num_queries):
    added = causes.paste_outline(cast.expert, project, "down", "\n".join(f"Fault {n}" for n in range(400)))
    comments.add_comment(cast.second_expert, project, added[-1].key, "", "Really?")
    with django_assert_max_num_queries(40), pytest.raises(Conflict):
        undo(cast.expert, project, added[0].revision)
