"""A quick, incomplete search for the completion that moves a belief furthest. Its failure proves nothing.

Answers are *held* by soft evidence that is all but certain. One propagation then tells, for every question at once,
what changing its answer alone would do to the odds.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import SupportsIndex

import numpy as np

from networks.engine.network import Floats, Gate
from networks.engine.proofs.budget import Budget
from networks.engine.proofs.case import Band, ProofCase
from workspace.errors import ImpossibleEvidence

FAINT = 1e-24  # the likelihood of an answer that is not the held one
ROUNDS = 4
NO_PULL = 1e-9  # a weaker pull is rounding error
STRONGEST_PULL = 20.0  # in log-odds; stands for an answer that decides the claim
WIDE_GATE = 6  # parents; holding many such gates couples too many causes
HELD_PER_ROUND = 3  # where there are wide gates
FURTHER_ROUNDS = 10
LIKE_GAIN = 0.02  # of the hardest pull; weaker ones wait, as their direction may yet turn


@dataclass(frozen=True)
class Extreme:
    """`pulls` has, for each answer to each question, how it moves the log-odds in the direction of the climb."""

    truth: bool
    held: dict[str, Floats]
    chance: float  # that the claim has this truth, under the held answers
    pulls: Floats


class Climber:
    def __init__(self, case: ProofCase) -> None:
        self._case = case
        self._query = case.engine.query(
            case.remaining, (replace(case.claim, negated=not case.claim.negated), case.claim)
        )
        self.starts = self._query.starts[:-1]
        self.widths = np.diff(self._query.starts)
        self.today = self._query(case.answers, case.likelihoods)

    def climb(self, truth: bool, budget: Budget) -> Extreme:
        """Hold each question at the answer that pulls hardest, and repeat while that helps."""
        case = self._case
        lanes = self.today
        best = Extreme(truth, {}, lanes.chances[int(truth)], self._pulls(lanes.beliefs, truth))
        for _ in range(ROUNDS):
            changes = self._changes(best)
            if not changes:
                break
            budget.check()
            held = best.held | changes
            lanes = self._query(case.answers, self._soft(held))
            if not lanes.exact or lanes.chances[int(truth)] <= best.chance:
                break
            best = Extreme(truth, held, lanes.chances[int(truth)], self._pulls(lanes.beliefs, truth))
        return best

    def witness(self, extreme: Extreme, band: Band, budget: Budget) -> dict[str, str] | None:
        """A possible completion near the held answers, if the engine confirms that it leaves the band."""
        case = self._case
        fixed = {}
        if self._wide and not _leaves(extreme.chance, extreme.truth, band):
            fixed = self._press_on(extreme, band, budget)
        if not (fixed or _leaves(extreme.chance, extreme.truth, band)):
            return None
        budget.check()
        soft = self._soft({} if fixed else extreme.held, case.assuming(extreme.truth))
        return case.witness_like(fixed, soft, band)

    def _press_on(self, extreme: Extreme, band: Band, budget: Budget) -> dict[str, str]:
        """Go on greedily with plain answers. A gate's lowest state couples nothing, so many can be taken at once."""
        case = self._case
        pulls = extreme.pulls
        fixed = {name: self._state(name, vector.argmax()) for name, vector in extreme.held.items()}
        with suppress(ImpossibleEvidence):
            for _ in range(FURTHER_ROUNDS):
                budget.check()
                pulling = [(name, state, gain) for name, state, gain in self._pulling(pulls) if name not in fixed]
                if not pulling:
                    break
                for place, (name, state, gain) in enumerate(pulling):
                    if place < HELD_PER_ROUND or (gain > LIKE_GAIN * pulling[0][2] and self._is_lowest(name, state)):
                        fixed[name] = self._state(name, state)
                lanes = self._query({**case.answers, **fixed}, case.likelihoods)
                if not lanes.exact:
                    break
                if _leaves(lanes.chances[int(extreme.truth)], extreme.truth, band):
                    return fixed
                pulls = self._pulls(lanes.beliefs, extreme.truth)
        return {}

    def settling(self, extreme: Extreme) -> Floats:
        """For each question, the log-odds that the extreme completion is expected to lose when it is answered."""
        best = np.repeat(np.maximum.reduceat(extreme.pulls, self.starts), self.widths)
        return np.add.reduceat(self.today.beliefs[0] * (best - extreme.pulls), self.starts)

    def _soft(self, held: dict[str, Floats], given: dict[str, Floats] | None = None) -> dict[str, Floats]:
        known = given or self._case.likelihoods
        return {**held, **{name: vector * held.get(name, 1.0) for name, vector in known.items()}}

    def _pulls(self, beliefs: Floats, truth: bool) -> Floats:
        """By column: log Pr(answer | the claim has this truth) - log Pr(answer | it has the other)."""
        logs = np.log(np.maximum(beliefs[1:], 1e-300))
        pulls = np.clip(logs[int(truth)] - logs[int(not truth)], -STRONGEST_PULL, STRONGEST_PULL)
        # An answer far rarer than FAINT is possible only if another held answer changes too, so it must not attract.
        return np.where(beliefs[0] > FAINT**1.5, pulls, -STRONGEST_PULL)

    def _pulling(self, pulls: Floats) -> Iterator[tuple[str, int, float]]:
        """Each question that can still pull, with its hardest-pulling answer and that pull; hardest first."""
        gains = np.maximum.reduceat(pulls, self.starts)
        at_gain = np.flatnonzero(pulls == np.repeat(gains, self.widths))
        states = at_gain[np.searchsorted(at_gain, self.starts)] - self.starts
        for index in np.argsort(-gains, kind="stable")[: np.count_nonzero(gains > NO_PULL)].tolist():
            yield self._case.remaining[index], states[index], gains[index]

    def _changes(self, extreme: Extreme) -> dict[str, Floats]:
        pulling = islice(self._pulling(extreme.pulls), HELD_PER_ROUND if self._wide else None)
        return {name: _holding(len(self._case.network.variables[name].states), state) for name, state, _ in pulling}

    def _state(self, name: str, state: SupportsIndex) -> str:
        return self._case.network.variables[name].states[state]

    def _is_lowest(self, name: str, state: int) -> bool:
        gate = self._case.network.variables[name].distribution
        return isinstance(gate, Gate) and state == (len(gate.leak) - 1 if gate.descending else 0)

    @cached_property
    def _wide(self) -> bool:
        questions = map(self._case.network.variables.__getitem__, self._case.remaining)
        return any(isinstance(each.distribution, Gate) and len(each.parents) > WIDE_GATE for each in questions)


def _holding(size: int, state: int) -> Floats:
    vector = np.full(size, FAINT)
    vector[state] = 1
    return vector


def _leaves(chance: float, truth: bool, band: Band) -> bool:
    return not band[0] <= (chance if truth else 1 - chance) <= band[1]
