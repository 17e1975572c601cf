"""A number that learning proposes, and knowledge with such numbers put in."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from math import floor
from typing import TypeVar

from acquisition.knowledge.analysis import Analysis
from acquisition.knowledge.schema import ActionData, CauseData, Entry, Knowledge, LinkData, ObservationData, Role
from acquisition.knowledge.slots import Slot, strength_slot

DIGITS = 3
_E = TypeVar("_E", bound=Entry)


@dataclass(frozen=True)
class Proposal:
    slot: Slot
    current: tuple[float, ...]  # empty for the strength of a link that is missing
    proposed: tuple[float, ...]
    cases: int  # that bear on it: those with the fault, for a rate; those with the fault and an answer, for a strength

    @property
    def change(self) -> float:
        """Relative, from 0 to 1."""
        pairs = zip(self.current or [0.0] * len(self.proposed), self.proposed, strict=True)
        return max(abs(new - old) / max(new, old) if new != old else 0.0 for old, new in pairs)


def rounded(values: Iterable[float]) -> tuple[float, ...]:
    """To a few significant digits. Chances that added up to 1 at most still do."""
    exact = list(values)
    near = tuple(float(f"{value:.{DIGITS}g}") for value in exact)
    if sum(near) > 1 >= round(sum(exact), 9):
        return tuple(floor(value * 10**DIGITS) / 10**DIGITS for value in exact)
    return near


def proposal_for(analysis: Analysis, slot: Slot, values: Iterable[float], cases: float) -> Proposal:
    current = analysis.numbers[slot].values if slot in analysis.numbers else ()
    return Proposal(slot, current, rounded(values), round(cases))


def with_proposals(knowledge: Knowledge, proposals: Iterable[Proposal]) -> Knowledge:
    """A strength for which there is no link adds the link."""
    values = {proposal.slot: proposal.proposed for proposal in proposals}
    linked = {strength_slot(link) for link in knowledge.links}
    added = [slot for slot in values if slot.quantity == "strength" and slot not in linked]
    tests = {link.item for link in knowledge.links if link.role == "test"}
    links = [_with(link, "strength", values.get(strength_slot(link))) for link in knowledge.links]
    for slot in added:
        role: Role = "test" if slot.target in tests else "symptom"
        links.append(LinkData(cause=slot.subject, item=slot.target, role=role, strength=values[slot]))
    changed = {
        "causes": tuple(_with_base(cause, values) for cause in knowledge.causes),
        "observations": tuple(_with_base(observation, values) for observation in knowledge.observations),
        "links": tuple(links),
        "actions": tuple(_action_with(action, values) for action in knowledge.actions),
        "guessed": tuple(slot for slot in knowledge.guessed if Slot.parse(slot) not in values),
    }
    return knowledge.model_copy(update=changed)


def _with(entry: _E, field: str, value: object) -> _E:
    return entry if value is None else entry.model_copy(update={field: value})


def _with_base(entry: CauseData | ObservationData, values: Mapping[Slot, tuple[float, ...]]) -> Entry:
    return _with(entry, "base", values.get(Slot("base", entry.id)))


def _action_with(action: ActionData, values: Mapping[Slot, tuple[float, ...]]) -> ActionData:
    def amount(slot: Slot) -> float | None:
        return values[slot][0] if slot in values else None

    fixes = tuple(_with(fix, "success", amount(Slot("success", action.id, fix.cause))) for fix in action.fixes)
    return _with(_with(action, "fixes", fixes), "cost", amount(Slot("action_cost", action.id)))
