"""The stop rules: whether the remaining questions can, or are likely to, change a claim's standing."""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np

from consultation.control.results import Monitor, Standing, StopRule, Verdict, band, standing
from networks.diagnostic_model import Model
from networks.engine.events import Event
from networks.engine.network import Answers, Floats
from networks.engine.proofs.budget import Budget, GaveUp
from networks.engine.proofs.case import Band, ProofCase
from networks.engine.proofs.prover import Prover
from networks.engine.proofs.survival import CONFIDENCE, Survival, martingale_risk
from networks.engine.proofs.witness import NO_PULL, Climber
from workspace.errors import TooLarge

ALLOWED_RISK = 0.01  # of the `likely` rule: the chance that the remaining answers change the standing
PROOF_AFTER_LIKELY = 0.05  # seconds; the consultation ends either way, and a proof only improves the wording
SKIPPED_SECONDS = 0.2  # to find which skipped questions matter; past it, the rest count as mattering
SAMPLING_SHARE = 0.7  # of the time; the rest is for a proof

UNKNOWN = Verdict("unknown", 0.0, 1.0)


@dataclass(frozen=True)
class StopDecision:
    """`verdict` is "unknown" only if more time might have led to a stop, and None if nothing was proven or refuted.

    `confidence` is a lower bound on the chance that the standing survives. `settling` says, for each question,
    how much its answer is expected to take from the most extreme completions.
    """

    stop: bool
    verdict: Verdict | None = None
    guaranteed: bool = False
    confidence: float | None = None
    sampling_confidence: float | None = None
    settling: Mapping[str, float] = field(default_factory=dict)


class Stopping:
    """Thread-safe. `belief` is the claim's chance under the answers and `likelihoods`; `exact` is False if sampled."""

    def __init__(self, model: Model, threshold: float, rule: StopRule) -> None:
        self._model = model
        self._threshold = threshold
        self._rule = rule
        self._prover = Prover(model.network)

    def check(
        self,
        claim: Event,
        answers: Answers,
        remaining: Sequence[str],
        belief: float,
        *,
        seconds: float,
        exact: bool = True,
        likelihoods: Mapping[str, Floats] | None = None,
        monitor: Monitor | None = None,
    ) -> Verdict:
        if not exact:
            return UNKNOWN
        case = self._case(claim, answers, remaining, belief, likelihoods)
        budget = Budget(seconds, monitor)
        if self._prover.is_small(case):  # a proof is quick, and gives exact bounds where a witness gives none
            return self._prove(case, budget)
        return self._climb(case, budget)[0] or self._prove(case, budget)

    def decide(
        self,
        claim: Event,
        answers: Answers,
        remaining: Sequence[str],
        belief: float,
        *,
        seconds: float,
        exact: bool = True,
        likelihoods: Mapping[str, Floats] | None = None,
        monitor: Monitor | None = None,
    ) -> StopDecision:
        case = self._case(claim, answers, remaining, belief, likelihoods)
        budget = Budget(seconds, monitor)
        risk = martingale_risk(belief, self._band(case))
        surely_likely = self._rule == "likely" and risk <= ALLOWED_RISK
        if not exact:
            return StopDecision(surely_likely or not remaining, confidence=1 - risk if surely_likely else None)
        if surely_likely:
            return self._likely_stop(case, budget, None, StopDecision(True, confidence=1 - risk))
        if self._rule == "likely" and remaining:
            return self._decide_by_sampling(case, budget)
        verdict, settling = self._climb(case, budget)
        return _by_verdict(verdict or self._prove(case, budget), settling)

    def bearing(
        self, claim: Event, answers: Answers, remaining: Sequence[str], likelihoods: Mapping[str, Floats] | None
    ) -> list[str]:
        """The remaining questions that the graph does not separate from the claim."""
        return self._prover.bearing(self._case(claim, answers, remaining, math.nan, likelihoods))

    def skipped_that_matter(
        self,
        claim: Event,
        answers: Answers,
        remaining: Sequence[str],
        belief: float,
        *,
        guaranteed: bool,
        exact: bool = True,
        likelihoods: Mapping[str, Floats] | None = None,
    ) -> list[str]:
        """At an ending: the skipped questions with which it would not have ended, or not with its guarantee.

        If they only matter together, it names all that bear on the claim.
        """
        skipped = [name for name, state in answers.items() if state is None]
        if not skipped:
            return []
        case = self._case(claim, answers, [*remaining, *skipped], belief, likelihoods)
        bearing = set(self._prover.bearing(case))
        suspects = [name for name in skipped if name in bearing]
        if not exact or not suspects:
            return suspects
        budget = Budget(SKIPPED_SECONDS)

        def still_ends(reopened: Sequence[str]) -> bool:
            wider = replace(case, remaining=[*remaining, *reopened])
            if guaranteed:
                return _by_verdict(self._climb(wider, budget)[0] or self._prove(wider, budget)).stop
            seconds = max(budget.left, 0)
            return self.decide(claim, answers, wider.remaining, belief, seconds=seconds, likelihoods=likelihoods).stop

        if still_ends(suspects):
            return []
        return [name for name in suspects if not still_ends([name])] or suspects

    def _decide_by_sampling(self, case: ProofCase, budget: Budget) -> StopDecision:
        if not self._prover.can_start(budget):
            return StopDecision(False, UNKNOWN)
        survival = Survival(case, self._band(case), ALLOWED_RISK)
        try:
            holds = survival.holds(budget.share(SAMPLING_SHARE))
        except (GaveUp, TooLarge):
            proof = UNKNOWN if survival.witness else self._prove(case, budget)
            return _by_verdict(UNKNOWN if proof.status == "open" else proof)
        seen = Verdict("open", 0.0, 1.0, survival.witness) if survival.witness else None
        if not holds:
            return _by_verdict(seen or self._prove(case, budget))
        stop = StopDecision(True, confidence=1 - ALLOWED_RISK, sampling_confidence=CONFIDENCE)
        return self._likely_stop(case, budget, seen, stop)

    def _likely_stop(self, case: ProofCase, budget: Budget, known: Verdict | None, stop: StopDecision) -> StopDecision:
        brief = budget.share(1, at_most=PROOF_AFTER_LIKELY)
        verdict = known or self._climb(case, brief)[0] or self._prove(case, brief)
        proven = _by_verdict(verdict)
        if proven.stop:
            return proven
        return StopDecision(
            True, verdict if verdict.witness else None, False, stop.confidence, stop.sampling_confidence
        )

    def _climb(self, case: ProofCase, budget: Budget) -> tuple[Verdict | None, dict[str, float]]:
        """An open verdict if a quick search finds a witness, and what each question would do to settle it."""
        if not case.remaining or not self._prover.can_start(budget):
            return None, {}
        limits = self._band(case)
        low, high = limits
        climber = Climber(case)
        verdict = None
        settling = np.zeros(len(case.remaining))
        with suppress(GaveUp, TooLarge):
            for truth, edge in ((True, high), (False, 1 - low)):
                if edge < 1:
                    extreme = climber.climb(truth, budget)
                    settling += climber.settling(extreme)
                    witness = None if verdict else climber.witness(extreme, limits, budget)
                    if witness:
                        verdict = Verdict("open", 0.0, 1.0, witness)
        return verdict, {
            case.remaining[index]: float(settling[index]) for index in np.flatnonzero(settling > NO_PULL).tolist()
        }

    def _prove(self, case: ProofCase, budget: Budget) -> Verdict:
        outcome = self._prover.prove(case, self._band(case), budget)
        low = min(outcome.low, case.belief)
        high = max(outcome.high, case.belief)
        if outcome.proven:
            return self._proven(standing(case.belief, self._threshold), low, high)
        return Verdict("open" if outcome.witness else "unknown", low, high, outcome.witness)

    def _proven(self, status: Standing, low: float, high: float) -> Verdict:
        if status == "inconclusive":  # what lies beyond a threshold is only the rounding of a tie
            low, high = np.clip([low, high], 1 - self._threshold, self._threshold).tolist()
        return Verdict(status, low, high)

    def _band(self, case: ProofCase) -> Band:
        return band(standing(case.belief, self._threshold), self._threshold)

    def _case(
        self,
        claim: Event,
        answers: Answers,
        remaining: Sequence[str],
        belief: float,
        likelihoods: Mapping[str, Floats] | None,
    ) -> ProofCase:
        given = {name: state for name, state in answers.items() if state is not None}
        soft = {name: np.asarray(vector, float) for name, vector in (likelihoods or {}).items()}
        return ProofCase(self._model.network, self._model.engine, claim, given, list(remaining), soft, float(belief))


def _by_verdict(verdict: Verdict, settling: Mapping[str, float] | None = None) -> StopDecision:
    proven = verdict.status not in ("open", "unknown")
    return StopDecision(proven, verdict, guaranteed=proven, settling=settling or {})
