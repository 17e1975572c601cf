"""Filling in the table. A cell is a set, so two people who add to it at once both succeed."""

from collections.abc import Collection, Mapping
from typing import Any

from acquisition.knowledge.schema import NO, YES, ObservationData
from acquisition.knowledge.similar_names import alike, plain
from acquisition.knowledge.worded_states import StateWordings, with_state
from acquisition.limits import MAX_SIMILAR_NAMES
from acquisition.models import Action, Cause, Column, Fix, Link, Named, Observation
from acquisition.models.queries import among, fetch, item_names, live, missing, names_of
from acquisition.services.keys import Keys
from acquisition.services.texts import clean_name, cleaned
from workspace.errors import Conflict, InputError
from workspace.models import Project, Role, User
from workspace.services.access import one
from workspace.services.changes import Batch, changing

LISTING = {"background": "background", "symptom": "a symptom", "test": "a test", "action": "an action"}
_WORDING_FIELDS = ("key", "name", "states", "state_labels", "context")


class NearDuplicate(Conflict):
    """`alike` holds the names, by id, of what the new name may have been meant to be."""

    def __init__(self, name: str, alike: Mapping[str, str]) -> None:
        super().__init__(f"“{name}” looks like “{next(iter(alike.values()))}”, which is already in the project.")
        self.alike = dict(alike)


def add_by_name(
    actor: User, project: Project, causes: Collection[str], column: str, name: str, *, new: bool = False, **action: Any
) -> str:
    """List something for these causes, and return its id. The name may include a state: "Superheat low".

    `action` has the kind and workaround of a new action.
    """
    _check_column(column)
    with changing(actor, project, Role.EXPERT) as batch:
        shows = None
        if column == Column.ACTION:
            key, name = find_or_create(batch, Action, name, new=new, but=causes, **action)
        else:
            key, name, shows = _item_called(batch, name, new=new, but=causes)
        _list(batch, causes, column, key, name, shows)
    return key


def observations_with_states(project: Project) -> list[ObservationData]:
    """Those that are more than a plain yes or no, with only their names and states, and whether they are context."""
    rows = live(Observation, project).exclude(states=[NO, YES], state_labels=[], context=False)
    return [ObservationData(id=row.pop("key"), **row) for row in rows.values(*_WORDING_FIELDS)]


def _item_called(batch: Batch, name: str, *, new: bool, but: Collection[str]) -> tuple[str, str, str | None]:
    """The id, the name and the state that is meant, if any. An entry named by the whole text comes first."""
    project = batch.project
    worded = {each.id: each for each in observations_with_states(project)}
    meant = None if new else StateWordings(worded.values()).find(clean_name(name))
    if not meant or plain(name) in map(plain, (names_of(Observation, project) | names_of(Cause, project)).values()):
        return *find_or_create(batch, Observation, name, new=new, but=but), None
    key, state = meant
    observation = worded[key]
    if state == observation.states[0] and not observation.context:
        raise InputError(f"That is the normal answer to “{observation.name}”. List what is abnormal.", field="name")
    return key, observation.name, state


def add_by_key(
    actor: User, project: Project, causes: Collection[str], column: str, key: str, shows: str | None = None
) -> None:
    """`shows` is the one state of the item that is meant, or "" for any abnormal one. None leaves it as it is."""
    _check_column(column)
    with changing(actor, project, Role.EXPERT) as batch:
        _list(batch, causes, column, key, _name_in(project, column, key), shows)


def set_shows(actor: User, project: Project, cause: str, column: str, item: str, shows: str) -> None:
    """Say which state a listed item has, or with "" that it may have any abnormal one."""
    with changing(actor, project, Role.EXPERT) as batch:
        link = one(live(Link, project), cause=cause, item=item, role=column)
        batch.summary = f"Changed the answer of {link.title()}"
        join_links(batch, [cause], item, column, shows)


def add_led_to(actor: User, project: Project, symptom: str, name: str, *, new: bool = False) -> str:
    """Say that a symptom leads to the one with this name, and return the id of that."""
    with changing(actor, project, Role.EXPERT) as batch:
        key, name, shows = _item_called(batch, name, new=new, but=names_of(Cause, project))
        _list(batch, [symptom], Column.SYMPTOM, key, name, shows)
    return key


def remove_entry(actor: User, project: Project, cause: str, column: str, key: str) -> None:
    """The observation or action itself stays, since it may have a question, a photo and numbers."""
    _check_column(column)
    with changing(actor, project, Role.EXPERT) as batch:
        name = _name_in(project, column, key)
        row = _row_names(project, [cause], column)[0]
        batch.summary = f"Removed “{name}” as {LISTING[column]} of “{row}”"
        if column == Column.ACTION:
            batch.archive(*live(Fix, project).filter(cause=cause, action=key))
        else:
            batch.archive(*live(Link, project).filter(cause=cause, item=key, role=column))


def find_or_create(
    batch: Batch, model: type[Named], name: str, *, new: bool = False, but: Collection[str] = (), **fields: Any
) -> tuple[str, str]:
    """The id and name of what is called so. Unless it is known to be `new`, a close name raises NearDuplicate."""
    name = clean_name(name)
    project = batch.project
    fields = cleaned(fields, model.declaration)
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


def join_fixes(batch: Batch, causes: Collection[str], action: str) -> None:
    """Make sure of a live fix of each cause. An earlier one comes back, with its number."""
    earlier = list(among(Fix.objects.filter(project=batch.project, action=action), "cause", causes))
    batch.update_all(earlier, archived=False)
    had = {fix.cause for fix in earlier}
    batch.create_all(Fix(cause=cause, action=action) for cause in dict.fromkeys(causes) if cause not in had)


def join_links(batch: Batch, causes: Collection[str], item: str, role: str, shows: str | None = None) -> None:
    """Make sure of a live link from each cause. An earlier one comes back, with its numbers.

    A symptom and a test with the same ends are one influence, so they show the same state.
    """
    roles = ["background"] if role == "background" else ["symptom", "test"]
    stored = list(among(Link.objects.filter(project=batch.project, item=item, role__in=roles), "cause", causes))
    shown = {link.cause: link.shows for link in stored if not link.archived}
    if shows is not None:
        shown = dict.fromkeys(causes, shows)
    for link in stored:
        if link.role == role or not link.archived:
            batch.update(link, archived=False, shows=shown.get(link.cause, ""))
    had = {link.cause for link in stored if link.role == role}
    new = [cause for cause in dict.fromkeys(causes) if cause not in had]
    batch.create_all(Link(cause=cause, item=item, role=role, shows=shown.get(cause, "")) for cause in new)


def _check_column(column: str) -> None:
    if column not in LISTING:
        raise InputError("The table has no such column.", field="column")


def _name_in(project: Project, column: str, key: str) -> str:
    if column == Column.ACTION:
        return fetch(Action, project, key).name
    names = item_names(project, [key])
    if not names:
        raise missing(project, key, Observation, Cause)
    return names[key]


def _row_names(project: Project, keys: Collection[str], column: str) -> list[str]:
    """A row is a cause's, but a symptom can have symptoms too."""
    models: list[type[Named]] = [Cause, Observation] if column == Column.SYMPTOM else [Cause]
    names: dict[str, str] = {}
    for model in models:
        names.update(among(live(model, project).values_list("key", "name"), "key", set(keys) - names.keys()))
    if not names or len(names) < len(set(keys)):
        raise missing(project, min(set(keys) - names.keys(), default=""), Cause)
    return list(names.values())


def _list(batch: Batch, causes: Collection[str], column: str, key: str, name: str, shows: str | None = None) -> None:
    rows = _row_names(batch.project, causes, column)
    where = f"“{rows[0]}”" if len(rows) == 1 else f"{len(rows)} causes"
    observation = live(Observation, batch.project).filter(key=key).first() if shows else None
    if observation and shows and column != Column.ACTION:
        name = with_state(name, observation.labels_by_state.get(shows, ""))
    batch.summary = f"Added “{name}” as {LISTING[column]} of {where}"
    if column == Column.ACTION:
        join_fixes(batch, causes, key)
    else:
        join_links(batch, causes, key, column, shows)
