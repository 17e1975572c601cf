"""A project's draft as plain knowledge."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from operator import itemgetter
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from acquisition.knowledge.format_one import with_pairs_as_groups
from acquisition.knowledge.garbage_collection import collector_paused
from acquisition.knowledge.pooling import LEARNT, Opinion, pool, shape_of
from acquisition.knowledge.schema import Knowledge
from acquisition.knowledge.slots import Slot
from acquisition.models import Action, Assessment, Cause, Fix, Link, Observation
from workspace.models import Project, Record
from workspace.services.bulk_rows import in_pages

Opinions = Mapping[str, Sequence[Opinion]]  # by slot, oldest first
Row = dict[str, Any]
StoredRows = dict[type[Record], dict[int, Row]]  # by model and primary key

CAUSE_FIELDS = ("name", "parent", "mark", "question", "remarks")
OBSERVATION_FIELDS = ("name", "states", "state_labels", "question", "help", "safety", "photo", "opposite")
ACTION_FIELDS = ("name", "kind", "workaround", "group", "remarks")
_READ_FIELDS: dict[type[Record], tuple[str, ...]] = {
    Cause: ("key", "position", *CAUSE_FIELDS),
    Observation: ("key", *OBSERVATION_FIELDS),
    Action: ("key", *ACTION_FIELDS),
    Link: ("cause", "item", "role"),
    Fix: ("action", "cause"),
    Assessment: ("slot", "person_id", "source", "values"),
}
_ONLY_STORED = {"id", "archived", "position"}
_ID = itemgetter("id")
_READS_WITHOUT_LOCK = 2


def knowledge_of(project: Project, *, learnt: bool = True) -> Knowledge:
    """With pooled numbers, as it stood at one revision; `project.revision` is set to that one.

    Without `learnt`, numbers are as people gave them: what learning starts from, so that no outcome counts twice.
    """
    return knowledge_and_opinions(project, learnt)[0]


def knowledge_and_opinions(project: Project, learnt: bool = True) -> tuple[Knowledge, Opinions]:
    return knowledge_in(read_rows(project), project, learnt)


@collector_paused()
def read_rows(project: Project, *, deleted: bool = False) -> StoredRows:
    """As they stood at one revision; `project.revision` is set to that one. `deleted` includes archived entries.

    When someone writes in between, only what they wrote is read again. Writers wait only if that keeps happening.
    """
    projects = Project.objects.filter(pk=project.pk)
    rows = no_rows()

    def read(since: int | None, described: QuerySet[Project]) -> None:
        project.revision, project.name, project.purpose = described.values_list("revision", "name", "purpose").get()
        for model, fields in _READ_FIELDS.items():
            stored = model.objects.filter(project=project)
            if since is not None:
                stored = stored.filter(revision__gt=since)
            elif not deleted or model is Assessment:
                stored = stored.filter(archived=False)
            rows[model] |= {row["id"]: row for row in in_pages(stored.values("id", "archived", *fields), _ID)}

    read(None, projects)
    for _ in range(_READS_WITHOUT_LOCK):
        if projects.values_list("revision", flat=True).get() == project.revision:
            return rows
        read(project.revision, projects)
    with transaction.atomic():
        read(project.revision, projects.select_for_update(no_key=True))
    return rows


def no_rows() -> StoredRows:
    return {model: {} for model in _READ_FIELDS}


@collector_paused()
def knowledge_in(rows: StoredRows, project: Project, learnt: bool = True) -> tuple[Knowledge, Opinions]:
    tables = _Tables(rows, learnt)
    return _Assembly(tables).knowledge(project), tables.opinions


class _Tables:
    def __init__(self, rows: StoredRows, learnt: bool) -> None:
        def live_rows(model: type[Record]) -> list[Row]:
            return sorted((row for row in rows[model].values() if not row["archived"]), key=_ID)

        self.causes = sorted(live_rows(Cause), key=itemgetter("position"))
        self.observations = live_rows(Observation)
        self.actions = live_rows(Action)
        self.links = [(row["cause"], row["item"], row["role"]) for row in live_rows(Link)]
        self.fixes = [(row["action"], row["cause"]) for row in live_rows(Fix)]
        self.opinions: dict[str, list[Opinion]] = {}
        for row in live_rows(Assessment):
            if learnt or row["source"] != LEARNT:
                opinion = Opinion(row["person_id"], row["source"], row["values"])
                self.opinions.setdefault(row["slot"], []).append(opinion)


class _Assembly:
    def __init__(self, tables: _Tables) -> None:
        self.tables = tables
        self.states = {row["key"]: row["states"] for row in tables.observations}
        self.rough: set[str] = set()
        self.fixes = defaultdict(list)
        for action, cause in tables.fixes:
            self.fixes[action].append({"cause": cause, "success": self._amount(Slot("success", action, cause))})

    def knowledge(self, project: Project) -> Knowledge:
        document: dict[str, Any] = {
            "causes": [
                self._item(row) | {"harm": self._amount(Slot("harm", row["key"]))} for row in self.tables.causes
            ],
            "observations": with_pairs_as_groups([self._item(row) for row in self.tables.observations]),
            "links": [self._link(*row) for row in self.tables.links],
            "actions": [self._action(row) for row in self.tables.actions],
        }
        return Knowledge(name=project.name, purpose=project.purpose, guessed=tuple(sorted(self.rough)), **document)

    def _item(self, row: Mapping[str, Any]) -> dict[str, Any]:
        key = row["key"]
        return _entry(row) | {"base": self._values(Slot("base", key)), "cost": self._amount(Slot("cost", key))}

    def _link(self, cause: str, item: str, role: str) -> dict[str, Any]:
        slot = Slot("strength", item, cause) if role == "background" else Slot("strength", cause, item)
        return {"cause": cause, "item": item, "role": role, "strength": self._values(slot)}

    def _action(self, row: Mapping[str, Any]) -> dict[str, Any]:
        return _entry(row) | {"cost": self._amount(Slot("action_cost", row["key"])), "fixes": self.fixes[row["key"]]}

    def _values(self, slot: Slot) -> tuple[float, ...] | None:
        opinions = self.tables.opinions.get(text := str(slot))
        pooled = pool(opinions, shape_of(slot, self.states)) if opinions else None
        if pooled and pooled.rough:
            self.rough.add(text)
        return pooled.values if pooled else None

    def _amount(self, slot: Slot) -> float | None:
        values = self._values(slot)
        return values[0] if values else None


def _entry(row: Mapping[str, Any]) -> dict[str, Any]:
    given = {name: value for name, value in row.items() if value != "" and name not in _ONLY_STORED}
    return {"id": given.pop("key"), **given}
