import threading
from datetime import timedelta

from django.utils import timezone

from consultation.models import Consultation
from tests.consulting.driving import Session
from tests.consulting.samples import example, published
from tests.fixtures.jobs import run_jobs
from tests.workspace.test_jobs import submit
from workspace.models import Job
from workspace.services import jobs


def test_nobody_waits_for_a_broker_that_does_not_answer(transactional_db, bare_project, monkeypatch):
    answered = threading.Event()
    senders = []

    def hang(*arguments, **options):
        senders.append(threading.current_thread())
        answered.wait(60)

    monkeypatch.setattr(jobs.run_job, "apply_async", hang)
    for number in range(3):
        submit(bare_project, "add", requester=str(number), first=1, second=number)
    answered.set()
    jobs._sender.submit(int).result()
    assert len(senders) >= 3 and threading.current_thread() not in senders


def test_old_jobs_are_forgotten_but_for_the_latest_of_each_long_task(bare_project, monkeypatch):
    monkeypatch.setattr(jobs, "FORGOTTEN_AT_ONCE", 1)

    def aged(days, task="add", queue=Job.Queue.LONG, state="done"):
        job = submit(bare_project, task, queue=queue, first=days, second=f"{queue} {state}")
        Job.objects.filter(pk=job.pk).update(state=state, created=timezone.now() - timedelta(days=days))
        return job

    aged(40), aged(50, state="failed"), aged(2, queue="checks"), aged(3, queue="checks", state="cancelled")
    kept = [aged(1), aged(20), aged(90, "spin"), aged(60, state="queued"), aged(0, queue="checks")]
    jobs.forget_old_jobs()
    assert set(Job.objects.all()) == set(kept)


def test_a_consultation_whose_check_was_forgotten_gets_another(cast, monkeypatch):
    monkeypatch.setattr("consultation.services.states.PAGE_CHECK_SECONDS", 0)
    project = published(cast, example("cardiac.bif"), hypothesis=["M", "true"], threshold=0.8)
    session = Session.start(cast.end_user, project)
    session.answer(P="true", F="false")
    session.resume()
    run_jobs()
    Job.objects.update(created=timezone.now() - 2 * jobs.CHECKS_KEPT)
    jobs.forget_old_jobs()
    assert not Job.objects.exists() and Consultation.objects.get().stopping_check is None
    session.resume()
    run_jobs()
    assert session.resume().can_stop
