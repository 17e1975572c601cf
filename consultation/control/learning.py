"""Fault rates and strengths from consultations whose outcome is known, with the experts' values as the prior.

Each number is the chance of one independent draw. Expectation-maximisation shares out each fault and each finding
among the draws that could have produced it. A consultation names every fault that was present.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from acquisition.knowledge.analysis import Analysis
from acquisition.knowledge.schema import YES
from acquisition.knowledge.slots import Slot
from consultation.control.results import Monitor
from networks.diagnostic_model import Model
from networks.engine.network import Answers, Floats
from networks.translation.helper_tables import OTHER
from networks.translation.variables import draw

# What a prior is worth, if an expert gave it and if it is a guess: for a rate in faults seen, for a strength in cases.
RATE_PRIOR = {False: 3.0, True: 1.0}
STRENGTH_PRIOR = {False: 10.0, True: 3.0}
LEAST_SHARE = 0.01  # of all problems: the prior for "something else" under a heading that was thought complete
LEAST_CHANGE = 0.05  # relative; a smaller one is not worth an engineer's look
ROUNDS = 30
DIGITS = 3


@dataclass(frozen=True)
class Case:
    """`causes` is what it really was, and empty for "none of these". `volunteered` answers were given unasked."""

    answers: Answers
    causes: Sequence[str]
    volunteered: Collection[str] = ()


@dataclass(frozen=True)
class Proposal:
    slot: Slot
    current: tuple[float, ...]
    proposed: tuple[float, ...]
    cases: int  # that bear on it: those with the fault, for a rate; those with the fault and an answer, for a strength


class _Known(NamedTuple):
    """One case in the model's terms."""

    states: dict[str, int]  # of the answered variables
    volunteered: Collection[str]
    faults: list[str]  # leaves, and headings for "something else under it"
    present: set[str]  # those, and the headings above
    unsure: set[str]  # causes that may have been present without being named


def propose(model: Model, cases: Iterable[Case], *, monitor: Monitor | None = None) -> list[Proposal]:
    """Largest change first. Names that the model no longer has are passed over. Cancelled, it proposes nothing."""
    if not (analysis := model.analysis):
        return []
    known = [each for case in cases if (each := _read(case, analysis))]
    priors = dict(model.engine.beliefs({}))
    if not known or not priors[analysis.hierarchy.root][1]:
        return []
    rates, strengths = _Rates(model, analysis, priors, known), _Strengths(model, analysis, known)
    learners = [*((rates.learn, id_) for id_ in analysis.causes), *((strengths.learn, id_) for id_ in strengths.items)]
    proposals: list[Proposal] = []
    for done, (learn, id_) in enumerate(learners):
        if monitor and monitor(done / len(learners)):
            return []
        proposals += learn(id_)
    return sorted((each for each in proposals if _change(each) >= LEAST_CHANGE), key=_change, reverse=True)


def _change(proposal: Proposal) -> float:
    pairs = zip(proposal.current, proposal.proposed, strict=True)
    return max(abs(new - old) / max(new, old) if new != old else 0.0 for old, new in pairs)


def _proposal(model: Model, slot: Slot, values: Floats, cases: float) -> Proposal:
    rounded = np.array([float(f"{value:.{DIGITS}g}") for value in values])
    if slot.quantity == "strength" and rounded.sum() > 1 >= values.sum():
        rounded = np.floor(values * 10**DIGITS) / 10**DIGITS
    return Proposal(slot, model.numbers[slot].values, tuple(rounded.tolist()), round(cases))


def _read(case: Case, analysis: Analysis) -> _Known | None:
    hierarchy, influences = analysis.hierarchy, analysis.influences
    named = dict.fromkeys(case.causes or [hierarchy.root + OTHER])
    if any(id_.removesuffix(OTHER) not in hierarchy for id_ in named):
        return None
    states = {
        name: analysis.states[name].index(state)
        for name, state in case.answers.items()
        if state is not None and state in analysis.states.get(name, ())
    }
    causes = [id_.removesuffix(OTHER) for id_ in named]
    present = {*causes, *(heading for cause in causes for heading in hierarchy.ancestors(cause))}
    vague = [id_ for id_ in named if id_ in hierarchy and not hierarchy.is_leaf(id_)]
    unsure = {cause for heading in vague for cause in hierarchy.subtree(heading)}
    waiting = list(present | unsure)
    while waiting:  # a cause can bring about another, which people need not mention
        for _, target, _ in influences.out_of[waiting.pop()]:
            if target in hierarchy and target not in present and target not in unsure:
                unsure.add(target)
                waiting.append(target)
    present |= {cause for cause in unsure if case.answers.get(cause) == YES}
    faults = [id_.removesuffix(OTHER) for id_ in named if id_ not in vague]
    return _Known(states, case.volunteered, faults, present, unsure - present - states.keys())


class _Rates:
    """People consult only when there is a problem, so the cases show shares and not how often things are fine.

    The experts' chance of the problem says how many occasions the cases stand for.
    """

    def __init__(self, model: Model, analysis: Analysis, priors: Mapping[str, Floats], known: Sequence[_Known]) -> None:
        self._model, self._analysis, self._priors = model, analysis, priors
        self._problem = float(priors[analysis.hierarchy.root][1])
        self._total = len(known)
        self._unsure = Counter(cause for case in known for cause in case.unsure)
        self._cases: dict[str, list[_Known]] = defaultdict(list)
        for case in known:
            for cause in case.faults:
                self._cases[cause].append(case)

    def learn(self, cause: str) -> list[Proposal]:
        numbers, cases, base = self._model.numbers, self._cases[cause], Slot("base", cause)
        if base not in numbers or not (cases or numbers[base].value) or self._unsure[cause] == self._total:
            return []
        slots_in = (Slot("strength", source, cause) for source, _, _ in self._analysis.influences.into[cause])
        links = [(slot.subject, slot) for slot in slots_in if slot in numbers]
        backgrounds = [(source, slot) for source, slot in links if source in self._analysis.observations]
        # Where another cause may have brought it about, the case says nothing of its own rate.
        cases = [case for case in cases if all(source not in case.present for source, _ in links)]
        slots = [base, *(slot for _, slot in backgrounds)]
        sizes = [len(numbers[slot].values) for slot in slots]
        starts = np.cumsum([0, *sizes[:-1]])
        prior = np.concatenate([numbers[slot].values for slot in slots])
        prior[0] = prior[0] or LEAST_SHARE * self._problem
        worth = np.repeat([RATE_PRIOR[numbers[slot].guessed] for slot in slots], sizes)
        usual = np.concatenate([[1.0], *(self._priors[source][1:] for source, _ in backgrounds)])
        occasions = usual * (self._total - self._unsure[cause]) / self._problem
        exposed = np.tile(usual, (len(cases), 1))  # the chance that each draw was made, before the fault is known
        for row, case in zip(exposed, cases, strict=True):
            for (source, _), start, size in zip(backgrounds, starts[1:], sizes[1:], strict=True):
                if source in case.states:
                    row[start : start + size] = np.arange(1, size + 1) == case.states[source]
        rates = prior
        for _ in range(ROUNDS if backgrounds else 1):
            fired = exposed * rates
            any_fired = -np.expm1(np.log1p(-np.minimum(np.add.reduceat(fired, starts, 1), 1 - 1e-12)).sum(1))
            faults = (fired / any_fired[:, None]).sum(0)
            rates = np.minimum(prior * (worth + faults) / (worth + prior * occasions), 0.99)
        return [
            _proposal(self._model, slot, rates[start : start + size], len(cases))
            for slot, start, size in zip(slots, starts, sizes, strict=True)
        ]


class _Strengths:
    """A question left unasked is missing at random, as the guide chose it by earlier answers. A volunteered one is not.

    People volunteer only what is abnormal. So among cases with the same faults, volunteered answers count in the
    proportion in which the other cases were asked.
    """

    def __init__(self, model: Model, analysis: Analysis, known: Sequence[_Known]) -> None:
        self._model, self._analysis = model, analysis
        # item -> its present causes -> (volunteered, state or None) -> cases
        self.items: dict[str, dict[tuple[str, ...], Counter[tuple[bool, int | None]]]] = {}
        for case in known:
            sources: dict[str, list[str]] = defaultdict(list)
            for cause in sorted(case.present | case.unsure):
                for _, item, _ in analysis.influences.out_of[cause]:
                    if item in analysis.observations and Slot("strength", cause, item) in model.numbers:
                        sources[item].append(cause)
            for item, causes in sources.items():
                if case.unsure.isdisjoint(causes) and Slot("base", item) in model.numbers:
                    state = case.states.get(item)
                    seen = self.items.setdefault(item, {}).setdefault(tuple(causes), Counter())
                    seen[state is not None and item in case.volunteered, state] += 1

    def learn(self, item: str) -> list[Proposal]:
        numbers, size = self._model.numbers, len(self._analysis.states[item])
        counts = {causes: _fair_counts(seen, size) for causes, seen in self.items[item].items()}
        slots = {cause: Slot("strength", cause, item) for causes in counts for cause in causes}
        priors = {
            cause: STRENGTH_PRIOR[numbers[slot].guessed] * np.array(draw(numbers[slot].values))
            for cause, slot in slots.items()
        }
        leak = np.array(draw(numbers[Slot("base", item)].values))
        draws = {cause: (prior + 0.1) / (prior + 0.1).sum() for cause, prior in priors.items()}  # no zero to start from
        for _ in range(ROUNDS):
            totals = {cause: prior.copy() for cause, prior in priors.items()}
            for causes, seen in counts.items():
                shares = draw_counts(np.array([leak, *(draws[cause] for cause in causes)]), seen)
                for cause, share in zip(causes, shares[1:], strict=True):
                    totals[cause] += share
            draws = {cause: total / total.sum() for cause, total in totals.items()}
        cases = {cause: (totals[cause] - priors[cause]).sum() for cause in slots}
        return [_proposal(self._model, slots[c], draws[c][1:], cases[c]) for c in slots if cases[c] >= 0.5]


def _fair_counts(seen: Mapping[tuple[bool, int | None], int], size: int) -> Floats:
    asked, volunteered = (np.array([seen.get((unasked, s), 0) for s in range(size)]) for unasked in (False, True))
    others = asked.sum() + seen.get((False, None), 0)
    return asked + volunteered * (asked.sum() / others if others else 1.0)


def draw_counts(draws: Floats, seen: Floats) -> Floats:
    """Expected counts of each draw's state, given the counts of the highest one. Axes of `draws`: draw, state."""
    at_most = draws.cumsum(1)
    others = np.array([np.delete(at_most, index, 0).prod(0) for index in range(len(draws))])
    highest = np.diff(at_most.prod(0), prepend=0)
    weight = np.divide(seen, highest, out=np.zeros(len(seen)), where=highest > 0)
    reached = weight * np.diff(others, prepend=0, axis=1)  # the others give the state that was seen
    above = reached[:, ::-1].cumsum(1)[:, ::-1] - reached
    return draws * (weight * others + above)
