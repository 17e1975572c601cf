"""What a member keeps after an owner has removed them or lowered their role: nothing."""

from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection

from tests.api.calling import Caller
from tests.fixtures.people import client_of, token_of
from workspace.errors import Forbidden, NotFound
from workspace.models import Change, Role, Token, User
from workspace.services import invitations, projects


def set_role(owner, project, member, role):
    projects.set_role(owner, project, member.memberships.get().pk, role)


def invite(owner, project, role=Role.ENGINEER, email=""):
    return token_of(invitations.invite(owner, project, role, email))


@pytest.mark.parametrize("role", [None, Role.END_USER])
def test_a_spare_invitation_gives_nothing_back_but_still_serves_someone_else(cast, bare_project, role):
    spare = invite(cast.owner, bare_project)
    addressed = invite(cast.owner, bare_project, email=cast.engineer.email)
    set_role(cast.owner, bare_project, cast.engineer, role)
    with pytest.raises(Forbidden, match="Ask for a new link"):
        invitations.accept(spare, cast.engineer)
    with pytest.raises(NotFound):
        invitations.accept(addressed, cast.engineer)
    invitations.accept(spare, cast.outsider)
    engineers = projects.members_of(bare_project).filter(role=Role.ENGINEER)
    assert [member.user for member in engineers] == [cast.outsider]


def test_a_link_that_would_be_refused_does_not_offer_to_join(cast, bare_project):
    spare = invite(cast.owner, bare_project)
    addressed = invite(cast.owner, bare_project, email="someone@example.org")
    set_role(cast.owner, bare_project, cast.engineer, None)
    for token, refusal in ((spare, "An owner removed you"), (addressed, "is for someone@example.org")):
        page = client_of(cast.engineer).get(f"/join/{token}/").text
        assert refusal in page
        assert "Join as" not in page
    assert "Join as" in client_of(cast.outsider).get(f"/join/{spare}/").text


def test_a_new_invitation_admits_them_without_their_old_tokens(cast, bare_project):
    program = Caller(cast.engineer, bare_project)
    set_role(cast.owner, bare_project, cast.engineer, None)
    invitations.accept(invite(cast.owner, bare_project), cast.engineer)
    program.refusal(401, "GET", "")
    Caller(cast.engineer, bare_project).get("")


def test_a_former_owners_invitations_do_not_come_back_with_the_role(cast, bare_project):
    set_role(cast.owner, bare_project, cast.engineer, Role.OWNER)
    sent = invite(cast.engineer, bare_project)
    set_role(cast.owner, bare_project, cast.engineer, Role.EXPERT)
    set_role(cast.owner, bare_project, cast.engineer, Role.OWNER)
    with pytest.raises(NotFound):
        invitations.accept(sent, cast.outsider)


def test_a_suspended_member_is_listed_and_can_be_removed(cast, bare_project):
    User.objects.filter(pk=cast.expert.pk).update(is_active=False)
    invite(cast.owner, bare_project)
    owner = client_of(cast.owner)
    people = f"/projects/{bare_project.pk}/people/"
    assert "suspended" in owner.get(people).text
    page = owner.post(f"{people}{cast.expert.memberships.get().pk}/", {"role": ""}, follow=True)
    assert cast.expert.memberships.get().archived
    assert "withdraw those that the person may hold" in page.text


def test_upgrading_revokes_the_tokens_of_those_removed_and_gives_renamings_to_the_owners(cast, bare_project):
    for member in (cast.expert, cast.engineer):
        Caller(member, bare_project)
    cast.expert.memberships.update(archived=True)
    projects.describe_project(cast.owner, bare_project, name="Pump house")
    projects.describe_project(cast.owner, bare_project, purpose="Dry cellars")
    described = Change.objects.filter(undoable=True).order_by("pk")
    described.update(role=Role.EXPERT)
    migration = import_module("workspace.migrations.0005_close_old_access")
    migration.close_old_access(apps, SimpleNamespace(connection=connection))
    assert Token.objects.get().user == cast.engineer
    assert [change.role for change in described] == [Role.OWNER, Role.EXPERT]
