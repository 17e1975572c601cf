"""Stopping checks that go to a worker."""

import numpy as np
import pytest

from benchmarks.harness import public_network
from consultation.services import checks, consultations
from consultation.services.guides import control_of, live_guide
from consultation.services.states import state_of
from networks.diagnostic_model import Model
from tests.consulting.driving import Session
from tests.consulting.samples import published
from tests.fixtures.jobs import run_jobs, wait_until
from tests.fixtures.people import client_of
from workspace.models import Job

pytestmark = pytest.mark.usefixtures("hurried_pages")


def waiting(user, project, **answers):
    session = Session.start(user, project)
    session.answer(**answers or {"P": "true", "F": "false"})
    assert session.resume().check and session.now.question
    return session


def test_a_real_workers_check_leaves_the_question_and_says_that_one_can_stop(worker, cast, cardiac):
    session = waiting(cast.end_user, cardiac)
    question = session.now.question
    wait_until(lambda: session.resume().can_stop)
    assert (session.now.question, session.now.ending) == (question, None)
    assert session.do("finish").ending.certainty == "settled"
    assert session.do("back").question == question and session.now.can_stop
    session.do("finish")
    assert (session.consultation.stage, Job.objects.get().queue) == ("confirmed", "checks")


def test_a_check_that_finds_the_verdict_open_leaves_the_question(cast):
    liver = published(cast, Model.from_network(public_network("hepar2")), hypothesis=["PBC", "present"])
    guide = control_of(live_guide(liver))
    order = [name for name, _ in guide.rank({})]
    cases = (guide.model.engine.sample({}, 1, np.random.default_rng(seed), order).case(0) for seed in range(20))
    beginnings = ({name: case[name] for name in order[:count]} for case in cases for count in range(1, 15))
    unfinished = (each for each in beginnings if guide.advise(each, 0).status == "unknown")
    session = waiting(cast.end_user, liver, **next(each for each in unfinished if guide.check(each).status == "open"))
    question = session.now.question
    run_jobs()
    now = session.resume()
    assert (now.question, now.check, now.check_gave_up) == (question, None, False)
    assert state_of(session.consultation).advice.verdict.status == "open"


def test_identical_checks_share_one_job_which_lives_while_anyone_waits(cast, cardiac):
    first, second = waiting(cast.end_user, cardiac), waiting(cast.expert, cardiac, F="false", P="true")
    job = Job.objects.get()
    first.answer(F="true")
    assert Job.objects.get(pk=job.pk).state == "queued"
    second.do("remove", questions=("F",))
    assert Job.objects.get(pk=job.pk).state == "cancelled"


def test_a_finished_check_serves_later_consultations_at_once(cast, cardiac):
    waiting(cast.end_user, cardiac)
    run_jobs()
    later = Session.start(cast.expert, cardiac)
    later.answer(P="true", F="false")
    assert later.resume().can_stop and Job.objects.count() == 1


def test_a_result_for_older_answers_is_never_shown(cast, cardiac):
    session = waiting(cast.end_user, cardiac)
    run_jobs()
    session.answer(F="true")
    assert not session.resume().can_stop
    run_jobs()
    assert session.resume().can_stop and session.do("finish").stage == "inconclusive"


def test_a_result_cannot_land_on_an_answer_given_in_the_same_instant(cast, cardiac, monkeypatch):
    session = waiting(cast.end_user, cardiac)
    run_jobs()
    with_result = checks.with_result
    monkeypatch.setattr(checks, "with_result", lambda *args: session.answer(F="true") and with_result(*args))
    now = session.resume()
    assert (now.can_stop, now.answers["F"]) == (False, "true")


def test_a_check_started_while_an_answer_is_on_its_way_is_not_kept_for_it(cast, cardiac, monkeypatch):
    session, try_here = Session.start(cast.end_user, cardiac), consultations.try_here
    session.answer(P="true", F="false")
    with monkeypatch.context() as patch:
        patch.setattr(
            consultations, "try_here", lambda *args: checks.resume(session.visitor, session.token) and try_here(*args)
        )
        session.answer(F="true")
    run_jobs()
    assert not session.resume().can_stop


def test_an_ending_that_was_shown_comes_back_at_once(cast, cardiac):
    session = waiting(cast.end_user, cardiac)
    run_jobs()
    session.resume()
    ending = session.do("finish").ending
    Job.objects.all().delete()
    assert session.resume().ending == session.do("take_over").ending == ending
    assert session.do("remove", questions=("F",)).ending is None
    assert session.do("back").ending == ending


def test_a_check_cancelled_under_a_waiting_consultation_is_started_again(cast, cardiac):
    session = waiting(cast.end_user, cardiac)
    Job.objects.update(state="cancelled")
    session.resume()
    run_jobs()
    assert session.resume().can_stop


def test_a_check_that_runs_out_of_time_or_fails_lets_the_questions_go_on(cast, cardiac, monkeypatch):
    monkeypatch.setattr(checks, "WORKER_CHECK_SECONDS", 0)
    slow = waiting(cast.end_user, cardiac)
    run_jobs()
    broken = waiting(cast.end_user, cardiac, P="false", F="true")
    Job.objects.filter(state="queued").update(state="failed")
    for session in (slow, broken):
        now = session.resume()
        assert now.check_gave_up and now.question and not now.check


def test_the_end_user_can_stop_a_check(cast, cardiac):
    session = waiting(cast.end_user, cardiac)
    client_of(cast.end_user).post(session.address, {"cancel_check": ""})
    assert session.resume().check is None and Job.objects.get().state == "cancelled"


def test_a_poll_never_replaces_the_question_on_the_screen(cast, cardiac):
    session = waiting(cast.end_user, cardiac)
    run_jobs()
    for step, words in ((session.consultation.step, "You can stop here"), (0, "has moved on")):
        reply = client_of(cast.end_user).get(f"{session.address}check/", {"step": step}, headers={"HX-Request": "true"})
        assert reply["HX-Retarget"] == "#check" and words in reply.text and "<h1" not in reply.text
