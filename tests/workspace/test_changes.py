import pytest

from tests.fixtures.people import client_of
from workspace.errors import Conflict, Forbidden, InputError, NotFound
from workspace.limits import MAX_TEXT_LENGTH
from workspace.models import Project, Role
from workspace.services import projects, undo


def name_of(project):
    return Project.objects.get(pk=project.pk).name


def test_a_change_takes_the_next_revision_and_records_who_and_what(cast, bare_project):
    before = bare_project.revision
    projects.describe_project(cast.owner, bare_project, name="Pump house")
    change = bare_project.changes.get(revision=before + 1)
    edit = change.edits.get()
    assert (change.actor, edit.before, edit.after) == (cast.owner, {"name": "Pump station"}, {"name": "Pump house"})


def test_saving_the_same_value_is_no_change(cast, bare_project):
    before = bare_project.revision
    projects.describe_project(cast.owner, bare_project, name="Pump station")
    assert Project.objects.get(pk=bare_project.pk).revision == before


def test_a_stale_edit_of_the_same_field_is_refused_with_the_other_value(cast, bare_project):
    projects.describe_project(cast.owner, bare_project, name="First")
    projects.describe_project(cast.second_expert, bare_project, seen={"name": "Pump station"}, purpose="Stays")
    with pytest.raises(Conflict) as refusal:
        projects.describe_project(cast.owner, bare_project, seen={"name": "Pump station"}, name="Second")
    assert refusal.value.theirs == {"name": "First"}


@pytest.mark.parametrize(("who", "error"), [("end_user", Forbidden), ("outsider", NotFound)])
def test_a_write_checks_the_actor_itself(cast, bare_project, who, error):
    with pytest.raises(error):
        projects.describe_project(getattr(cast, who), bare_project, purpose="Taken over")


def test_undo_goes_back_step_by_step_and_can_itself_be_undone(cast, bare_project):
    projects.describe_project(cast.owner, bare_project, name="First")
    first = bare_project.revision
    projects.describe_project(cast.owner, bare_project, name="Second")
    with pytest.raises(Conflict, match="later change"):
        undo.undo(cast.owner, bare_project, first)
    undo.undo(cast.owner, bare_project, first + 1)
    undone = undo.undo(cast.owner, bare_project, first)
    assert name_of(bare_project) == "Pump station"
    undo.undo(cast.owner, bare_project, undone.revision)
    assert name_of(bare_project) == "First"


def test_a_project_keeps_an_owner(cast, bare_project):
    with pytest.raises(InputError, match="needs an owner"):
        projects.set_role(cast.owner, bare_project, cast.owner.memberships.get().pk, Role.EXPERT)
    assert cast.owner.memberships.get().role == Role.OWNER


def test_an_archived_project_is_hidden_until_an_owner_restores_it(cast, bare_project):
    projects.archive_project(cast.owner, bare_project)
    with pytest.raises(NotFound):
        projects.describe_project(cast.owner, bare_project, name="Hidden")
    with pytest.raises(NotFound):
        projects.restore_project(cast.engineer, bare_project.pk)
    projects.restore_project(cast.owner, bare_project.pk)
    projects.describe_project(cast.owner, bare_project, name="Back")
    assert name_of(bare_project) == "Back"


def test_a_project_with_the_longest_purpose_can_be_renamed(cast, bare_project):
    purpose = "x" * MAX_TEXT_LENGTH
    projects.describe_project(cast.expert, bare_project, purpose=purpose)
    form = {"name": "Pump house", "seen_name": bare_project.name, "purpose": purpose, "seen_purpose": purpose}
    client_of(cast.owner).post(f"/projects/{bare_project.pk}/settings/", form)
    assert Project.objects.get().name == "Pump house"


def test_only_an_owner_can_undo_a_renaming(cast, bare_project):
    projects.describe_project(cast.owner, bare_project, name="Pump house")
    client_of(cast.engineer).post(f"/projects/{bare_project.pk}/history/{bare_project.revision}/undo/")
    with pytest.raises(Forbidden):
        undo.undo(cast.expert, bare_project, bare_project.revision)
    assert name_of(bare_project) == "Pump house"
