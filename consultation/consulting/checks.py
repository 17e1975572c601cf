"""Stopping checks that a page could not finish. A worker does them, and identical checks share one job."""

from dataclasses import asdict, replace
from typing import Any
from uuid import UUID

from consultation.consulting.access import Visitor, consultation_for
from consultation.consulting.limits import WORKER_CHECK_SECONDS
from consultation.consulting.models import Consultation
from consultation.consulting.services import columns_for, release_check
from consultation.consulting.state import ADVICE, State, advise, state_of, trimmed, with_result
from consultation.consulting.steps import Evidence
from consultation.consulting.wordings import wording_for
from consultation.control.results import Monitor
from consultation.publishing.guides import control_of
from consultation.publishing.models import StoredGuide
from workspace import jobs
from workspace.errors import TooOften
from workspace.models import Job, Project

TASK = f"{__name__}.run_check"


def run_check(monitor: Monitor, guide_id: int, evidence: dict[str, Any]) -> str:
    """The task. Its result is text, because PostgreSQL would reorder the keys of JSON."""
    guide = control_of(StoredGuide.objects.get(pk=guide_id))
    advice = advise(guide, Evidence(**evidence), WORKER_CHECK_SECONDS, monitor)
    return ADVICE.dump_json(trimmed(guide, advice)).decode()


def resume(visitor: Visitor, token: UUID) -> Consultation:
    """The consultation as it stands now. A check that it needs is handed to a worker, and a finished one taken in."""
    consultation = consultation_for(visitor, token)
    state = state_of(consultation)
    if not state.checking:
        return consultation
    job = consultation.stopping_check
    if job is None or job.state == Job.State.CANCELLED:  # by a consultation that left just as this one joined
        job = submit_check(visitor, consultation.project, consultation.guide_id, state.facts.evidence)
    if job is None:
        return consultation
    if job.state == Job.State.DONE:
        saved = _save(consultation, with_result(state, ADVICE.validate_json(str(job.result))))
    elif job.state == Job.State.FAILED:
        saved = _save(consultation, replace(state, check="gave_up"))
    elif not (saved := job.pk == consultation.stopping_check_id or _save(consultation, state, job)):
        release_check(job.pk)
    return consultation if saved else consultation_for(visitor, token)


def cancel_check(visitor: Visitor, token: UUID) -> Consultation:
    consultation = consultation_for(visitor, token)
    state, job_id = state_of(consultation), consultation.stopping_check_id
    if state.checking and _save(consultation, replace(state, check="cancelled")) and job_id:
        release_check(job_id)
    return consultation


def submit_check(visitor: Visitor, project: Project, guide_id: int, evidence: Evidence) -> Job | None:
    arguments = {"guide_id": guide_id, "evidence": asdict(evidence)}
    try:
        return jobs.submit(project, TASK, arguments, requester=visitor.key, queue=Job.Queue.CHECKS)
    except TooOften:  # the check waits its turn: the next look tries again
        return None


def _save(consultation: Consultation, state: State, job: Job | None = None) -> bool:
    """Only over the very state that was read, so a result can never land on newer answers."""
    columns = columns_for(wording_for(consultation), state)
    unchanged = Consultation.objects.filter(
        pk=consultation.pk, step=consultation.step, state_data=consultation.state_data
    )
    if not unchanged.update(stopping_check=job, **columns):
        return False
    vars(consultation).update(columns)
    consultation.stopping_check, consultation.parsed_state = job, state
    return True
