"""Form fields that refer to other entries: conditions, and the parts that have them."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any
from urllib.parse import quote

from django import forms

from acquisition.knowledge.limits import MAX_PARTS
from acquisition.models import Observation
from acquisition.models.knowledge import StoredCondition
from acquisition.models.queries import among, contexts_of, live
from workspace.models import Project

EMPTY_PART_LINES = 2


def ticked_condition(data: Any, name: str) -> StoredCondition:
    """A tick's value is OBSERVATION=STATE."""
    condition: StoredCondition = {}
    for tick in dict.fromkeys(data.getlist(name)):
        key, _, state = tick.partition("=")
        condition.setdefault(key, []).append(state)
    return condition


class ConditionLines:
    """A line of ticks for each context, and for each other observation that a condition names."""

    def __init__(self, project: Project, own_key: str = "") -> None:
        self.project = project
        self.own_key = own_key
        self.contexts = [context for context in contexts_of(project) if context.key != own_key]

    def of(self, name: str, condition: StoredCondition, offered: Sequence[str] = ()) -> list[dict[str, Any]]:
        known = {context.key for context in self.contexts}
        wanted = [key for key in dict.fromkeys([*condition, *offered]) if key not in known and key.isidentifier()]
        others = {each.key: each for each in among(live(Observation, self.project), "key", wanted)}
        observations = [*self.contexts, *(others[key] for key in wanted if key in others)]
        return [_line(name, observation, condition.get(observation.key, ())) for observation in observations]


def _line(name: str, observation: Observation, ticked: Iterable[str]) -> dict[str, Any]:
    ticks = [
        {
            "id": f"{name}-{observation.key}-{quote(state)}",
            "value": f"{observation.key}={state}",
            "label": label,
            "checked": state in ticked,
        }
        for state, label in observation.labels_by_state.items()
    ]
    return {"input": name, "name": observation.name, "ticks": ticks}


class ConditionTicks(forms.Widget):
    template_name = "acquisition/fields/condition.html"
    use_fieldset = True

    def __init__(self, lines: ConditionLines, *, any_observation: bool) -> None:
        super().__init__()
        self.lines = lines
        self.any_observation = any_observation

    def value_from_datadict(self, data: Any, files: Any, name: str) -> StoredCondition:
        return ticked_condition(data, name)

    def get_context(self, name: str, value: Any, attrs: Any) -> dict[str, Any]:
        return {
            "project": self.lines.project,
            "lines": self.lines.of(name, value),
            "searching_for": self.lines.own_key if self.any_observation else "",
        }


class PartLines(forms.Widget):
    template_name = "acquisition/fields/parts.html"
    use_fieldset = True

    def __init__(self, lines: ConditionLines) -> None:
        super().__init__()
        self.lines = lines

    def value_from_datadict(self, data: Mapping[str, Any], files: Any, name: str) -> list[dict[str, Any]]:
        """A line whose number and name are both empty is left out."""
        parts = []
        for place in range(MAX_PARTS + EMPTY_PART_LINES):
            number = data.get(f"{name}-{place}-number", "").strip()
            part_name = data.get(f"{name}-{place}-name", "").strip()
            if number or part_name:
                only_when = ticked_condition(data, f"{name}-{place}-when")
                parts.append({"number": number, "name": part_name, "only_when": only_when})
        return parts

    def get_context(self, name: str, value: Any, attrs: Any) -> dict[str, Any]:
        empty: dict[str, Any] = {"number": "", "name": "", "only_when": {}}
        parts = [
            part | {"input": f"{name}-{place}", "lines": self.lines.of(f"{name}-{place}-when", part["only_when"])}
            for place, part in enumerate([*value, *[empty] * EMPTY_PART_LINES])
        ]
        return {"parts": parts}
