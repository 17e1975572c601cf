"""What the cells of some rows hold."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from functools import cached_property
from typing import Any, NamedTuple

from acquisition.knowledge.worded_states import with_state
from acquisition.models import Action, Cause, Column, Comment, Fix, Link, Named, Observation
from acquisition.models.queries import among, live
from acquisition.presenters.model_filter import ModelFilter
from workspace.models import Project, Role
from workspace.services.projects import members_of


class Chip(NamedTuple):
    key: str
    name: str
    note: str = ""
    applies_to: str = ""
    leads_to: str = ""


class Cell(NamedTuple):
    column: str
    label: str
    chips: list[Chip]
    text: str
    comments: int
    elsewhere: int  # entries that do not apply to the chosen model


class Grid:
    def __init__(self, project: Project, keys: Collection[str]) -> None:
        causes = live(Cause, project).filter(key__in=keys).values("key", "name", "remarks", "assignee")
        self.causes: dict[str, Mapping[str, Any]] = {cause["key"]: cause for cause in causes}
        comments = live(Comment, project).filter(subject__in=keys, resolved=False)
        self.comments = Counter(comments.values_list("subject", "column"))
        self._project = project
        self._chips: dict[tuple[str, str], list[Chip]] = defaultdict(list)
        self._elsewhere: Counter[tuple[str, str]] = Counter()

    def with_items(self, models: ModelFilter) -> "Grid":
        links = live(Link, self._project).filter(cause__in=self.causes)
        items = links.values("item")
        causes = dict(live(Cause, self._project).filter(key__in=items).values_list("key", "name"))
        listed = live(Observation, self._project).filter(key__in=items)
        observations = {each.key: each for each in listed.only("key", "name", "states", "state_labels")}
        led_to = self._led_to(models, observations)
        # An item is in neither if it was deleted between the queries.
        for cause, role, key, shows in links.order_by("pk").values_list("cause", "role", "item", "shows"):
            if key in causes:
                self._put(cause, role, Chip(key, causes[key], "cause"), Cause, models)
            elif key in observations:
                name = _name_showing(observations[key], shows)
                self._put(cause, role, Chip(key, name, leads_to=", ".join(led_to[key])), Observation, models)
        return self

    def _led_to(self, models: ModelFilter, sources: Iterable[str]) -> dict[str, list[str]]:
        """For each of these observations, the symptoms that it leads to."""
        # Keys and not subqueries: PostgreSQL takes minutes over nested ones until it has statistics on a new import.
        links = live(Link, self._project).filter(role=Column.SYMPTOM).order_by("pk")
        onward = list(among(links.values_list("cause", "item", "shows"), "cause", sources))
        targets = among(live(Observation, self._project), "key", (key for _, key, _ in onward))
        symptoms = {each.key: each for each in targets}
        led_to = defaultdict(list)
        for source, key, shows in onward:
            if key in symptoms and not models.hides(Observation, key):
                led_to[source].append(_name_showing(symptoms[key], shows))
        return led_to

    def with_actions(self, models: ModelFilter) -> "Grid":
        fixes = live(Fix, self._project).filter(cause__in=self.causes)
        actions = live(Action, self._project).filter(key__in=fixes.values("action"))
        chips = {
            key: Chip(key, name, ", ".join(["recovery"] * (kind == "recovery") + ["workaround"] * workaround))
            for key, name, kind, workaround in actions.values_list("key", "name", "kind", "workaround")
        }
        for cause, key in fixes.order_by("pk").values_list("cause", "action"):
            if key in chips:  # or it was deleted between the two queries
                self._put(cause, Column.ACTION, chips[key], Action, models)
        return self

    def _put(self, cause: str, column: str, chip: Chip, model: type[Named], models: ModelFilter) -> None:
        if models.hides(model, chip.key):
            self._elsewhere[cause, column] += 1
        else:
            self._chips[cause, column].append(chip._replace(applies_to=models.applies_to(model, chip.key)))

    def cell(self, cause: str, column: Column) -> Cell:
        text = self.causes.get(cause, {}).get(column.value, "")
        return Cell(
            column.value,
            column.label,
            self._chips[cause, column],
            text,
            self.comments[cause, column],
            self._elsewhere[cause, column],
        )

    def assignee(self, cause: str) -> str:
        """Nobody, if the person has left."""
        person = self.causes.get(cause, {}).get("assignee")
        return self._experts.get(person, "") if person else ""

    @cached_property
    def _experts(self) -> dict[int, str]:
        return dict(members_of(self._project, Role.EXPERT).values_list("user", "user__name"))


def _name_showing(observation: Observation, shows: str) -> str:
    return with_state(observation.name, observation.labels_by_state.get(shows, ""))
