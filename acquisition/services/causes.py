"""Building and rearranging the hierarchy.

A place is a heading and the cause to come after: "" for the start, None (or one that is no longer there) for the end.
"""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from django.db import transaction

from acquisition.knowledge.guesses import SOMETHING_ELSE
from acquisition.knowledge.outline_text import Line, parse_outline
from acquisition.knowledge.pooling import ROUGH
from acquisition.knowledge.similar_names import plain
from acquisition.knowledge.slots import Slot
from acquisition.limits import MAX_LINES
from acquisition.models import Cause, Fix, Link
from acquisition.models.queries import among, fetch, hierarchy_of, live
from acquisition.services.keys import Keys
from acquisition.services.numbers import assess
from acquisition.services.texts import clean_name, clean_text, cleaned
from workspace.errors import Conflict, InputError, TooLarge
from workspace.models import Project, Role, User
from workspace.services.changes import Batch, changing
from workspace.services.projects import create_project, members_of

SMALLEST_STEP = 1e-6
EDITS = {"name": "Renamed", "mark": "Marked", "remarks": "Changed the remarks on"}


@transaction.atomic
def start_project(actor: User, problem: str, purpose: str = "") -> Project:
    project = create_project(actor, clean_name(problem, "problem"), clean_text(purpose, "purpose"))
    state_problem(actor, project, problem)
    return project


def state_problem(actor: User, project: Project, problem: str) -> Cause:
    name = clean_name(problem, "problem")
    with changing(actor, project, Role.EXPERT, f"Stated the overall problem, “{name}”") as batch:
        if live(Cause, project).exists():
            raise Conflict("The overall problem has already been stated.")
        root = batch.create(Cause(key=Keys(project, Cause).one(name), name=name))
        assess(batch, actor, Slot("base", root.key), [SOMETHING_ELSE], ROUGH)
    return root


def add_cause(actor: User, project: Project, heading: str, name: str, after: str | None = None) -> Cause:
    with changing(actor, project, Role.EXPERT) as batch:
        return insert_causes(batch, heading, [Line(0, name)], after)[0]


def paste_outline(actor: User, project: Project, heading: str, text: str, after: str | None = None) -> list[Cause]:
    """A list that is headed by the heading's own name goes under it, without a second copy of that."""
    too_many = TooLarge(f"Paste {MAX_LINES:,} lines at most at once, or import them as a file.", field="text")
    if text.count("\n") > 2 * MAX_LINES:  # before the work of parsing; every other line may be empty
        raise too_many
    lines = parse_outline(text)
    if len(lines) > MAX_LINES:
        raise too_many
    with changing(actor, project, Role.EXPERT) as batch:
        own_name = plain(fetch(Cause, project, heading).name)
        if len(lines) > 1 and plain(lines[0].name) == own_name and all(line.depth for line in lines[1:]):
            lines = [line._replace(depth=line.depth - 1) for line in lines[1:]]
        if not lines:
            raise InputError("Write one cause on each line.", field="text")
        return insert_causes(batch, heading, lines, after)


def insert_causes(batch: Batch, heading: str, lines: Sequence[Line], after: str | None = None) -> list[Cause]:
    parent = fetch(Cause, batch.project, heading)
    names = [clean_name(line.name) for line in lines]
    keys = Keys(batch.project, Cause).many(names)
    positions = iter(make_room(batch, heading, after, sum(line.depth == 0 for line in lines)))
    path = [heading]
    causes = []
    for number, (line, name, key) in enumerate(zip(lines, names, keys, strict=True)):
        position = number if line.depth else next(positions)
        causes.append(Cause(key=key, name=name, parent=path[line.depth], mark=line.mark or "", position=position))
        path[line.depth + 1 :] = [key]
    what = f"“{names[0]}”" if len(names) == 1 else f"{len(names):,} causes"
    batch.summary = f"Added {what} under “{parent.name}”"
    return batch.create_all(causes)


def make_room(batch: Batch, heading: str, after: str | None, count: int, moving: str = "") -> list[float]:
    """Positions for so many causes at a place."""
    siblings = list(live(Cause, batch.project).filter(parent=heading).exclude(key=moving).order_by("position", "pk"))
    keys = ["", *(sibling.key for sibling in siblings)]
    at = keys.index(after) if after in keys else len(siblings)
    high = siblings[at].position if at < len(siblings) else None
    low = siblings[at - 1].position if at else (high or 0) - count - 1
    step = 1 if high is None else (high - low) / (count + 1)
    if step < SMALLEST_STEP:
        step = 1
        for number, sibling in enumerate(siblings[at:], count + 1):
            batch.update(sibling, position=low + number)
    return [low + step * number for number in range(1, count + 1)]


def edit_cause(
    actor: User, project: Project, key: str, *, seen: Mapping[str, Any] | None = None, **values: Any
) -> Cause:
    values = cleaned(values, Cause.declaration)
    with changing(actor, project, Role.EXPERT) as batch:
        cause = fetch(Cause, project, key)
        batch.summary = f"{EDITS.get(','.join(values), 'Changed')} “{cause.name}”"
        if list(values) == ["name"]:
            batch.summary += f" to “{values['name']}”"
        return batch.update(cause, seen=seen, **values)


def mark_causes(actor: User, project: Project, keys: Collection[str], mark: Cause.Mark) -> None:
    with changing(actor, project, Role.EXPERT, f"Marked {len(keys)} causes “{mark.label}”") as batch:
        batch.update_all(list(among(live(Cause, project), "key", keys)), mark=mark.value)


def move_cause(actor: User, project: Project, key: str, heading: str, after: str | None = None) -> None:
    with changing(actor, project, Role.EXPERT) as batch:
        cause = fetch(Cause, project, key)
        parent = fetch(Cause, project, heading)
        if heading == key or hierarchy_of(project).is_under(heading, key):
            raise Conflict(f"“{cause.name}” cannot go under “{parent.name}”, which is part of it.")
        batch.summary = f"Moved “{cause.name}” {'within' if heading == cause.parent else 'under'} “{parent.name}”"
        batch.update(cause, parent=heading, position=make_room(batch, heading, after, 1, moving=key)[0])


def delete_cause(actor: User, project: Project, key: str) -> None:
    """With all that is under it, and their entries in the table."""
    with changing(actor, project, Role.EXPERT) as batch:
        cause = fetch(Cause, project, key)
        if not cause.parent:
            raise InputError("The overall problem cannot be deleted. You can rename it.")
        keys = hierarchy_of(project).subtree(key)
        below = f" and {len(keys) - 1:,} more under it" if len(keys) > 1 else ""
        batch.summary = f"Deleted “{cause.name}”{below}"
        links = {*among(live(Link, project), "cause", keys), *among(live(Link, project), "item", keys)}
        batch.archive(*links, *among(live(Fix, project), "cause", keys), *among(live(Cause, project), "key", keys))


def assign_branch(actor: User, project: Project, key: str, user_id: int | None) -> None:
    with changing(actor, project, Role.EXPERT) as batch:
        cause = fetch(Cause, project, key)
        member = members_of(project, Role.EXPERT).filter(user=user_id).first() if user_id else None
        if user_id and not member:
            raise InputError("Choose one of the project's experts.", field="assignee")
        batch.summary = f"Assigned “{cause.name}” to {member.user if member else 'nobody'}"
        batch.update(cause, assignee_id=user_id)
