"""Asking the project's contact for help."""

import pytest
from django.core import mail
from django.core.mail.backends.base import BaseEmailBackend

from acquisition.models import ProposedRow
from consultation.models import Escalation
from consultation.models.steps import UserStep
from consultation.presenters.insights import insights_of
from consultation.services import consultations
from consultation.services.access import Visitor
from tests.api.calling import Caller
from tests.consulting.driving import Session
from tests.consulting.samples import NORMAL
from tests.fixtures.people import client_of
from workspace.errors import Forbidden, InputError, TooOften
from workspace.services.projects import describe_project

DESK = {"contact": "Service desk, extension 42", "contact_email": "desk@example.org"}


@pytest.fixture
def stuck(cast, pump, session, settings):
    """The repairs have failed, on a server that sends e-mail."""
    settings.EMAIL_URL = "smtp://localhost"
    settings.PUBLIC_URL = "https://guides.example.org"
    describe_project(cast.owner, pump, **DESK)
    session.answer(**NORMAL | {"puddle": "yes"})
    now = session.do("did_not_help", action="new_seal")
    while not now.escalation:
        now = session.do("did_not_help", action=now.fixes[0].action)
    return session


def test_the_ending_says_so_and_names_the_contact(stuck):
    assert (stuck.now.stage, stuck.now.ending.what_to_do) == ("unsolved", "Ask for help")
    assert "No listed cause fits well" in stuck.text() and "Service desk, extension 42" in stuck.text()


def test_it_is_mailed_shown_proposed_to_the_experts_and_counted(cast, pump, stuck):
    now = stuck.do("escalate", description="It drips from the casing", reach="Bay 4, radio 7")
    (sent,) = mail.outbox
    assert sent.to == ["desk@example.org"] and sent.body.strip() == now.escalation.notes
    for words in ("Bay 4", "drips", "Puddle under the pump: Yes", "did not help:\n- Replace the seal", stuck.address):
        assert words in sent.body
    row = ProposedRow.objects.get()
    assert row.findings == ["puddle"] and "drips" in row.description and "Bay 4" not in row.description
    assert (now.stage, consultations.log_of(stuck.consultation)[-1].kind) == ("escalated", "escalate")
    assert "was sent to desk@example.org" in stuck.text() and "Bay 4" in stuck.text()
    assert [each.label for each in insights_of(cast.owner, pump).endings] == ["Escalated"]


def test_it_happens_once_whatever_is_repeated_or_taken_back(stuck):
    seen = stuck.consultation.step
    for _ in range(2):
        stuck.consultation = consultations.take_step(stuck.visitor, stuck.token, seen, UserStep("escalate"))
    stuck.do("back")
    with pytest.raises(InputError, match="already"):
        stuck.do("escalate")
    assert len(mail.outbox) == Escalation.objects.count() == ProposedRow.objects.count() == 1


@pytest.mark.parametrize("changed", [{"EMAIL_URL": ""}, {"EMAIL_BACKEND": f"{__name__}.RefusingBackend"}])
def test_when_no_mail_goes_out_the_page_says_so_and_has_the_notes(stuck, settings, changed):
    for name, value in changed.items():
        setattr(settings, name, value)
    assert not stuck.do("escalate").escalation.mailed_to
    assert "no e-mail went out" in stuck.text() and "Tried, and did not help" in stuck.text()


class RefusingBackend(BaseEmailBackend):
    def send_messages(self, messages):
        raise ConnectionRefusedError


def test_the_experts_backlog_keeps_nobody_from_getting_help(stuck, monkeypatch):
    monkeypatch.setattr("acquisition.services.proposals.MAX_WAITING_ROWS", 0)
    assert stuck.do("escalate").escalation.mailed_to


def test_it_is_refused_while_asking_in_a_trial_and_too_often(cast, pump, stuck, monkeypatch):
    trial = Session(Visitor(cast.expert), consultations.start_trial(cast.expert, pump))
    trial.do("finish")
    for session in (Session.start(cast.end_user, pump), trial):
        with pytest.raises(InputError):
            session.do("escalate")
    monkeypatch.setattr("consultation.services.escalations.MAX_ESCALATIONS_AN_HOUR", 0)
    with pytest.raises(TooOften):
        stuck.do("escalate")
    assert not mail.outbox


def test_only_an_owner_sets_the_contact(cast, pump):
    with pytest.raises(Forbidden):
        describe_project(cast.engineer, pump, **DESK)
    seen = {"name": pump.name, "seen_name": pump.name}
    client_of(cast.owner).post(f"/projects/{pump.pk}/settings/", seen | DESK)
    assert DESK.items() <= Caller(cast.end_user, pump).get("").items()


def test_a_program_escalates(cast, pump, stuck):
    steps = f"consultations/{stuck.token}/steps/"
    reply = Caller(cast.end_user, pump).post(steps, {"kind": "escalate", "reach": "Vehicle 9"})
    assert (reply["stage"], reply["present"]["escalation"]["mailed_to"]) == ("escalated", "desk@example.org")
