"""How often each cause occurs, by itself and through its background."""

from collections import defaultdict

import numpy as np

from acquisition.knowledge.schema import LinkData
from acquisition.knowledge.slots import Slot, strength_slot
from consultation.control.learning.cases import UNANSWERED, CaseArrays, Positions
from consultation.control.learning.proposals import Proposal, proposal_for
from networks.engine.network import Floats

RATE_WORTH = {False: 3.0, True: 1.0}  # of the present number in faults seen, if an expert gave it and if it is a guess
LEAST_SHARE = 0.01  # of all problems: the prior for "something else" under a heading that was thought complete
MOST_RATE = 0.99
ROUNDS = 30


class RateLearner:
    """People consult only when there is a problem, so the cases show shares and not how often things are fine.

    The experts' chance of the problem says how many occasions the cases stand for.
    """

    def __init__(self, arrays: CaseArrays) -> None:
        self._arrays = arrays
        self._analysis = arrays.analysis
        self._problem = self._analysis.priors[self._analysis.hierarchy.root]
        self._sizes = np.bincount(arrays.fault_set_of)
        self._unsure: dict[str, int] = defaultdict(int)
        self._naming: dict[str, list[int]] = defaultdict(list)
        for position, fault_set in enumerate(arrays.fault_sets):
            for cause in fault_set.unsure:
                self._unsure[cause] += self._sizes[position]
            for cause in fault_set.faults:
                self._naming[cause].append(position)

    def learn(self, cause: str) -> list[Proposal]:
        """Expectation-maximisation shares each fault among the draws that could have produced it."""
        analysis = self._analysis
        telling = len(self._arrays) - self._unsure[cause]
        if not telling or not self._problem:
            return []
        links = [link for _, _, link in analysis.influences.into[cause] if link]
        backgrounds = [link for link in links if link.ends[0] in analysis.observations]
        slots = [Slot("base", cause), *map(strength_slot, backgrounds)]
        numbers = [analysis.numbers[slot] for slot in slots]
        sizes = [len(number.values) for number in numbers]
        starts = np.cumsum([0, *sizes[:-1]])
        rows = self._rows_of(cause, {link.ends[0] for link in links})
        prior = np.concatenate([number.values for number in numbers])
        if len(rows) and not prior[0] and (analysis.causes[cause].base is None or numbers[0].guessed):
            prior[0] = LEAST_SHARE * self._problem  # only an expert's own zero means "never"
        worth = np.repeat([RATE_WORTH[number.guessed] for number in numbers], sizes)
        usual = np.concatenate([[1.0], *map(self._usual, backgrounds)])
        occasions = usual * telling * self._share_that_applies(cause) / self._problem
        # Axes: case, draw. The chance that the draw was made, before the fault is known.
        exposed = np.hstack([np.ones((len(rows), 1)), *(self._exposure(link, rows) for link in backgrounds)])
        rates = prior
        for _ in range(ROUNDS if backgrounds else 1):
            fired = exposed * rates
            none_fired = np.log1p(-np.minimum(np.add.reduceat(fired, starts, 1), 1 - 1e-12)).sum(1, keepdims=True)
            faults = (fired / np.maximum(-np.expm1(none_fired), 1e-300)).sum(0)
            rates = np.minimum(prior * (worth + faults) / (worth + prior * occasions), MOST_RATE)
        parts = zip(slots, np.split(rates, starts[1:]), strict=True)
        return [proposal_for(analysis, slot, values, len(rows)) for slot, values in parts if values.any()]

    def _rows_of(self, cause: str, sources: set[str]) -> Positions:
        """Where another cause may have brought it about, the case says nothing of its own rate."""
        fault_sets = self._arrays.fault_sets
        alone = [position for position in self._naming[cause] if sources.isdisjoint(fault_sets[position].present)]
        return np.flatnonzero(np.isin(self._arrays.fault_set_of, alone)) if alone else np.empty(0, np.int64)

    def _share_that_applies(self, cause: str) -> float:
        """A cause of one model has its rate among the jobs on that model."""
        share = 1.0
        for context, allowed in self._analysis.conditions[cause].items():
            holds = np.array([state in allowed for state in self._analysis.states[context]])
            states = self._arrays.states_of(context)
            counts = np.bincount(states[states != UNANSWERED], minlength=len(holds)) + 1
            share *= counts[holds].sum() / counts.sum()
        return share

    def _shown(self, link: LinkData) -> Positions:
        """The states of the background that the link has a number for."""
        states = self._analysis.states[link.item]
        return np.arange(1, len(states)) if link.shows is None else np.array([states.index(link.shows)])

    def _usual(self, link: LinkData) -> Floats:
        base = np.array(self._analysis.numbers[Slot("base", link.item)].values)
        brought_about = (self._analysis.priors[link.item] - base.sum()) / len(base)
        return (base + brought_about)[self._shown(link) - 1]

    def _exposure(self, link: LinkData, rows: Positions) -> Floats:
        states = self._arrays.states_of(link.item)[rows, np.newaxis]
        return np.where(states == UNANSWERED, self._usual(link), states == self._shown(link))
