import re

import pytest
from axes.models import AccessAttempt
from django.db.models import F
from django.utils import timezone

from tests.fixtures.people import PASSWORD, client_of, token_of
from workspace.errors import Forbidden, NotFound, TooOften
from workspace.models import Invitation, Role, User
from workspace.services import accounts, invitations, projects
from workspace.services.rates import throttle

NEWCOMER = {"name": "Newcomer", "email": "New@Example.org", "password": PASSWORD}


def sign_in(email, password, **headers):
    return client_of(None).post("/sign-in/", {"username": email, "password": password}, **headers)


def test_the_first_link_makes_one_administrator_who_owns_the_examples(db):
    example = projects.create_project(invitations.system_user(), "Example")
    older = invitations.invite_first_administrator()
    link = invitations.invite_first_administrator()
    assert client_of(None).post(older, NEWCOMER).status_code == 404
    assert client_of(None).post(link, NEWCOMER).status_code == 302
    assert client_of(None).get(link).status_code == 404
    assert [member.user for member in projects.members_of(example, Role.OWNER)] == [User.objects.get(is_active=True)]
    assert invitations.invite_first_administrator() is None
    assert sign_in("NEW@example.org", PASSWORD).status_code == 302


def test_an_invitation_expires(cast, bare_project):
    link = invitations.invite(cast.owner, bare_project, Role.EXPERT)
    Invitation.objects.update(expires=timezone.now())
    assert client_of(None).post(link, NEWCOMER).status_code == 404


def test_an_invitation_dies_with_its_senders_ownership(cast, bare_project):
    link = invitations.invite(cast.owner, bare_project, Role.OWNER)
    projects.set_role(cast.owner, bare_project, cast.engineer.memberships.get().pk, Role.OWNER)
    projects.set_role(cast.engineer, bare_project, cast.owner.memberships.get().pk, None)
    with pytest.raises(NotFound):
        invitations.accept(token_of(link), cast.owner)


def test_an_addressed_invitation_is_for_that_address_only(cast, bare_project):
    token = token_of(invitations.invite(cast.owner, bare_project, Role.EXPERT, "new@example.org"))
    with pytest.raises(Forbidden):
        invitations.accept(token, cast.outsider)
    assert invitations.invitation_for(token)


def test_an_invitation_cannot_take_over_an_account(cast, bare_project):
    link = invitations.invite(cast.owner, bare_project, Role.EXPERT)
    page = client_of(None).post(link, NEWCOMER | {"email": "OUTSIDER@example.org", "password": "another long phrase"})
    assert "already has an account" in page.text
    assert sign_in("outsider@example.org", PASSWORD).status_code == 302


def test_a_projects_name_stays_text_in_an_invitation_mail(cast, bare_project, settings, mailoutbox):
    settings.EMAIL_URL = "memorymail://"
    projects.describe_project(cast.owner, bare_project, name="Pump\nBcc: other@example.org")
    client_of(cast.owner).post(f"/projects/{bare_project.pk}/people/", {"role": 20, "email": "new@example.org"})
    assert mailoutbox[0].recipients() == ["new@example.org"]
    assert mailoutbox[0].message()["Bcc"] is None


def test_guessing_a_password_is_paused_for_that_account_and_address_only(cast, settings):
    for attempt in range(settings.AXES_FAILURE_LIMIT):
        sign_in("OWNER@example.org" if attempt % 2 else " owner@example.org", "a wrong guess")
    assert sign_in("owner@example.org", PASSWORD).status_code == 429
    assert sign_in("expert@example.org", PASSWORD).status_code == 302
    assert sign_in("owner@example.org", PASSWORD, REMOTE_ADDR="127.0.0.2").status_code == 302


def test_a_mailed_link_resets_a_password_once(cast, settings, mailoutbox):
    settings.EMAIL_URL = "memorymail://"
    client = client_of(None)
    for address in ("nobody@example.org", "expert@example.org"):
        assert client.post("/password/", {"email": address}).status_code == 302
    (message,) = mailoutbox
    link = re.search(r"/password/\S+", message.body)[0]
    client.post(client.get(link).url, dict.fromkeys(["new_password1", "new_password2"], "a new long phrase"))
    assert sign_in("expert@example.org", "a new long phrase").status_code == 302
    assert "has been used" in client_of(None).get(link).text


def test_an_administrator_can_suspend_an_account(cast):
    User.objects.filter(pk=cast.owner.pk).update(is_administrator=True)
    suspended = client_of(cast.expert)
    client_of(cast.owner).post("/accounts/", {"user": cast.expert.pk, "action": "suspend"})
    assert suspended.get("/account/").url.startswith("/sign-in/")


def test_a_rate_limit_counts_each_person_apart(db):
    for who in ("one", "one", "two"):
        throttle("Too many tries.", who, 2, 10**9)
    with pytest.raises(TooOften, match="Too many tries"):
        throttle("Too many tries.", "one", 2, 10**9)


def pause_signing_in(email, settings):
    for _ in range(settings.AXES_FAILURE_LIMIT):
        sign_in(email, "a wrong guess")


def test_a_new_password_lifts_the_pause(cast, settings):
    pause_signing_in("expert@example.org", settings)
    client = client_of(None)
    form = client.get(accounts.password_reset_path(cast.expert)).url
    client.post(form, dict.fromkeys(["new_password1", "new_password2"], "a new long phrase"))
    assert sign_in("expert@example.org", "a new long phrase").status_code == 302


def test_trying_during_the_pause_does_not_restart_it(cast, settings):
    pause_signing_in("expert@example.org", settings)
    for status in (429, 302):
        AccessAttempt.objects.update(attempt_time=F("attempt_time") - settings.AXES_COOLOFF_TIME * 0.6)
        assert sign_in("expert@example.org", PASSWORD).status_code == status


def test_suspending_a_sole_owner_must_be_confirmed(cast, bare_project):
    User.objects.filter(pk=cast.outsider.pk).update(is_administrator=True)
    administrator = client_of(cast.outsider)
    form = {"user": cast.owner.pk, "action": "suspend"}
    assert "<li>Pump station</li>" in administrator.post("/accounts/", form).text
    assert User.objects.get(pk=cast.owner.pk).is_active
    administrator.post("/accounts/", form | {"anyway": ""})
    assert not User.objects.get(pk=cast.owner.pk).is_active


def test_a_visitor_is_offered_no_link_to_the_start_page(cast):
    assert 'href="/"' not in client_of(None).get("/guides/unknown/").text
    assert 'href="/"' in client_of(cast.expert).get("/guides/unknown/").text
