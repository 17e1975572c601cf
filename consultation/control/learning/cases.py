"""Past cases, and the same as arrays in the terms of one piece of knowledge."""

from array import array
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from acquisition.knowledge.analysis import Analysis
from acquisition.knowledge.conditions import may_hold
from acquisition.knowledge.readings import RawAnswers, number_in, state_at
from acquisition.knowledge.schema import YES
from networks.translation.helper_tables import OTHER
from workspace.errors import InputError

UNANSWERED = -1
Positions = NDArray[np.integer]


class RepairTried(NamedTuple):
    """`worked` is None where failures go unrecorded, as in work orders. `cost` is in the knowledge's unit."""

    action: str
    worked: bool | None = None
    cost: float | None = None


@dataclass(frozen=True, slots=True)
class Case:
    """`causes` is what it really was, and empty for "none of these". `volunteered` answers were given unasked."""

    answers: RawAnswers
    causes: Sequence[str]
    volunteered: Collection[str] = ()
    complaint: str = ""
    repairs: Sequence[RepairTried] = ()


class FaultSet(NamedTuple):
    """What a case turned out to be."""

    faults: tuple[str, ...]  # leaves, and headings for "something else under it"
    present: frozenset[str]  # those, and the headings above
    unsure: frozenset[str]  # causes that may have been present without being named


class AnswerColumn(NamedTuple):
    """The answers to one question: the position of each case, that of its state, and whether it came unasked."""

    rows: Positions
    states: Positions
    volunteered: NDArray[np.bool_]


class CaseArrays:
    """Passes over an answer that the knowledge has no place for, and a case whose cause it lacks or rules out.

    Case `i` of those kept has the fault set `fault_sets[fault_set_of[i]]`.
    """

    def __init__(self, analysis: Analysis, cases: Iterable[Case]) -> None:
        self.analysis = analysis
        self.cases: list[Case] = []
        found: dict[str, array[int]] = defaultdict(lambda: array("i"))
        for case in cases:
            states = usable_states(case, analysis)
            if _can_be(case, states, analysis):
                for name, state in states.items():
                    found[name].extend((len(self.cases), analysis.states[name].index(state), name in case.volunteered))
                self.cases.append(case)
        self.columns = {name: _as_column(triples) for name, triples in found.items()}
        self.name_causes([case.causes for case in self.cases])

    def __len__(self) -> int:
        return len(self.cases)

    def name_causes(self, causes: Sequence[Sequence[str]]) -> None:
        """Say anew what each case was."""
        askable = self.analysis.askable.intersection(self.analysis.causes, self.columns)
        positions: dict[tuple[tuple[str, ...], tuple[str, ...], tuple[str, ...]], int] = {}
        self.fault_set_of = np.empty(len(self), np.int64)
        for row, (case, named) in enumerate(zip(self.cases, causes, strict=True)):
            answered = [name for name in case.answers if name in askable] if askable else []
            answered = [name for name in answered if case.answers[name] is not None]
            seen = tuple(name for name in answered if case.answers[name] == YES)
            self.fault_set_of[row] = positions.setdefault((tuple(named), tuple(answered), seen), len(positions))
        self.fault_sets = [_fault_set(*key, self.analysis) for key in positions]

    def states_of(self, name: str) -> Positions:
        """By case, with UNANSWERED where there is no answer."""
        states = np.full(len(self), UNANSWERED)
        if name in self.columns:
            states[self.columns[name].rows] = self.columns[name].states
        return states

    def rows_by_only_fault(self) -> dict[str, Positions]:
        """The cases that had one known fault and no other, by that fault."""
        rows: dict[str, list[int]] = defaultdict(list)
        only = [each.faults[0] if len(each.faults) == 1 and not each.unsure else "" for each in self.fault_sets]
        for row, position in enumerate(self.fault_set_of.tolist()):
            rows[only[position]].append(row)
        return {fault: np.array(some) for fault, some in rows.items() if fault}


def _as_column(triples: "array[int]") -> AnswerColumn:
    rows, states, volunteered = np.array(triples).reshape(-1, 3).T
    return AnswerColumn(rows.copy(), states.astype(np.int8), volunteered.astype(bool))


def usable_states(case: Case, analysis: Analysis) -> dict[str, str]:
    """The answers that the knowledge has a place for, with numbers turned into states."""
    known = analysis.states
    states = {name: str(answer) for name, answer in case.answers.items() if answer in known.get(name, ())}
    for name, reading in analysis.readings.items():
        if name in case.answers and name not in states:
            with suppress(InputError):
                number = number_in(case.answers[name], reading)
                if number is not None:
                    states[name] = state_at(number, reading, states, analysis.observations)
    return states


def _can_be(case: Case, states: dict[str, str], analysis: Analysis) -> bool:
    causes = (id_.removesuffix(OTHER) for id_ in case.causes)
    return all(id_ in analysis.causes and may_hold(analysis.conditions[id_], states) for id_ in causes)


def _fault_set(named: Sequence[str], answered: Sequence[str], seen: Sequence[str], analysis: Analysis) -> FaultSet:
    hierarchy = analysis.hierarchy
    named = list(dict.fromkeys(named or [hierarchy.root + OTHER]))
    causes = [id_.removesuffix(OTHER) for id_ in named]
    present = {*causes, *(heading for cause in causes for heading in hierarchy.ancestors(cause))}
    vague = [id_ for id_ in named if id_ in hierarchy and not hierarchy.is_leaf(id_)]
    unsure = {cause for heading in vague for cause in hierarchy.subtree(heading)}
    waiting = list(present | unsure)
    while waiting:  # a cause can bring about another, which people need not mention
        for _, target, _ in analysis.influences.out_of[waiting.pop()]:
            if target in hierarchy and target not in present and target not in unsure:
                unsure.add(target)
                waiting.append(target)
    present |= unsure.intersection(seen)
    faults = tuple(id_.removesuffix(OTHER) for id_ in named if id_ not in vague)
    return FaultSet(faults, frozenset(present), frozenset(unsure.difference(present, answered)))
