"""Who last wrote each piece of the draft."""

from collections import defaultdict
from datetime import datetime
from typing import NamedTuple

from acquisition.knowledge.pooling import ROUGH, Opinion, counted
from acquisition.models import Action, Assessment, Cause, Fix, Link, Observation
from acquisition.models.queries import live
from workspace.models import Project, User


class Author(NamedTuple):
    name: str
    at: datetime


class Assessed(NamedTuple):
    """The people whose assessments count, and the latest of those assessments."""

    names: tuple[str, ...]
    at: datetime
    source: str
    reason: str


class Authors(NamedTuple):
    items: dict[str, Author]  # causes and observations
    actions: dict[str, Author]
    cells: dict[tuple[str, str, str], Author]  # by cause, column, and the item or action in it
    numbers: dict[str, Assessed]  # by slot


def authors_of(project: Project) -> Authors:
    written = project.changes.values_list("revision", "actor__name", "at")
    items = [row for model in (Cause, Observation) for row in live(model, project).values_list("key", "revision")]
    actions = list(live(Action, project).values_list("key", "revision"))
    cells = list(live(Link, project).values_list("cause", "role", "item", "revision"))
    fixes = live(Fix, project).values_list("cause", "action", "revision")
    cells += [(cause, "action", action, revision) for cause, action, revision in fixes]
    by_revision = {revision: Author(name, at) for revision, name, at in written}  # read last, so that none is missing
    return Authors(
        {key: by_revision[revision] for key, revision in items},
        {key: by_revision[revision] for key, revision in actions},
        {(cause, column, item): by_revision[revision] for cause, column, item, revision in cells},
        _assessed(project),
    )


def _assessed(project: Project) -> dict[str, Assessed]:
    by_slot = defaultdict(list)
    assessments = live(Assessment, project).order_by("pk")
    for row in assessments.values_list("slot", "person_id", "source", "values", "at", "reason", named=True):
        by_slot[row.slot].append(row)
    names = dict(User.objects.filter(memberships__project=project).values_list("pk", "name"))
    assessed = {}
    for slot, rows in by_slot.items():
        voices = [rows[at] for at in counted([Opinion(row.person_id, row.source, row.values) for row in rows])]
        if voices:
            last = voices[-1]
            people = tuple(names[row.person_id] for row in voices if row.source != ROUGH)  # nobody gave a rough figure
            assessed[slot] = Assessed(people, last.at, last.source, last.reason)
    return assessed
