"""Large changes run as jobs, which show their progress and can be cancelled until they are written.

A step is a function `step(actor, project, progress, **arguments)` that makes one prepared change.
Its app's `tasks.py` adds it to `CHANGE_STEPS`.
"""

from collections.abc import Callable, Sequence
from typing import Any

from django.db.models import QuerySet

from workspace.errors import Conflict
from workspace.limits import MAX_SHOWN_WARNINGS
from workspace.models import Change, Job, Project, Role, User
from workspace.services import jobs
from workspace.services.access import one, project_for
from workspace.services.prepared_changes import ChangeProgress
from workspace.services.task_registry import CHANGE_STEPS

TASK = "change"


def start_change(
    actor: User, project: Project | None, step: Callable[..., object], title: str, back: str, **arguments: Any
) -> Job:
    """Without a project, the step makes one. `back` is the address at which to try again."""
    order = {
        "actor_id": actor.pk,
        "project_id": project.pk if project else None,
        "step": CHANGE_STEPS.name_of(step),
        "title": title,
        "back": back,
        "arguments": arguments,
    }
    return jobs.submit(project, TASK, order, requester=str(actor.pk), role=Role.EXPERT)


def changes_started_by(actor: User) -> QuerySet[Job]:
    return Job.objects.filter(task=TASK, requester=str(actor.pk))


def make_change(monitor: Callable[[float], bool], **order: Any) -> None:
    actor = one(User.objects.filter(is_active=True), pk=order["actor_id"])
    project = project_for(actor, order["project_id"], Role.EXPERT) if order["project_id"] else None
    job = jobs.find(project, TASK, order)
    if job is None:  # it has been cancelled
        return
    progress = _JobProgress(monitor, job)
    progress.report(0.05)
    CHANGE_STEPS.function_named(order["step"])(actor, project, progress, **order["arguments"])


class _JobProgress(ChangeProgress):
    def __init__(self, monitor: Callable[[float], bool], job: Job) -> None:
        self._monitor = monitor
        self._running = Job.objects.filter(pk=job.pk, state=Job.State.RUNNING)
        self._warnings: list[str] = []

    def report(self, fraction: float) -> None:
        if self._monitor(fraction):
            raise Conflict("Cancelled.")

    def warn(self, warnings: Sequence[str]) -> None:
        self._warnings = [warning.replace("\0", "") for warning in warnings[:MAX_SHOWN_WARNINGS]]
        if len(warnings) > MAX_SHOWN_WARNINGS:
            self._warnings.append(f"And {len(warnings) - MAX_SHOWN_WARNINGS:,} more warnings.")

    def finish(self, project: Project, change: Change | None) -> None:
        """Finish the job inside the change's transaction, so a cancelled job changes nothing and none runs twice."""
        result = {"project": project.pk, "change": change.revision if change else None, "warnings": self._warnings}
        if not self._running.update(state=Job.State.DONE, progress=1, result=result):
            raise Conflict("Cancelled.")
