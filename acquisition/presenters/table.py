"""What the cells of some rows hold."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from functools import cached_property
from typing import Any, NamedTuple

from acquisition.models import Action, Cause, Column, Comment, Fix, Link, Observation
from acquisition.models.queries import live
from workspace.models import Project, Role
from workspace.services.projects import members_of


class Chip(NamedTuple):
    key: str
    name: str
    note: str = ""


class Cell(NamedTuple):
    column: str
    label: str
    chips: list[Chip]
    text: str
    comments: int


class Grid:
    def __init__(self, project: Project, keys: Collection[str]) -> None:
        causes = live(Cause, project).filter(key__in=keys).values("key", "name", "remarks", "assignee")
        self.causes: dict[str, Mapping[str, Any]] = {cause["key"]: cause for cause in causes}
        comments = live(Comment, project).filter(subject__in=keys, resolved=False)
        self.comments = Counter(comments.values_list("subject", "column"))
        self._project = project
        self._chips: dict[tuple[str, str], list[Chip]] = defaultdict(list)

    def with_items(self) -> "Grid":
        links = live(Link, self._project).filter(cause__in=self.causes)
        chips = {
            key: Chip(key, name, note)
            for model, note in ((Observation, ""), (Cause, "cause"))
            for key, name in live(model, self._project).filter(key__in=links.values("item")).values_list("key", "name")
        }
        self._fill(list(links.values_list("pk", "cause", "role", "item")), chips)
        return self

    def with_actions(self) -> "Grid":
        fixes = live(Fix, self._project).filter(cause__in=self.causes)
        actions = live(Action, self._project).filter(key__in=fixes.values("action"))
        chips = {
            key: Chip(key, name, ", ".join(["recovery"] * (kind == "recovery") + ["workaround"] * workaround))
            for key, name, kind, workaround in actions.values_list("key", "name", "kind", "workaround")
        }
        rows = fixes.values_list("pk", "cause", "action")
        self._fill([(pk, cause, Column.ACTION, action) for pk, cause, action in rows], chips)
        return self

    def _fill(self, entries: list[tuple[int, str, str, str]], chips: dict[str, Chip]) -> None:
        for _, cause, column, key in sorted(entries):
            if key in chips:  # or it was deleted between the two queries
                self._chips[cause, column].append(chips[key])

    def cell(self, cause: str, column: Column) -> Cell:
        text = self.causes.get(cause, {}).get(column.value, "")
        return Cell(column.value, column.label, self._chips[cause, column], text, self.comments[cause, column])

    def assignee(self, cause: str) -> str:
        """Nobody, if the person has left."""
        person = self.causes.get(cause, {}).get("assignee")
        return self._experts.get(person, "") if person else ""

    @cached_property
    def _experts(self) -> dict[int, str]:
        return dict(members_of(self._project, Role.EXPERT).values_list("user", "user__name"))
