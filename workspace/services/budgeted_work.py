"""Work of unknown cost: a request tries it within a budget, and else leaves it to a worker.

The attempt runs on a thread of its own, so the request keeps its budget even while a kernel cannot be interrupted.
A requester has one attempt at a time, so however many requests they send, they keep one of the server's threads.
"""

import threading
import time
from collections.abc import Callable, Hashable, Iterator, Mapping
from concurrent.futures import Future, wait
from contextlib import contextmanager, suppress
from contextvars import copy_context
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any, Generic, TypeVar
from weakref import WeakValueDictionary

from django.utils import timezone

from workspace.errors import TooLarge, TooOften
from workspace.interruption import Interrupted, interruptible
from workspace.models import Job, Project
from workspace.services import jobs

Result = TypeVar("Result")
Monitor = Callable[[float], bool]

REQUEST_WORK_SECONDS = 1.0
WAITING_SHARE = 0.25  # of its budget, which a request may spend waiting for the same requester's earlier attempt
PATIENT_REQUESTS = 2  # that may wait without limit for one thing to be built; the first is the one that builds it
FAILURE_REMEMBERED = timedelta(minutes=5)


class OverBudget(Exception):
    """The work could not be done within the request."""


@dataclass
class _Attempt:
    abandoned: bool = False
    worth_waiting_for: bool = True


_attempts: dict[str, _Attempt] = {}  # by requester
_attempt_ended = threading.Condition()


def try_here(requester: str, compute: Callable[[Monitor], Result], seconds: float | None = None) -> Result:
    """Run `compute`, which must not use the database. Past the budget, raise OverBudget and tell it to stop."""
    seconds = REQUEST_WORK_SECONDS if seconds is None else seconds
    if seconds <= 0:
        raise OverBudget
    deadline = time.monotonic() + seconds
    attempt = _take_turn(requester, WAITING_SHARE * min(seconds, REQUEST_WORK_SECONDS))
    future: Future[Result] = Future()

    def run() -> None:
        try:
            with interruptible(lambda: attempt.abandoned):
                future.set_result(compute(lambda _: attempt.abandoned))
        except Exception as error:
            future.set_exception(error)
        finally:
            _end_turn(requester)

    threading.Thread(target=copy_context().run, args=[run], name="attempt", daemon=True).start()
    if wait([future], deadline - time.monotonic()).not_done:
        attempt.abandoned = True
        attempt.worth_waiting_for = False
        raise OverBudget
    return future.result()


def _take_turn(requester: str, patience: float) -> _Attempt:
    def may_go_on() -> bool:
        return requester not in _attempts or not _attempts[requester].worth_waiting_for

    with _attempt_ended:
        _attempt_ended.wait_for(may_go_on, patience)
        if requester in _attempts:
            _attempts[requester].worth_waiting_for = False
            raise OverBudget
        _attempts[requester] = _Attempt()
        return _attempts[requester]


def _end_turn(requester: str) -> None:
    with _attempt_ended:
        del _attempts[requester]
        _attempt_ended.notify_all()


@dataclass
class _Site:
    building: threading.Lock = field(default_factory=threading.Lock)
    patient_places: threading.Semaphore = field(default_factory=lambda: threading.Semaphore(PATIENT_REQUESTS))


_sites: WeakValueDictionary[Hashable, _Site] = WeakValueDictionary()
_sites_lock = threading.Lock()


@contextmanager
def sole_builder(key: Hashable, *, in_request: bool) -> Iterator[None]:
    """Let one thread at a time build something for this process's memory, which no worker can do for it.

    When requests crowd in, the later ones get OverBudget, so that they do not take all of the server's threads.
    """
    with _sites_lock:
        site = _sites.setdefault(key, _Site())
    if in_request and not site.patient_places.acquire(timeout=REQUEST_WORK_SECONDS):
        raise OverBudget
    try:
        with site.building:
            yield
    finally:
        if in_request:
            site.patient_places.release()


@contextmanager
def time_limit(monitor: Monitor, seconds: float, refusal: str) -> Iterator[None]:
    """For a task: stop at the first checkpoint after it is cancelled or has taken this long."""
    start = time.monotonic()

    def should_stop() -> bool:
        spent = time.monotonic() - start
        return spent >= seconds or monitor(spent / seconds)

    try:
        with interruptible(should_stop):
            yield
    except Interrupted:
        raise TooLarge(refusal) from None


@dataclass(frozen=True)
class Progress(Generic[Result]):
    """How far a piece of work is. Work that is not done has no `job` while no worker has been given it."""

    done: bool = False
    result: Result | None = None
    job: Job | None = None


@dataclass(frozen=True)
class Work(Generic[Result]):
    """A task with its arguments. `read` turns what the task returns into the result."""

    project: Project | None
    task: str
    arguments: Mapping[str, Any]
    read: Callable[[Any], Result]
    queue: Job.Queue = Job.Queue.LONG

    def attempt(
        self, requester: str, compute: Callable[[Monitor], Result], seconds: float | None = None
    ) -> Progress[Result]:
        """Take the result from a job for the same work, or else try to compute it here. This starts no job."""
        job = jobs.find(self.project, self.task, self.arguments)
        if job:
            return self._progress_of(job)
        with suppress(OverBudget):
            return Progress(done=True, result=try_here(requester, compute, seconds))
        return Progress()

    def hand_over(self, requester: str) -> Progress[Result]:
        """Give the work to a worker. No job is made while the requester has too many waiting, so ask again."""
        try:
            job = jobs.submit(self.project, self.task, self.arguments, requester=requester, queue=self.queue)
        except TooOften:
            return Progress()
        return self._progress_of(job)

    def here_or_on_worker(
        self, requester: str, compute: Callable[[Monitor], Result], admit: Callable[[], None] = lambda: None
    ) -> Progress[Result]:
        """Call it again until the work is done. `admit` may refuse new work; following a job is always allowed."""
        job = jobs.find(self.project, self.task, self.arguments)
        if job:
            return self._progress_of(job)
        admit()
        with suppress(OverBudget):
            return Progress(done=True, result=try_here(requester, compute))
        failed = self._recent_failure()
        return Progress(job=failed) if failed else self.hand_over(requester)

    def _recent_failure(self) -> Job | None:
        """A failed job for this work, so that a page that polls does not keep starting the same hopeless job."""
        failed = Job.objects.filter(
            project=self.project, state=Job.State.FAILED, task=self.task, arguments=self.arguments
        )
        return failed.filter(heard__gt=timezone.now() - FAILURE_REMEMBERED).first()

    def _progress_of(self, job: Job) -> Progress[Result]:
        if job.state != Job.State.DONE:
            return Progress(job=job)
        return Progress(done=True, result=self.read(job.result), job=job)
