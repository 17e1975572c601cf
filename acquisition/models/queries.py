"""Look-ups that services and pages share."""

from collections.abc import Collection, Iterable, Iterator
from typing import Any, NamedTuple, TypeVar

from django.db.models import Q, QuerySet

from acquisition.knowledge.hierarchy import Hierarchy
from acquisition.knowledge.schema import Knowledge
from acquisition.models.knowledge import Action, Cause, GeneralKey, Link, Named, Observation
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
    record = next(iter(live(model, project).filter(key=key)), None)
    if record is None:
        raise missing(project, key, model)
    return record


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


def general_value(project: Project, key: str) -> Any:
    """Of one of the file's GENERAL_KEYS, such as "cost_unit"."""
    stored = live(GeneralKey, project).filter(key=key).values_list("value", flat=True)
    return next(iter(stored), Knowledge.model_fields[key].default)


def contexts_of(project: Project) -> list[Observation]:
    return list(live(Observation, project).filter(context=True).order_by("pk"))


def conditional_entries(project: Project) -> list[Named]:
    """The causes, observations and actions that have a condition, on themselves or on a part or range."""
    unconditional = Q(only_when={})
    return [
        *live(Cause, project).exclude(unconditional).order_by("pk"),
        *live(Observation, project).exclude(unconditional & Q(ranges_when=[])).order_by("pk"),
        *live(Action, project).exclude(unconditional & Q(parts=[])).order_by("pk"),
    ]


def entries_naming(project: Project, observation: str) -> list[Named]:
    return [entry for entry in conditional_entries(project) if observation in entry.named_states()]


def entries_needing(project: Project, setup: str) -> list[Observation | Action]:
    observations = live(Observation, project).exclude(needs=[]).order_by("pk")
    actions = live(Action, project).exclude(needs=[]).order_by("pk")
    needing: list[Observation | Action] = [*observations, *actions]
    return [entry for entry in needing if setup in entry.needs]


def links_of(project: Project, key: str) -> QuerySet[Link]:
    """With this cause or observation at either end."""
    return live(Link, project).filter(Q(cause=key) | Q(item=key))
