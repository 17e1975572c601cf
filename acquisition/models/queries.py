"""Look-ups that services and pages share."""

from collections.abc import Collection, Iterable, Iterator
from typing import Any, NamedTuple, TypeVar

from django.db.models import QuerySet

from acquisition.knowledge.hierarchy import Hierarchy
from acquisition.models.knowledge import Cause, Named, Observation
from workspace.errors import NotFound
from workspace.limits import ROWS_A_QUERY
from workspace.models import Project, Record

R = TypeVar("R", bound=Record)
N = TypeVar("N", bound=Named)


class Branch(NamedTuple):
    id: str
    name: str
    parent: str | None
    mark: str


def live(model: type[R], project: Project) -> QuerySet[R]:
    return model.objects.filter(project=project, archived=False)


def fetch(model: type[N], project: Project, key: str) -> N:
    if record := next(iter(live(model, project).filter(key=key)), None):
        return record
    raise missing(project, key, model)


def missing(project: Project, key: str, *models: type[Named]) -> NotFound:
    """The error for an entry that is none of these kinds, or no longer. It says what became of the entry."""
    for model in models:
        gone = model.objects.filter(project=project, key=key, archived=True).first()
        change = project.changes.filter(revision=gone.revision).first() if gone else None
        if gone and change:
            what_happened = f"“{gone.name}” is no longer in the project. {change.actor}: {change.summary}."
            return NotFound(f"{what_happened} That can be undone in History.")
    kinds = " or ".join(str(model._meta.verbose_name) for model in models)
    return NotFound(f"There is no such {kinds}.")


def among(rows: QuerySet[Any, Any], field: str, keys: Iterable[str | int]) -> Iterator[Any]:
    """The rows whose field is one of any number of keys; a database takes only so many in one query."""
    wanted = list(dict.fromkeys(keys))
    for start in range(0, len(wanted), 20 * ROWS_A_QUERY):
        yield from rows.filter(**{f"{field}__in": wanted[start : start + 20 * ROWS_A_QUERY]})


def item_names(project: Project, keys: Collection[str]) -> dict[str, str]:
    """Of the live causes and observations with these keys."""
    return {
        key: name
        for model in (Cause, Observation)
        for key, name in among(live(model, project).values_list("key", "name"), "key", keys)
    }


def branches_of(project: Project) -> list[Branch]:
    rows = live(Cause, project).order_by("position", "pk").values_list("key", "name", "parent", "mark")
    return [Branch(key, name, parent or None, mark) for key, name, parent, mark in rows]


def hierarchy_of(project: Project) -> Hierarchy:
    return Hierarchy(branches_of(project))


def names_of(model: type[Named], project: Project) -> dict[str, str]:
    return dict(live(model, project).values_list("key", "name"))


def has_knowledge(project: Project) -> bool:
    return live(Cause, project).exists()
