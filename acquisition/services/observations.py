"""Describing what can be seen, measured or known."""

from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher
from typing import Any

from acquisition.knowledge.identifiers import make_id
from acquisition.knowledge.limits import MAX_STATES
from acquisition.models import Link, Observation
from acquisition.models.queries import fetch, live
from acquisition.services.cells import find_or_create
from acquisition.services.photos import keep_photo, redrawn
from acquisition.services.texts import clean_name, cleaned
from workspace.changes import Batch, changing
from workspace.errors import Conflict, InputError
from workspace.models import Project, Role, User


def add_observation(actor: User, project: Project, name: str, *, new: bool = False) -> str:
    """Returns its id, or that of what already has this name."""
    with changing(actor, project, Role.EXPERT) as batch:
        key, name = find_or_create(batch, Observation, name, new=new)
        batch.summary = f"Added the observation “{name}”"
    return key


def edit_observation(
    actor: User, project: Project, key: str, *, seen: Mapping[str, Any] | None = None, **values: Any
) -> Observation:
    """Of name, question, help, safety, and labels: those of its states, from normal to most abnormal."""
    values = cleaned(values, ("name", "question", "help", "safety", "labels"))
    with changing(actor, project, Role.EXPERT) as batch:
        observation = fetch(Observation, project, key)
        batch.summary = f"Changed “{observation.name}”"
        if (labels := values.pop("labels", observation.labels)) != observation.labels:
            if seen and seen.get("labels", observation.labels) != observation.labels:
                raise Conflict("Someone else changed this at the same time.", {"labels": observation.labels})
            values |= _with_labels(observation, labels)
        return batch.update(observation, seen=seen, **values)


def _with_labels(observation: Observation, typed: Sequence[str]) -> dict[str, list[str]]:
    """A state that is kept, moved or only reworded keeps its id, and so its numbers."""
    labels = [clean_name(label, "labels") for label in typed]
    old, new = ([label.casefold() for label in side] for side in (observation.labels, labels))
    if not 2 <= len(labels) <= MAX_STATES:
        raise InputError(f"List between 2 and {MAX_STATES} answers, the normal one first.", field="labels")
    if len(set(new)) < len(new):
        raise InputError("One answer is listed twice.", field="labels")
    ids = dict(zip(old, observation.states, strict=True))
    for _, start, end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
        if end - start == new_end - new_start:
            pairs = zip(old[start:end], new[new_start:new_end], strict=True)
            ids |= {label: ids[was] for was, label in pairs if was not in new and label not in old}
    for label in new:
        ids.setdefault(label, make_id(label, set(ids.values())))
    states = [ids[label] for label in new]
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
