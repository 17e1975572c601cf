"""The bars of a tornado chart: at once where that is quick, and else from a worker."""

import time
from dataclasses import asdict
from typing import Any

from networks.engine.proofs.budget import Monitor
from networks.engine.sensitivity import Sensitivity, sensitivities
from networks.limits import SENSITIVITY_SECONDS_ON_A_PAGE
from networks.services.drafts import Draft, make_version
from networks.services.past_jobs import latest_job
from networks.services.versions import model_with_digest
from workspace import jobs
from workspace.access import project_for
from workspace.models import Job, Project, Role, User

TASK = "networks.services.weighing.weigh"

Finding = tuple[str, str]


def bars_of(
    project: Project, draft: Draft, of: Finding, evidence: dict[str, str]
) -> tuple[list[Sensitivity] | None, Job | None]:
    """No bars means that it takes a worker. The job is the latest one for this, if any."""
    if job := latest_job(project, TASK, _arguments(draft, of, evidence)):
        return [Sensitivity(**bar) for bar in job.result or ()] if job.state == Job.State.DONE else None, job
    deadline = time.monotonic() + SENSITIVITY_SECONDS_ON_A_PAGE
    bars = sensitivities(draft.model.engine, of, evidence, monitor=lambda _: time.monotonic() > deadline)
    return bars if bars or time.monotonic() <= deadline else None, None


def start_weighing(actor: User, project: Project, draft: Draft, of: Finding, evidence: dict[str, str]) -> Job:
    project_for(actor, project.pk, Role.ENGINEER)
    make_version(actor, project, draft)
    return jobs.submit(project, TASK, _arguments(draft, of, evidence), requester=str(actor.pk))


def _arguments(draft: Draft, of: Finding, evidence: dict[str, str]) -> dict[str, Any]:
    return {"digest": draft.digest, "of": list(of), "evidence": dict(sorted(evidence.items()))}


def weigh(monitor: Monitor, digest: str, of: list[str], evidence: dict[str, str]) -> Any:
    bars = sensitivities(model_with_digest(digest).engine, (of[0], of[1]), evidence, monitor=monitor)
    return [asdict(bar) for bar in bars]
