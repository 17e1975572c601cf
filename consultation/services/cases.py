"""Saving, editing and removing the cases that test a model."""

import json
from collections.abc import Sequence
from typing import Any

from django.db.models import QuerySet

from acquisition.services.texts import required_text
from consultation.limits import MAX_CASE_NAME_LENGTH, MAX_SAVED_CASES
from consultation.models import SavedCase
from networks.diagnostic_model import Model
from networks.services.drafts import required_draft
from networks.services.evidence import Evidence, parse_finding, states_in
from workspace.errors import Conflict, InputError, TooLarge
from workspace.models import Project, Role, User
from workspace.services.access import one, project_for
from workspace.services.changes import changing


def cases_of(project: Project) -> QuerySet[SavedCase]:
    return SavedCase.objects.live().filter(project=project)


def save_case(
    actor: User,
    project: Project,
    name: str,
    answers: Evidence,
    causes: Sequence[str],
    *,
    case_id: int | None = None,
    seen: int | None = None,
) -> SavedCase:
    """`causes` are variables, or `variable=state`. `seen` is the revision of the case that is being edited."""
    project_for(actor, project.pk, Role.ENGINEER)
    _check(required_draft(project).model, answers, causes)
    name = required_text(name, "name", MAX_CASE_NAME_LENGTH)
    values: dict[str, Any] = {
        "name": name,
        "answers_data": json.dumps(dict(answers)),
        "causes": list(dict.fromkeys(causes)),
    }
    with changing(actor, project, Role.ENGINEER, f"Saved the case “{name}”") as batch:
        if case_id is None:
            if cases_of(project).count() >= MAX_SAVED_CASES:
                raise TooLarge(f"A project may have {MAX_SAVED_CASES:,} saved cases at most.")
            return batch.create(SavedCase(**values))
        case = one(cases_of(project), pk=case_id)
        if seen not in (None, case.revision):
            raise Conflict("Someone else has changed this case meanwhile. Open it again to see how.")
        return batch.update(case, **values)


def remove_case(actor: User, project: Project, case_id: int) -> None:
    with changing(actor, project, Role.ENGINEER) as batch:
        case = one(cases_of(project), pk=case_id)
        batch.summary = f"Removed the case “{case}”"
        batch.archive(case)


def _check(model: Model, answers: Evidence, causes: Sequence[str]) -> None:
    if not answers:
        raise InputError("Give at least one answer.", field="answers")
    for variable, state in states_in(model, answers).items():
        if variable not in model.gates.variables or state not in model.gates.variables[variable].states:
            raise InputError(f"The network has no “{variable}={state}”.", field="answers")
    for cause in causes:
        if cause not in model.gates.variables:
            parse_finding(model.gates, cause)
