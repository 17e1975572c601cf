"""The part of the knowledge that applies to one job, such as one model of machine."""

from collections.abc import Collection, Iterable, Mapping
from graphlib import TopologicalSorter
from typing import NamedTuple

from acquisition.knowledge.conditions import Conditions, KnownStates, may_hold
from acquisition.knowledge.look_alikes import Signs


class Scope(NamedTuple):
    """The causes, questions and actions whose conditions hold, or still may, and what the questions can tell."""

    causes: set[str]
    askable: set[str]
    actions: set[str]
    signs: dict[str, Signs]  # by cause
    candidates: list[tuple[str, ...]]  # the leaves that apply, in groups that no question separates

    @property
    def look_alikes(self) -> list[tuple[str, ...]]:
        return [group for group in self.candidates if len(group) > 1]


def applying(ids: Iterable[str], conditions: Mapping[str, Conditions], context: KnownStates) -> set[str]:
    return {id_ for id_ in ids if not conditions[id_] or may_hold(conditions[id_], context)}


def within_reach(askable: Collection[str], conditions: Mapping[str, Conditions], context: KnownStates) -> set[str]:
    """The questions that can come up. One that waits for a question that cannot is out of reach too."""
    waits_for = {id_: conditions[id_] for id_ in askable if conditions[id_]}
    closed: set[str] = set()
    for id_ in TopologicalSorter(waits_for).static_order():
        if not may_hold(conditions[id_], context) or not closed.isdisjoint(conditions[id_]):
            closed.add(id_)
    return set(askable) - closed
