"""Getting an explanation: within the request if that is quick, and else from a worker."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from pydantic import TypeAdapter

from consultation.control.results import Monitor
from consultation.control.wording import Wording
from consultation.limits import MAX_EXPLANATIONS_A_MINUTE, WORKER_EXPLANATION_SECONDS
from consultation.models import Consultation, StoredGuide
from consultation.models.states import ConsultationState
from consultation.services import reasons
from consultation.services.access import Visitor, limit_outsider
from consultation.services.guides import control_of
from consultation.services.states import state_of
from consultation.services.wording_cache import wording_for, wording_of
from workspace.services.budgeted_work import Progress, Work, time_limit

TASK = "explanation"
TOO_SLOW = "With these answers the reasons take too long to work out."


class Topic(NamedTuple):
    title: str
    explain: Callable[[Wording, ConsultationState], Any]
    shape: TypeAdapter[Any]


TOPICS = {
    "question": Topic("Why this question?", reasons.why_question, TypeAdapter(list[reasons.Prospect])),
    "result": Topic("Why this result?", reasons.why_result, TypeAdapter(reasons.Reasons | None)),
    "overturn": Topic("What could still overturn it?", reasons.overturn, TypeAdapter(reasons.Threat | None)),
}


def explanation_of(visitor: Visitor, consultation: Consultation, topic: str) -> Progress[Any]:
    """Its job goes to the long queue, so that no step ever waits behind an explanation."""
    wording = wording_for(consultation)
    state = _bare(state_of(consultation))
    arguments = {"guide_id": consultation.guide_id, "topic": topic, "state": state.to_text()}
    work = Work(consultation.project, TASK, arguments, TOPICS[topic].shape.validate_json)
    admit = partial(limit_outsider, visitor, consultation, "explanations", MAX_EXPLANATIONS_A_MINUTE)
    return work.here_or_on_worker(visitor.key, lambda _: TOPICS[topic].explain(wording, state), admit)


def run_explanation(monitor: Monitor, guide_id: int, topic: str, state: str) -> str:
    wording = wording_of(control_of(StoredGuide.objects.get(pk=guide_id)))
    with time_limit(monitor, WORKER_EXPLANATION_SECONDS, TOO_SLOW):
        explanation = TOPICS[topic].explain(wording, ConsultationState.from_text(state))
    return TOPICS[topic].shape.dump_json(explanation).decode()


def _bare(state: ConsultationState) -> ConsultationState:
    """Without what tells only of the way there, so that consultations in the same place share a job."""
    return ConsultationState(replace(state.facts, volunteered=(), outcome=None, depth=0), state.advice)
