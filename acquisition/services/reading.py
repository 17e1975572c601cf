"""A project's draft as plain knowledge."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from django.db import transaction

from acquisition.knowledge.bulk import collector_paused
from acquisition.knowledge.pooling import LEARNT, Opinion, pool, shape_of
from acquisition.knowledge.schema import Knowledge
from acquisition.knowledge.slots import Slot
from acquisition.models import Action, Assessment, Cause, Fix, Link, Observation
from acquisition.models.queries import live
from workspace.models import Project

Opinions = Mapping[str, Sequence[Opinion]]  # by slot, oldest first

CAUSE_FIELDS = ("name", "parent", "mark", "question", "remarks")
OBSERVATION_FIELDS = ("name", "states", "state_labels", "question", "help", "safety", "photo", "opposite")
ACTION_FIELDS = ("name", "kind", "workaround", "group", "remarks")


def has_knowledge(project: Project) -> bool:
    return live(Cause, project).exists()


def knowledge_of(project: Project, *, learnt: bool = True) -> Knowledge:
    """With pooled numbers, as it stood at one revision; `project.revision` is set to that one.

    Without `learnt`, numbers are as people gave them: what learning starts from, so that no outcome counts twice.
    """
    return knowledge_and_opinions(project, learnt)[0]


@collector_paused()
def knowledge_and_opinions(project: Project, learnt: bool = True) -> tuple[Knowledge, Opinions]:
    revisions = Project.objects.filter(pk=project.pk).values_list("revision", flat=True)
    project.revision, project.name, project.purpose = revisions.values_list("revision", "name", "purpose").get()
    tables = _Tables(project, learnt)
    if revisions.get() != project.revision:  # someone wrote in between, so this time make writers wait
        with transaction.atomic():
            project.revision = revisions.select_for_update(no_key=True).get()
            tables = _Tables(project, learnt)
    return _Assembly(tables).knowledge(project), tables.opinions


def _opinions_of(project: Project, learnt: bool) -> Opinions:
    opinions = defaultdict(list)
    rows = live(Assessment, project).order_by("pk").values_list("slot", "person_id", "source", "values")
    for slot, person, source, values in rows:
        if learnt or source != LEARNT:
            opinions[slot].append(Opinion(person, source, values))
    return dict(opinions)


class _Tables:
    def __init__(self, project: Project, learnt: bool) -> None:
        self.causes = list(live(Cause, project).order_by("position", "pk").values("key", *CAUSE_FIELDS))
        self.observations = list(live(Observation, project).order_by("pk").values("key", *OBSERVATION_FIELDS))
        self.actions = list(live(Action, project).order_by("pk").values("key", *ACTION_FIELDS))
        self.links = list(live(Link, project).order_by("pk").values_list("cause", "item", "role"))
        self.fixes = list(live(Fix, project).order_by("pk").values_list("action", "cause"))
        self.opinions = _opinions_of(project, learnt)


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
            "observations": [self._item(row) for row in self.tables.observations],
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
    return {"id" if name == "key" else name: value for name, value in row.items() if value != ""}
