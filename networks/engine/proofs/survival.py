"""How likely a belief is to stay in its band when every remaining question is answered."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from networks.engine.network import Floats
from networks.engine.proofs.budget import Budget, GaveUp
from networks.engine.proofs.case import SEED, Band, Completions, ProofCase, outside
from networks.engine.results import Lanes

CONFIDENCE = 0.95  # that a sampled "survives" is right
FIRST_BATCH = 4
LARGEST_BATCH = 128
MOST_DRAWS = 2000
VARIABLES_BETWEEN_CHECKS = 1000  # propagated between two looks at the clock
STAKES = np.array([0.2, 0.5, 0.8, 0.98])  # shares of the most that can be bet without ruin


def martingale_risk(belief: float, band: Band) -> float:
    """A bound on the chance of leaving the band: the final belief averages to today's (Markov's inequality)."""
    low, high = band
    if low == 0:
        return belief / high
    return (1 - belief) / (1 - low) if high == 1 else 1.0


def least_risks(lanes: Lanes, starts: NDArray[np.int64], band: Band) -> Floats:
    """By question: a lower bound on the chance of leaving the band, from Markov's inequality again.

    After an answer e, the belief ends in the band with a chance of at most Pr(h | e) / low, and of at most
    Pr(not h | e) / (1 - high). The bound is the sum over e of Pr(e) times what the smaller of these lacks of one.
    """
    (low, high) = band
    (plain, given) = lanes.beliefs[:2]
    with_claim = lanes.chances[0] * given
    returning = np.minimum(with_claim / low if low else plain, (plain - with_claim) / (1 - high) if high < 1 else plain)
    return np.add.reduceat(np.maximum(plain - returning, 0), starts[:-1])


@dataclass
class Survival:
    """A sequential test that the risk of leaving the band is at most `allowed`.

    Where it can, it draws completions as if the standing were wrong. Those that leave the band are then common,
    and weighting each by `edge / rival belief` makes their mean the risk divided by the martingale bound.
    """

    case: ProofCase
    band: Band
    allowed: float
    witness: dict[str, str] | None = None

    def holds(self, budget: Budget) -> bool:
        """A betting test: each draw multiplies the wealth by 1 + stake * (limit - loss) / (1 - limit).

        If the risk were too high, the wealth would reach 1 / (1 - CONFIDENCE) with a chance of at most 1 - CONFIDENCE.
        """
        case = self.case
        rng = np.random.default_rng(SEED)
        one_sided = self.band[0] == 0 or self.band[1] == 1
        rival = case.assuming(self.band[0] == 0) if one_sided else None
        limit = self.allowed / (martingale_risk(case.belief, self.band) if rival else 1.0)
        log_wealth = np.zeros(len(STAKES))
        lost = 0.0
        drawn = 0
        while drawn < MOST_DRAWS:
            budget.check()
            count = min(max(FIRST_BATCH, drawn), LARGEST_BATCH)
            samples = case.engine.sample(
                case.answers, count, rng, case.remaining, likelihoods=rival or case.likelihoods
            )
            if not samples.exact:
                raise GaveUp
            beliefs = self._beliefs_after(samples.states, budget)
            left = outside(beliefs, self.band)
            if self.witness is None and left.any():
                self.witness = case.named(samples.states[left.argmax()])
            losses = self._weights(beliefs[left]) if rival else np.ones(left.sum())
            losses = np.concatenate([losses, np.zeros(count - len(losses))])
            log_wealth += np.log1p(np.outer(STAKES, (limit - losses) / (1 - limit))).sum(axis=1)
            if np.exp(np.minimum(log_wealth, 50)).mean() * (1 - CONFIDENCE) >= 1:
                return True
            lost = lost + losses.sum()
            drawn = drawn + count
            if lost > limit * drawn + np.sqrt(limit * drawn):  # a false "no" only costs a further question
                break
        return False

    def _beliefs_after(self, completions: Completions, budget: Budget) -> Floats:
        step = max(1, VARIABLES_BETWEEN_CHECKS // len(self.case.network.variables))
        parts = []
        for first in range(0, len(completions), step):
            budget.check()
            parts.append(self.case.beliefs_after(completions[first : first + step]))
        return np.concatenate(parts)

    def _weights(self, beliefs: Floats) -> Floats:
        low, high = self.band
        return high / beliefs if low == 0 else (1 - low) / (1 - beliefs)
