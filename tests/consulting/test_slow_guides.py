"""Steps and explanations that do not fit in a request."""

import pytest

from consultation.services import checks, explanations
from tests.consulting.driving import Session
from tests.fixtures.jobs import run_jobs
from tests.fixtures.people import client_of
from workspace.models import Job


@pytest.fixture
def slow_down(monkeypatch):
    return lambda: monkeypatch.setattr("workspace.services.budgeted_work.REQUEST_WORK_SECONDS", 0)


@pytest.mark.parametrize(("guide", "answers"), [("pump", {"dark": "yes"}), ("cardiac", {"P": "true"})])
def test_a_slow_step_is_saved_and_a_worker_takes_it_to_the_same_place(cast, request, slow_down, guide, answers):
    project = request.getfixturevalue(guide)
    quick, slow, twin = (Session.start(cast.end_user, project) for _ in range(3))
    quick.answer(**answers)
    slow_down()
    for session in (slow, twin):
        now = session.answer(**answers)
        assert (now.stage, now.answers, now.question) == ("working", answers, None)
        assert session.resume().check
    assert Job.objects.count() == 1
    run_jobs()
    assert slow.resume() == twin.resume() == quick.now


def test_ticking_symptoms_never_waits_for_a_worker(cast, pump, slow_down):
    slow_down()
    session = Session.start(cast.end_user, pump)
    session.do("notice", answers={"dark": "yes"})
    session.do("notice", answers={"rattle": "yes"})
    assert session.resume().stage == "noticing" and not Job.objects.exists()
    session.do("ask")
    session.resume()
    run_jobs()
    assert session.resume().groups


def test_going_back_from_a_slow_step_is_immediate_and_cancels_its_job(session, slow_down):
    question = session.do("ask").question
    slow_down()
    session.answer(dark="yes")
    session.resume()
    assert session.do("back").question == question
    assert Job.objects.get().state == "cancelled"


def test_a_step_too_slow_for_a_worker_keeps_the_answers_and_can_be_tried_again(cast, session, slow_down, monkeypatch):
    slow_down()
    session.answer(dark="yes")
    with monkeypatch.context() as patch:
        patch.setattr(checks, "WORKER_STEP_SECONDS", 0)
        session.resume()
        run_jobs()
    assert "Try again" in client_of(cast.end_user).get(session.address).text
    session.resume()
    session.do("ask")
    session.resume()
    run_jobs()
    assert session.resume().question and session.now.answers == {"dark": "yes"}


@pytest.mark.parametrize("page", ["report/", "why/result/", "why/question/"])
def test_reloading_a_slow_explanation_makes_one_job(cast, session, slow_down, page):
    session.answer(dark="yes")
    topic = "question" if "question" in page else "result"
    quick = session.why(topic)
    slow_down()
    client = client_of(cast.end_user)
    for _ in range(3):
        assert "take a while" in client.get(session.address + page).text
    assert Job.objects.count() == 1
    run_jobs()
    assert client.get(session.address + page).context["reasons"] == quick


def test_an_explanation_too_slow_for_a_worker_is_not_started_over(cast, session, slow_down, monkeypatch):
    session.answer(dark="yes")
    slow_down()
    monkeypatch.setattr(explanations, "WORKER_EXPLANATION_SECONDS", 0)
    session.why("result")
    run_jobs()
    assert explanations.TOO_SLOW in client_of(cast.end_user).get(session.address + "report/").text
    assert Job.objects.count() == 1
