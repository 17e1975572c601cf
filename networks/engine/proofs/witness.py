"""A quick, incomplete search for the completion that moves a belief furthest. Its failure proves nothing.

Answers are *held* by soft evidence that is all but certain. One propagation then tells, for every question at once,
what changing its answer alone would do to the odds.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from networks.engine.network import Floats, Gate
from networks.engine.proofs.budget import Budget
from networks.engine.proofs.case import SEED, Band, Case, outside

FAINT = 1e-24  # the likelihood of an answer that is not the held one
ROUNDS = 4
NO_PULL = 1e-9  # what rounding leaves of none
STRONGEST_PULL = 20.0  # in log-odds; stands for an answer that decides the claim
WIDE_GATE = 6  # parents; holding many such gates couples too many causes
HELD_PER_ROUND = 3  # where there are wide gates


@dataclass(frozen=True)
class Extreme:
    """`pulls` has, for each answer to each question, how it moves the log-odds in the direction of the climb."""

    truth: bool
    held: dict[str, Floats]
    chance: float  # that the claim has this truth, under the held answers
    pulls: Floats


class Climber:
    def __init__(self, case: Case) -> None:
        self._case = case
        self._query = case.engine.query(
            case.remaining, (replace(case.claim, negated=not case.claim.negated), case.claim)
        )
        self.starts = self._query.starts[:-1]
        self.widths = np.diff(self._query.starts)
        self.today = self._query(case.answers, case.likelihoods)

    def climb(self, truth: bool, budget: Budget) -> Extreme:
        """Hold each question at the answer that pulls hardest, and repeat while that helps."""
        case, lanes = self._case, self.today
        best = Extreme(truth, {}, lanes.chances[int(truth)], self._pulls(lanes.beliefs, truth))
        for _ in range(ROUNDS):
            if not (changes := self._changes(best)):
                break
            budget.check()
            held = best.held | changes
            lanes = self._query(case.answers, self._soft(held))
            if not lanes.exact or lanes.chances[int(truth)] <= best.chance:
                break
            best = Extreme(truth, held, lanes.chances[int(truth)], self._pulls(lanes.beliefs, truth))
        return best

    def witness(self, extreme: Extreme, band: Band) -> dict[str, str] | None:
        """A possible completion near the held answers, if the engine confirms that it leaves the band."""
        case = self._case
        if not outside(np.array(extreme.chance if extreme.truth else 1 - extreme.chance), band):
            return None
        soft = self._soft(extreme.held, case.assuming(extreme.truth))
        drawn = case.engine.sample(case.answers, 1, np.random.default_rng(SEED), case.remaining, likelihoods=soft)
        return case.named(drawn.states[0]) if outside(case.beliefs_after(drawn.states), band)[0] else None

    def settling(self, extreme: Extreme) -> Floats:
        """For each question, the log-odds that the extreme completion is expected to lose when it is answered."""
        best = np.repeat(np.maximum.reduceat(extreme.pulls, self.starts), self.widths)
        return np.add.reduceat(self.today.beliefs[0] * (best - extreme.pulls), self.starts)

    def _soft(self, held: dict[str, Floats], given: dict[str, Floats] | None = None) -> dict[str, Floats]:
        known = given or self._case.likelihoods
        return {**held, **{name: vector * held.get(name, 1.0) for name, vector in known.items()}}

    def _pulls(self, beliefs: Floats, truth: bool) -> Floats:
        logs = np.log(np.maximum(beliefs[1:], 1e-300))
        pulls = np.clip(logs[int(truth)] - logs[int(not truth)], -STRONGEST_PULL, STRONGEST_PULL)
        return np.where(beliefs[0] > FAINT**1.5, pulls, -STRONGEST_PULL)  # fainter still: it breaks a second answer

    def _changes(self, extreme: Extreme) -> dict[str, Floats]:
        gains = np.maximum.reduceat(extreme.pulls, self.starts)
        changes = {}
        for index in np.argsort(-gains)[: min(np.count_nonzero(gains > NO_PULL), self._per_round)].tolist():
            start, width = self.starts[index], self.widths[index]
            changes[self._case.remaining[index]] = vector = np.full(width, FAINT)
            vector[extreme.pulls[start : start + width].argmax()] = 1
        return changes

    @cached_property
    def _per_round(self) -> int:
        questions = [self._case.network.variables[name] for name in self._case.remaining]
        wide = any(isinstance(each.distribution, Gate) and len(each.parents) > WIDE_GATE for each in questions)
        return HELD_PER_ROUND if wide else len(questions)
