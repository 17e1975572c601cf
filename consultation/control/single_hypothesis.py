"""The guide for one hypothesis: the 1993 paper's loop of choosing a question and deciding whether to stop."""

import time
from collections.abc import Mapping, Sequence

import numpy as np

from consultation.control.questions import Questions
from consultation.control.repairs import Repairs
from consultation.control.results import TIE, Advice, Monitor, Ranking, Standing, Status, Verdict, band, standing
from consultation.control.settings import GuideSettings
from consultation.control.stopping import ALLOWED_RISK, Stopping
from consultation.control.utility import ranked, utilities
from networks.diagnostic_model import Model
from networks.engine.events import Event
from networks.engine.network import Answers
from networks.engine.proofs.survival import least_risks
from networks.engine.results import Lanes


class SingleGuide:
    def __init__(self, model: Model, settings: GuideSettings, questions: Questions) -> None:
        assert settings.hypothesis
        self._model, self._settings, self._questions = model, settings, questions
        self._subject, self._claim = settings.hypothesis[0], Event.of(*settings.hypothesis)
        self._query = model.engine.query(questions.names, [self._claim])
        costs = np.array(list(questions.costs.values()))
        self._costs = None if (costs == 1).all() else costs
        self._stopping = Stopping(model, settings.threshold, settings.stop_rule)
        self._repairs = Repairs(model)

    def rank(self, answers: Answers) -> Ranking:
        return self._ranking(self._query(answers), answers)

    def check(self, answers: Answers, seconds: float, monitor: Monitor | None) -> Verdict:
        start, lanes = time.perf_counter(), self._model.engine.query((), [self._claim])(answers)
        return self._stopping.check(
            self._claim,
            answers,
            self._questions.remaining(answers),
            lanes.chances[0],
            seconds=seconds - (time.perf_counter() - start),
            exact=lanes.exact,
            monitor=monitor,
        )

    def advise(self, answers: Answers, seconds: float, tried: Sequence[str], monitor: Monitor | None) -> Advice:
        start, likelihoods = time.perf_counter(), self._repairs.likelihoods(tried)
        lanes, remaining = self._query(answers, likelihoods), self._questions.remaining(answers)
        belief, ranking = float(lanes.chances[0]), self._ranking(lanes, answers)
        now, diagnoses = standing(belief, self._settings.threshold), [(self._subject, belief)]
        if opening := self._questions.next_opening(answers):
            return Advice(opening, "open", diagnoses=diagnoses, ranking=ranking, exact=lanes.exact)
        decision = self._stopping.decide(
            self._claim,
            answers,
            remaining,
            belief,
            seconds=seconds - (time.perf_counter() - start),
            exact=lanes.exact,
            likelihoods=likelihoods,
            monitor=monitor,
        )
        question = None
        if not decision.stop:
            question = self._best(ranking, decision.settling) or min(  # none matters alone, but several together may
                self._stopping.bearing(self._claim, answers, remaining, likelihoods) or remaining,
                key=self._questions.costs.__getitem__,
            )
        verdict = decision.verdict
        status: Status = now if decision.stop else verdict.status if verdict else "unknown"
        if status == "unknown" and self._cannot_stop(lanes, answers, now):  # so no worker need look into it
            status, verdict = "open", None
        skipped = []
        if decision.stop:
            skipped = self._stopping.skipped_that_matter(
                self._claim,
                answers,
                remaining,
                belief,
                guaranteed=decision.guaranteed,
                exact=lanes.exact,
                likelihoods=likelihoods,
            )
        return Advice(
            question,
            status,
            guaranteed=decision.guaranteed,
            diagnoses=diagnoses,
            shortlist=[] if now == "ruled_out" else [self._subject],
            actions=self._repairs.recommend(answers, tried) if decision.stop else [],
            ranking=ranking,
            verdict=verdict,
            confidence=decision.confidence,
            exact=lanes.exact,
            sampling_confidence=decision.sampling_confidence,
            skipped=skipped,
        )

    def _ranking(self, lanes: Lanes, answers: Answers) -> Ranking:
        values = utilities(self._settings.utility, lanes, self._query.starts)
        ranking = ranked(self._questions.names, values, self._costs)
        return [entry for entry in ranking if entry[0] not in answers] if None in answers.values() else ranking

    def _cannot_stop(self, lanes: Lanes, answers: Answers, now: Standing) -> bool:
        """Whether a single remaining question already shows that the stop rule is not met."""
        risks = least_risks(lanes, self._query.starts, band(now, self._settings.threshold))
        allowed = ALLOWED_RISK if self._settings.stop_rule == "likely" else TIE
        return any(self._questions.names[index] not in answers for index in np.flatnonzero(risks > allowed).tolist())

    def _best(self, ranking: Ranking, settling: Mapping[str, float]) -> str | None:
        """Moving the belief and disarming the extreme completions count equally: either alone asks more questions."""
        costs = self._questions.costs
        moves = _relative(dict(ranking))
        settles = _relative({name: value / costs[name] for name, value in settling.items()})
        return max(moves | settles, key=lambda name: moves.get(name, 0) + settles.get(name, 0), default=None)


def _relative(values: Mapping[str, float]) -> dict[str, float]:
    best = max(values.values(), default=1.0)
    return {name: value / best for name, value in values.items()}
