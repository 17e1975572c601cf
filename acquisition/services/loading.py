"""Storing a whole piece of knowledge in a project, as one change."""

from collections.abc import Mapping, Sequence
from math import isclose
from typing import Any

from django.db import transaction

from acquisition.knowledge import pooling
from acquisition.knowledge.bulk import collector_paused
from acquisition.knowledge.merging import given_numbers, merged_structure, slots_of, under_root
from acquisition.knowledge.rules import validate
from acquisition.knowledge.schema import Entry, Knowledge
from acquisition.models import Action, Assessment, Cause, Fix, Link, Observation
from acquisition.services.reading import (
    ACTION_FIELDS,
    CAUSE_FIELDS,
    OBSERVATION_FIELDS,
    Opinions,
    knowledge_and_opinions,
)
from workspace.changes import Batch, changing
from workspace.errors import Conflict
from workspace.models import Change, Project, Record, Role, User
from workspace.projects import create_project

Rows = Mapping[tuple[str, ...], dict[str, Any]]


@transaction.atomic
def create_from_knowledge(actor: User, knowledge: Knowledge, summary: str = "Loaded the knowledge") -> Project:
    root = next((cause.name for cause in knowledge.causes if cause.parent is None), "")
    project = create_project(actor, knowledge.name or root, knowledge.purpose)
    load_knowledge(actor, project, knowledge, summary, replace=True)
    return project


@collector_paused()
def load_knowledge(
    actor: User, project: Project, knowledge: Knowledge, summary: str, *, replace: bool = False, seen: int | None = None
) -> Change | None:
    """`seen` is the revision that the knowledge was worked out from, if it was."""
    with changing(actor, project, Role.EXPERT, summary) as batch:
        if seen is not None and seen != batch.project.revision:
            raise Conflict("Someone has changed the project in the meantime. Look at it again first.")
        store_knowledge(batch, actor, knowledge, replace=replace)
    return batch.change


@collector_paused()
def store_knowledge(batch: Batch, actor: User, knowledge: Knowledge, *, replace: bool = False) -> None:
    """Merging deletes and empties nothing. Replacing leaves the draft equal to the knowledge."""
    validate(knowledge)
    present, opinions = knowledge_and_opinions(batch.project)
    structure = knowledge
    if present.causes and not replace:
        knowledge = under_root(knowledge, present)
        validate(structure := merged_structure(present, knowledge))
    if purpose := structure.purpose:
        batch.update(batch.project, purpose=purpose)
    _store_structure(batch, structure)
    _store_numbers(batch, actor, knowledge, structure, opinions, replace)


def _store_structure(batch: Batch, knowledge: Knowledge) -> None:
    causes: Rows = {(cause.id,): _columns(cause, CAUSE_FIELDS) for cause in knowledge.causes}
    _place(batch, causes)
    _match(batch, Cause, ["key"], causes)
    _match(batch, Observation, ["key"], {(e.id,): _columns(e, OBSERVATION_FIELDS) for e in knowledge.observations})
    _match(batch, Action, ["key"], {(action.id,): _columns(action, ACTION_FIELDS) for action in knowledge.actions})
    _match(batch, Link, ["cause", "item", "role"], {(link.cause, link.item, link.role): {} for link in knowledge.links})
    _match(batch, Fix, ["action", "cause"], {(a.id, fix.cause): {} for a in knowledge.actions for fix in a.fixes})


def _columns(entry: Entry, fields: Sequence[str]) -> dict[str, Any]:
    values = {name: getattr(entry, name) for name in fields}
    return {name: list(v) if isinstance(v, tuple) else "" if v is None else v for name, v in values.items()}


def _place(batch: Batch, causes: Rows) -> None:
    """A cause keeps its position while that is in order, so that adding one does not rewrite all the others."""
    stored = dict(Cause.objects.filter(project=batch.project, archived=False).values_list("key", "position"))
    latest: dict[str, float] = {}
    for number, ((key,), values) in enumerate(causes.items()):
        before = latest.get(values["parent"], -float("inf"))
        position = stored.get(key, number)
        latest[values["parent"]] = values["position"] = position if position > before else before + 1


def _match(batch: Batch, model: type[Record], identity: Sequence[str], wanted: Rows) -> None:
    """Leave exactly the wanted records live."""
    stored = {
        tuple(getattr(record, name) for name in identity): record
        for record in model.objects.filter(project=batch.project)
    }
    batch.archive(*(record for key, record in stored.items() if key not in wanted))
    batch.update_all([record for key, record in stored.items() if key in wanted], archived=False)
    for key in wanted.keys() & stored.keys():
        batch.update(stored[key], **wanted[key])
    batch.create_all(
        model(**dict(zip(identity, key, strict=True)), **values) for key, values in wanted.items() if key not in stored
    )


def _store_numbers(
    batch: Batch, actor: User, knowledge: Knowledge, structure: Knowledge, opinions: Opinions, replace: bool
) -> None:
    """Only numbers that differ are stored, so a file that comes back unchanged silences nobody's answer."""
    states = {observation.id: observation.states for observation in structure.observations}
    own_states = {observation.id: observation.states for observation in knowledge.observations}
    numbers, guessed = given_numbers(knowledge), set(knowledge.guessed)
    if replace:  # what is deleted keeps its numbers, so that it comes back whole when the deletion is undone
        numbers = dict.fromkeys(slots_of(knowledge), ()) | numbers
    new = []
    for slot, values in numbers.items():
        rough = str(slot) in guessed
        if present := pooling.pool(opinions.get(str(slot), ()), pooling.shape_of(slot, states)):
            if _same(values, present.values) and (rough == present.rough or not replace):
                continue
            if (present.settled and not batch.project.for_engineer) or (rough and not present.rough and not replace):
                continue
        elif not values:
            continue
        by_state = dict(zip(pooling.shape_of(slot, own_states).states, values, strict=False))
        source = pooling.ROUGH if rough else pooling.FILE
        new.append(Assessment(slot=str(slot), person=actor, source=source, values=by_state))
    batch.create_all(new)


def _same(first: Sequence[float], second: Sequence[float]) -> bool:
    return len(first) == len(second) and all(map(isclose, first, second))
