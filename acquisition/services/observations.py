"""Describing what can be seen, measured or known."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.db.models import Q

from acquisition.knowledge.kept_answers import Regrading
from acquisition.knowledge.limits import MAX_STATES
from acquisition.models import Assessment, Link, Observation
from acquisition.models.queries import fetch, live
from acquisition.services.photo_conversion import redrawn
from acquisition.services.photos import keep_photo
from acquisition.services.table import find_or_create
from acquisition.services.texts import clean_name, cleaned
from workspace.errors import Conflict, InputError
from workspace.models import Project, Role, User
from workspace.services.changes import Batch, changing


def add_observation(actor: User, project: Project, name: str, *, new: bool = False) -> str:
    """Returns its id, or that of what already has this name."""
    with changing(actor, project, Role.EXPERT) as batch:
        key, name = find_or_create(batch, Observation, name, new=new)
        batch.summary = f"Added the observation “{name}”"
    return key


def edit_observation(
    actor: User,
    project: Project,
    key: str,
    *,
    seen: Mapping[str, Any] | None = None,
    reworded: Mapping[str, str] | None = None,
    **values: Any,
) -> Observation:
    """Of name, question, help, safety, and labels: those of its states, from normal to most abnormal.

    `reworded` says what became of each of the `unclear_answers`: its new label, or "" if it is gone.
    """
    values = cleaned(values, ("name", "question", "help", "safety", "labels"))
    with changing(actor, project, Role.EXPERT) as batch:
        observation = fetch(Observation, project, key)
        batch.summary = f"Changed “{observation.name}”"
        labels = values.pop("labels", observation.labels)
        if labels != observation.labels:
            if seen and seen.get("labels", observation.labels) != observation.labels:
                raise Conflict("Someone else changed this at the same time.", {"labels": observation.labels})
            values |= _with_labels(observation, labels, reworded or {})
        return batch.update(observation, seen=seen, **values)


def unclear_answers(observation: Observation, labels: Sequence[str]) -> list[str]:
    """The answers whose numbers could belong to any of several new labels, or to none."""
    unclear = Regrading(observation.labels, labels).unclear()
    key = observation.key
    by_state = Q(slot=f"base:{key}") | Q(slot__startswith=f"strength:{key}:")
    by_state |= Q(slot__startswith="strength:", slot__endswith=f":{key}")
    return unclear if unclear and live(Assessment, observation.project).filter(by_state).exists() else []


def _with_labels(observation: Observation, typed: Sequence[str], reworded: Mapping[str, str]) -> dict[str, list[str]]:
    labels = [clean_name(label, "labels") for label in typed]
    if not 2 <= len(labels) <= MAX_STATES:
        raise InputError(f"List between 2 and {MAX_STATES} answers, the normal one first.", field="labels")
    if len({label.casefold() for label in labels}) < len(labels):
        raise InputError("One answer is listed twice.", field="labels")
    regrading = Regrading(observation.labels, labels)
    unclear = unclear_answers(observation, labels)
    for label in unclear:
        if reworded.get(label) not in ("", *regrading.fresh()):
            advice = "Reword answers in one change, and add or remove answers in another."
            raise InputError(f"It is not clear which answer takes the numbers of “{label}”. {advice}", field="labels")
    successors = {label: reworded[label] for label in unclear if reworded[label]}
    if len(set(successors.values())) < len(successors):
        raise InputError("Two answers cannot become the same one. Say that one of them is gone.", field="labels")
    states = regrading.states(observation.states, successors)
    return {"states": states, "state_labels": [] if labels == states else labels}


def set_photo(actor: User, project: Project, key: str, data: bytes | None) -> None:
    jpeg = None if data is None else redrawn(data)
    with changing(actor, project, Role.EXPERT) as batch:
        observation = fetch(Observation, project, key)
        batch.summary = f"{'Changed' if jpeg else 'Removed'} the photo of “{observation.name}”"
        batch.update(observation, photo=keep_photo(project, jpeg) if jpeg else "")


def pair_observations(actor: User, project: Project, key: str, opposite: str) -> None:
    """Two directions of one reading, to be asked as one question. With no opposite, they are parted."""
    with changing(actor, project, Role.EXPERT) as batch:
        observation = fetch(Observation, project, key)
        if opposite == key:
            raise InputError("It cannot be its own opposite.", field="opposite")
        batch.summary = f"Changed the opposite of “{observation.name}”"
        unpair(batch, *filter(None, [key, opposite]))
        if opposite:
            batch.update(fetch(Observation, project, opposite), opposite=key)  # first, as it may not exist
            batch.update(fetch(Observation, project, key), opposite=opposite)


def unpair(batch: Batch, *keys: str) -> None:
    observations = live(Observation, batch.project)
    batch.update_all(observations.filter(key__in=keys) | observations.filter(opposite__in=keys), opposite="")


def delete_observation(actor: User, project: Project, key: str) -> None:
    with changing(actor, project, Role.EXPERT) as batch:
        observation = fetch(Observation, project, key)
        batch.summary = f"Deleted “{observation.name}”"
        unpair(batch, key)
        batch.archive(*live(Link, project).filter(item=key), observation)
