from collections.abc import Mapping
from typing import Any

from workspace.models import Job, Project


def latest_job(project: Project, task: str, arguments: Mapping[str, Any] | None = None) -> Job | None:
    """In any state, so that a page can say that it failed or was cancelled."""
    jobs = project.jobs.filter(task=task, queue=Job.Queue.LONG).order_by("-created")
    return (jobs if arguments is None else jobs.filter(arguments=arguments)).first()
