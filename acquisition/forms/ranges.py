"""The ranges of a reading as experts type them: where each answer starts. It ends where the next one starts."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import count, pairwise, takewhile
from math import inf
from typing import Any

from django import forms

from acquisition.forms.conditions import ConditionLines, ticked_condition
from acquisition.forms.texts import as_typed
from acquisition.knowledge.number_text import parse_reading
from acquisition.knowledge.readings import lowest_first
from acquisition.knowledge.schema import Ranges
from acquisition.models import Observation
from acquisition.models.knowledge import StoredCondition
from workspace.errors import InputError

LOW = "low"
NORMAL = "normal"
HIGH = "high"


@dataclass
class TypedRanges:
    """The usual ranges, or those that hold under a condition."""

    starts: dict[str, str] = field(default_factory=dict)  # by state; empty for the lowest, if it has no limit
    end: str = ""  # of the highest
    when: StoredCondition = field(default_factory=dict)

    @classmethod
    def of(cls, ranges: Ranges, when: StoredCondition) -> "TypedRanges":
        states = lowest_first(ranges)
        starts = {state: as_typed(ranges[state][0]) for state in states}
        return cls(starts, as_typed(ranges[states[-1]][1]) if states else "", when)

    @property
    def is_empty(self) -> bool:
        return not self.end and not any(self.starts.values())

    def ranges(self, labels: Mapping[str, str], unit: str) -> dict[str, list[float | None]]:
        """`labels` are by state. What was typed for any other state is left out."""
        for state, label in labels.items():
            if state not in self.starts:
                raise InputError(f"Say where “{label}” starts, and save again.")
        starts = {state: _number(self.starts[state], unit) for state in labels}
        if list(starts.values()).count(None) > 1:
            raise InputError("Say where each answer starts. Only the lowest can be left empty.")
        if len(set(starts.values())) < len(starts):
            raise InputError("Two answers start at the same number.")
        numbered = {state: -inf if start is None else start for state, start in starts.items()}
        order = sorted(numbered, key=numbered.__getitem__)
        _check_order([labels[state] for state in order])
        end = _number(self.end, unit)
        if end is not None and end <= numbered[order[-1]]:
            raise InputError(f"The end must be above the start of “{labels[order[-1]]}”.")
        ends = [*(starts[state] for state in order[1:]), end]
        return {state: [starts[state], below] for state, below in zip(order, ends, strict=True)}


def _check_order(rising: list[str]) -> None:
    """A slip in one number would otherwise turn the reading's meaning round without a word."""
    ranks = {LOW: 0, NORMAL: 1, HIGH: 2}
    ranked = [label for label in rising if label.casefold() in ranks]
    for below, above in pairwise(ranked):
        if ranks[below.casefold()] > ranks[above.casefold()]:
            raise InputError(f"“{below}” must start above “{above}”.")


def _number(text: str, unit: str) -> float | None:
    if not text:
        return None
    number = parse_reading(text, unit)
    if number is None:
        raise InputError(f"“{text[:40]}” is not a number. Write one such as 4, 2.5 or -0,5.")
    return number


def typed_ranges_of(reading: Observation) -> list[TypedRanges]:
    """The usual ones first."""
    cases = [TypedRanges.of(case["ranges"], case["when"]) for case in reading.ranges_when]
    return [TypedRanges.of(reading.ranges, {}), *cases]


class RangeTables(forms.Widget):
    template_name = "acquisition/fields/ranges.html"
    use_fieldset = True

    def __init__(self, lines: ConditionLines) -> None:
        super().__init__()
        self.lines = lines
        self.labels: Mapping[str, str] = {}  # by state, of the answers that get a line
        self.unit = ""

    def value_from_datadict(self, data: Mapping[str, Any], files: Any, name: str) -> list[TypedRanges]:
        sent = takewhile(lambda table: f"{table}-end" in data, (f"{name}-{place}" for place in count()))
        tables = [_typed(data, table) for table in sent if f"{table}-remove" not in data]
        usual, *cases = tables or [TypedRanges()]
        return [usual, *(case for case in cases if case.when or not case.is_empty)]

    def get_context(self, name: str, value: Any, attrs: Any) -> dict[str, Any]:
        usual = value[0]
        order = [state for state in dict.fromkeys([*usual.starts, *self.labels]) if state in self.labels]
        can_vary = bool(self.lines.contexts) and not usual.is_empty
        tables = [
            {
                "input": f"{name}-{place}",
                "starts": [(state, self.labels[state], typed.starts.get(state, "")) for state in order],
                "end": typed.end,
                "lines": self.lines.of(f"{name}-{place}-when", typed.when) if place else [],
                "is_new": place == len(value),
            }
            for place, typed in enumerate([*value, TypedRanges()] if can_vary else value)
        ]
        return {"tables": tables, "unit": self.unit}


def _typed(data: Mapping[str, Any], table: str) -> TypedRanges:
    start = f"{table}-from-"
    starts = {name.removeprefix(start): data[name].strip() for name in data if name.startswith(start)}
    return TypedRanges(starts, data[f"{table}-end"].strip(), ticked_condition(data, f"{table}-when"))
