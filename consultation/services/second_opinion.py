"""pgmpy's second opinion on a version, as a background job."""

from dataclasses import asdict
from typing import Any

import numpy as np

from consultation.control.questions import default_observables
from consultation.control.results import Monitor
from consultation.limits import MAX_SECOND_OPINION_CASES
from consultation.services.cases import cases_of
from networks.diagnostic_model import Model
from networks.services.drafts import DraftModel, make_version
from networks.services.evidence import fitting_answers, states_in
from networks.services.versions import model_with_digest
from workspace.models import Job, Project, Role, User
from workspace.services import jobs
from workspace.services.access import project_for
from workspace.services.jobs import latest_job

TASK = "second_opinion"
SECONDS = 15
ANSWERS_A_CASE = 6


def opinion_job(project: Project, draft: DraftModel) -> Job | None:
    return latest_job(project, TASK, _arguments(project, draft))


def start_opinion(actor: User, project: Project, draft: DraftModel) -> Job:
    project_for(actor, project.pk, Role.ENGINEER)
    make_version(actor, project, draft)
    return jobs.submit(project, TASK, _arguments(project, draft), requester=str(actor.pk))


def _arguments(project: Project, draft: DraftModel) -> dict[str, Any]:
    return {"project_id": project.pk, "digest": draft.digest}


def ask_pgmpy(monitor: Monitor, project_id: int, digest: str) -> dict[str, Any]:
    """With no answers, with those of the first saved cases, and with some drawn from the model."""
    from networks.formats.second_opinion import second_opinion  # it leads to pgmpy, which web processes do without

    model = model_with_digest(digest)
    saved = [
        states_in(model, fitting_answers(model, case.answers))
        for case in cases_of(Project(pk=project_id))[:MAX_SECOND_OPINION_CASES]
    ]
    opinion = second_opinion(model.engine, [{}, *saved, *_drawn(model)], seconds=SECONDS, monitor=monitor)
    return asdict(opinion) | {"agrees": opinion.agrees, "worst_label": model.labels.get(opinion.worst_variable or "")}


def _drawn(model: Model) -> list[dict[str, str]]:
    rng = np.random.default_rng(0)
    questions = default_observables(model.network)
    samples = model.engine.sample({}, MAX_SECOND_OPINION_CASES, rng, questions)
    cases = map(samples.case, range(MAX_SECOND_OPINION_CASES))
    return [
        {questions[at]: case[questions[at]] for at in rng.permutation(len(questions))[:ANSWERS_A_CASE]}
        for case in cases
    ]
