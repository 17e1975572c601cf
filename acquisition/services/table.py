"""Filling in the table. A cell is a set, so two people who add to it at once both succeed."""

from collections.abc import Collection, Mapping
from typing import Any, TypeVar

from acquisition.knowledge.similar_names import alike, plain
from acquisition.limits import MAX_SIMILAR_NAMES
from acquisition.models import Action, Cause, Column, Fix, Link, Named, Observation
from acquisition.models.queries import among, fetch, item_names, live, missing, names_of
from acquisition.services.keys import Keys
from acquisition.services.texts import clean_name
from workspace.errors import Conflict, InputError
from workspace.models import Project, Role, User
from workspace.services.changes import Batch, changing

J = TypeVar("J", Link, Fix)
LISTING = {"background": "background", "symptom": "a symptom", "test": "a test", "action": "an action"}


class NearDuplicate(Conflict):
    """`alike` holds the names, by id, of what the new name may have been meant to be."""

    def __init__(self, name: str, alike: Mapping[str, str]) -> None:
        super().__init__(f"“{name}” looks like “{next(iter(alike.values()))}”, which is already in the project.")
        self.alike = dict(alike)


def add_by_name(
    actor: User, project: Project, causes: Collection[str], column: str, name: str, *, new: bool = False, **action: Any
) -> str:
    """List something for these causes, and return its id. `action` has the kind and workaround of a new action."""
    _check_column(column)
    with changing(actor, project, Role.EXPERT) as batch:
        model = Action if column == Column.ACTION else Observation
        key, name = find_or_create(batch, model, name, new=new, but=causes, **(action if model is Action else {}))
        _list(batch, causes, column, key, name)
    return key


def add_by_key(actor: User, project: Project, causes: Collection[str], column: str, key: str) -> None:
    _check_column(column)
    with changing(actor, project, Role.EXPERT) as batch:
        _list(batch, causes, column, key, _name_in(project, column, key))


def remove_entry(actor: User, project: Project, cause: str, column: str, key: str) -> None:
    """The observation or action itself stays, since it may have a question, a photo and numbers."""
    _check_column(column)
    with changing(actor, project, Role.EXPERT) as batch:
        name, row = _name_in(project, column, key), fetch(Cause, project, cause)
        batch.summary = f"Removed “{name}” as {LISTING[column]} of “{row.name}”"
        if column == Column.ACTION:
            batch.archive(*live(Fix, project).filter(cause=cause, action=key))
        else:
            batch.archive(*live(Link, project).filter(cause=cause, item=key, role=column))


def find_or_create(
    batch: Batch, model: type[Named], name: str, *, new: bool = False, but: Collection[str] = (), **fields: Any
) -> tuple[str, str]:
    """The id and name of what is called so. Unless it is known to be `new`, a close name raises NearDuplicate."""
    name, project = clean_name(name), batch.project
    if fields.get("kind", Action.Kind.REPAIR) not in Action.Kind.values:
        raise InputError("An action is a repair or a recovery.", field="kind")
    own = names_of(model, project)
    causes = names_of(Cause, project) if model is Observation else {}
    names = {key: known for key, known in (own | causes).items() if key not in but}
    close = sorted(alike(name, names), key=lambda key: key not in own)
    same = [key for key in close if plain(names[key]) == plain(name)]
    if same and (same[0] in own or (len(same) == 1 and not new)):
        return same[0], names[same[0]]
    if close and not new:
        raise NearDuplicate(name, {key: names[key] for key in close[:MAX_SIMILAR_NAMES]})
    return batch.create(model(key=Keys(project, model).one(name), name=name, **fields)).key, name


def join(batch: Batch, model: type[J], causes: Collection[str], **other_end: str) -> None:
    """Make sure of a live link or fix from each cause. An earlier one comes back, with its numbers."""
    earlier = list(among(model.objects.filter(project=batch.project, **other_end), "cause", causes))
    batch.update_all(earlier, archived=False)
    had = {record.cause for record in earlier}
    batch.create_all(model(cause=cause, **other_end) for cause in dict.fromkeys(causes) if cause not in had)


def _check_column(column: str) -> None:
    if column not in LISTING:
        raise InputError("The table has no such column.", field="column")


def _name_in(project: Project, column: str, key: str) -> str:
    if column == Column.ACTION:
        return fetch(Action, project, key).name
    if names := item_names(project, [key]):
        return names[key]
    raise missing(project, key, Observation, Cause)


def _list(batch: Batch, causes: Collection[str], column: str, key: str, name: str) -> None:
    rows = list(among(live(Cause, batch.project).values_list("name", flat=True), "key", causes))
    if not rows or len(rows) < len(set(causes)):
        raise missing(batch.project, min(set(causes) - names_of(Cause, batch.project).keys(), default=""), Cause)
    where = f"“{rows[0]}”" if len(rows) == 1 else f"{len(rows)} causes"
    batch.summary = f"Added “{name}” as {LISTING[column]} of {where}"
    if column == Column.ACTION:
        join(batch, Fix, causes, action=key)
    else:
        join(batch, Link, causes, item=key, role=column)
