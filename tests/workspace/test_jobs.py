import threading

import pytest
from django.conf import settings
from django.utils import timezone

from ascertain.celery import embedded_workers
from tests.fixtures.jobs import run_jobs, wait_until
from workspace.errors import TooOften
from workspace.limits import MAX_JOB_ATTEMPTS, MAX_WAITING_JOBS
from workspace.models import Job
from workspace.services import jobs


def submit(project, task, requester="owner", queue=Job.Queue.LONG, **arguments):
    return jobs.submit(project, task, arguments, requester=requester, queue=queue)


def fresh(job):
    return Job.objects.get(pk=job.pk)


def test_a_worker_does_the_job(worker, bare_project):
    job = submit(bare_project, "add", first=2, second=3)
    wait_until(lambda: fresh(job).finished)
    assert (fresh(job).state, fresh(job).result) == ("done", 5)


def test_a_running_job_reports_progress_holds_up_no_check_and_can_be_cancelled(worker, bare_project):
    endless = submit(bare_project, "spin")
    wait_until(lambda: fresh(endless).progress == 0.5)
    check = submit(bare_project, "add", queue=Job.Queue.CHECKS, first=1, second=1)
    wait_until(lambda: fresh(check).finished)
    following = submit(bare_project, "add", first=1, second=2)
    jobs.cancel(endless)
    wait_until(lambda: fresh(following).finished)
    assert (fresh(endless).state, fresh(endless).result) == ("cancelled", None)


@pytest.mark.skipif(bool(settings.REDIS_URL), reason="With Redis, no worker is embedded")
def test_embedded_workers_end_with_their_server(transactional_db, bare_project):
    with embedded_workers():
        submitted = [submit(bare_project, "add", queue=queue, first=queue, second="") for queue in Job.Queue.values]
        wait_until(lambda: all(fresh(job).finished for job in submitted))
    wait_until(lambda: not any(thread.name.endswith("@embedded") for thread in threading.enumerate()), seconds=60)


def test_people_take_turns(transactional_db, bare_project):
    heavy = [submit(bare_project, "add", first=1, second=number) for number in range(3)]
    light = submit(bare_project, "add", requester="expert", first=0, second=0)
    assert set(Job.objects.exclude(heard=None)) == {heavy[0], light}
    jobs.perform(heavy[0].pk)
    assert fresh(heavy[1]).heard > fresh(light).heard
    assert fresh(heavy[2]).heard is None


def test_identical_jobs_share_one_result_unless_it_was_cancelled(bare_project):
    first = submit(bare_project, "add", first=1, second=2)
    assert submit(bare_project, "add", requester="expert", second=2, first=1) == first
    jobs.cancel(first)
    assert submit(bare_project, "add", first=1, second=2) != first


def test_a_refusal_is_shown_but_a_crash_is_only_logged(bare_project):
    refused = submit(bare_project, "refuse")
    crashed = submit(bare_project, "crash")
    run_jobs()
    assert fresh(refused).error == "That cannot be done."
    assert fresh(crashed).state == "failed"
    assert "secret" not in fresh(crashed).error


@pytest.mark.parametrize(("attempt", "state"), [(1, "done"), (MAX_JOB_ATTEMPTS, "failed")])
def test_a_silent_workers_job_runs_again_but_not_for_ever(bare_project, attempt, state):
    job = submit(bare_project, "add", first=1, second=2)
    Job.objects.update(state="running", attempt=attempt, heard=timezone.now() - 2 * jobs.SILENCE)
    jobs.revive()
    run_jobs()
    assert fresh(job).state == state


def test_one_person_cannot_queue_without_end(bare_project):
    for number in range(MAX_WAITING_JOBS):
        submit(bare_project, "add", first=1, second=number)
    with pytest.raises(TooOften):
        submit(bare_project, "add", first=2, second=2)
