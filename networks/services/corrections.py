"""Making, editing and removing corrections. One is accepted only if it applies today."""

import json
from collections.abc import Mapping
from typing import Any

from networks.diagnostic_model import Model
from networks.models import StoredCorrection
from networks.services.drafts import Draft, draft_of, required_draft
from networks.translation.corrections import Correction, parse_correction
from workspace.access import one, project_for
from workspace.changes import changing
from workspace.errors import Conflict, InputError, NotFound
from workspace.models import Project, Role, User


def add_correction(actor: User, project: Project, given: Mapping[str, Any]) -> StoredCorrection:
    project_for(actor, project.pk, Role.ENGINEER)
    draft, correction = required_draft(project), parse_correction(given)
    words = _checked(draft, len(draft.corrections), correction)
    with changing(actor, project, Role.ENGINEER, f"Corrected the network: {words}") as batch:
        return batch.create(StoredCorrection(data=correction_text(correction), author=actor))


def edit_correction(
    actor: User, project: Project, correction_id: int, given: Mapping[str, Any], *, seen: int | None = None
) -> StoredCorrection:
    """It keeps its place in the order. `seen` is the revision of the correction that the actor was looking at."""
    project_for(actor, project.pk, Role.ENGINEER)
    draft, correction = required_draft(project), parse_correction(given)
    words = _checked(draft, position_of(draft, correction_id), correction)
    with changing(actor, project, Role.ENGINEER, f"Edited a correction: {words}") as batch:
        stored = _fetch(project, correction_id)
        if seen not in (None, stored.revision):
            raise Conflict(f"{stored.author} has changed this correction meanwhile. Open it again to see how.")
        return batch.update(stored, data=correction_text(correction), author_id=actor.pk)


def remove_correction(actor: User, project: Project, correction_id: int) -> None:
    project_for(actor, project.pk, Role.ENGINEER)
    labels = draft.model.labels if (draft := draft_of(project)) else {}
    with changing(actor, project, Role.ENGINEER) as batch:
        stored = _fetch(project, correction_id)
        batch.summary = f"Removed a correction: {parse_correction(stored.content).describe(labels)}"
        batch.archive(stored)


def position_of(draft: Draft, correction_id: int) -> int:
    for position, stored in enumerate(draft.corrections):
        if stored.pk == correction_id:
            return position
    raise NotFound("There is no such correction. Someone may have removed it.")


def model_before(draft: Draft, position: int) -> Model:
    """What the correction at this position is applied to. Regroupings come first wherever they stand."""
    if position == len(draft.corrections):
        return draft.model
    earlier, later = draft.source.corrections[:position], draft.source.corrections[position + 1 :]
    return draft.source.model_with([*earlier, *(each for each in later if each["kind"] == "regroup_actions")])


def correction_text(correction: Correction) -> str:
    return json.dumps(correction.model_dump(mode="json"))


def _checked(draft: Draft, position: int, correction: Correction) -> str:
    """The correction in words, if it applies at this position."""
    corrections = list(draft.source.corrections)
    corrections[position : position + 1] = [correction.model_dump(mode="json")]
    model = draft.source.model_with(corrections)
    if problem := model.corrections[position].problem:
        raise InputError(problem)
    return correction.describe(draft.model.labels | model.labels)


def _fetch(project: Project, correction_id: int) -> StoredCorrection:
    return one(StoredCorrection.objects.live().filter(project=project), pk=correction_id)
