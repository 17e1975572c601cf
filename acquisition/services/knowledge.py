"""A project's draft as plain knowledge."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from operator import itemgetter
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from acquisition.knowledge.fields import column_fields, number_fields
from acquisition.knowledge.garbage_collection import collector_paused
from acquisition.knowledge.pooling import Opinion, SlotShapes, pool
from acquisition.knowledge.schema import Knowledge, LinkData
from acquisition.knowledge.slots import Slot
from acquisition.models import Action, Assessment, Cause, Fix, GeneralKey, Link, Named, Observation, Setup
from workspace.models import Project, Record
from workspace.services.bulk_rows import in_pages

Opinions = Mapping[str, Sequence[Opinion]]  # by slot, oldest first
Row = dict[str, Any]
StoredRows = dict[type[Record], dict[int, Row]]  # by model and primary key

_READ_FIELDS: dict[type[Record], tuple[str, ...]] = {
    Cause: ("key", "position", *column_fields(Cause.declaration)),
    **{model: ("key", *column_fields(model.declaration)) for model in (Observation, Action, Setup)},
    GeneralKey: ("key", "value"),
    Link: column_fields(LinkData),
    Fix: ("action", "cause"),
    Assessment: ("slot", "person_id", "source", "values"),
}
_EMPTY: tuple[object, ...] = ("", [], {})
_ID = itemgetter("id")
_READS_WITHOUT_LOCK = 2


def knowledge_of(project: Project) -> Knowledge:
    """With pooled numbers, as it stood at one revision; `project.revision` is set to that one."""
    return knowledge_and_opinions(project)[0]


def knowledge_and_opinions(project: Project) -> tuple[Knowledge, Opinions]:
    return knowledge_in(read_rows(project), project)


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
def knowledge_in(rows: StoredRows, project: Project) -> tuple[Knowledge, Opinions]:
    assembly = _Assembly(rows)
    return assembly.knowledge(project), assembly.opinions


class _Assembly:
    def __init__(self, rows: StoredRows) -> None:
        self.rows = {
            model: sorted((row for row in by_id.values() if not row["archived"]), key=_ID)
            for model, by_id in rows.items()
        }
        self.rows[Cause].sort(key=itemgetter("position"))
        self.opinions: dict[str, list[Opinion]] = {}
        for row in self.rows[Assessment]:
            opinion = Opinion(row["person_id"], row["source"], row["values"])
            self.opinions.setdefault(row["slot"], []).append(opinion)
        self.shapes = SlotShapes(
            states={row["key"]: row["states"] for row in self.rows[Observation]},
            shown={_strength_slot(row): row["shows"] for row in self.rows[Link] if row["shows"]},
        )
        self.rough: set[str] = set()

    def knowledge(self, project: Project) -> Knowledge:
        document = {row["key"]: row["value"] for row in self.rows[GeneralKey]}
        document["causes"] = self._entries(Cause)
        document["observations"] = self._entries(Observation)
        document["links"] = [self._link(row) for row in self.rows[Link]]
        document["actions"] = self._actions()
        document["setups"] = self._entries(Setup)
        return Knowledge(name=project.name, purpose=project.purpose, guessed=tuple(sorted(self.rough)), **document)

    def _entries(self, model: type[Named]) -> list[Row]:
        columns = column_fields(model.declaration)
        numbers = number_fields(model.declaration)
        entries = []
        for row in self.rows[model]:
            entry = {name: row[name] for name in columns if row[name] not in _EMPTY}
            entry["id"] = row["key"]
            for name, number in numbers.items():
                # A context may have a base from when it was an ordinary observation.
                if not (name == "base" and row.get("context")):
                    entry[name] = self._number(Slot(number.quantity, row["key"]))
            entries.append(entry)
        return entries

    def _link(self, row: Row) -> Row:
        link = {name: row[name] for name in column_fields(LinkData) if row[name] != ""}
        return link | {"strength": self._number(_strength_slot(row))}

    def _actions(self) -> list[Row]:
        fixes = defaultdict(list)
        for row in self.rows[Fix]:
            success = self._number(Slot("success", row["action"], row["cause"]))
            fixes[row["action"]].append({"cause": row["cause"], "success": success})
        return [action | {"fixes": fixes[action["id"]]} for action in self._entries(Action)]

    def _number(self, slot: Slot) -> tuple[float, ...] | float | None:
        """A lone number stands for a list of one, wherever a list is wanted."""
        name = str(slot)
        opinions = self.opinions.get(name)
        pooled = pool(opinions, self.shapes.of(slot)) if opinions else None
        if pooled is None:
            return None
        if pooled.rough:
            self.rough.add(name)
        return pooled.values[0] if len(pooled.values) == 1 else pooled.values


def _strength_slot(link: Row) -> Slot:
    if link["role"] == "background":
        return Slot("strength", link["item"], link["cause"])
    return Slot("strength", link["cause"], link["item"])
