"""The guide for one hypothesis: the 1993 paper's loop of choosing a question and deciding whether to stop."""

import time
from collections.abc import Mapping, Sequence

import numpy as np

from consultation.control.questions import Questions
from consultation.control.repairs import Repairs
from consultation.control.results import Advice, Monitor, Verdict, standing
from consultation.control.settings import GuideSettings
from consultation.control.stopping import Decision, Stopping
from consultation.control.utility import ranked, utilities
from networks.diagnostic_model import Model
from networks.engine.events import Event
from networks.engine.network import Answers
from networks.engine.results import Lanes

Ranking = list[tuple[str, float]]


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
        going_on = decision.verdict.status if decision.verdict else "unknown"
        return Advice(
            None if decision.stop else self._choose(ranking, decision, now, remaining),
            now if decision.stop else going_on,
            guaranteed=decision.guaranteed,
            diagnoses=diagnoses,
            shortlist=[] if now == "ruled_out" else [self._subject],
            actions=self._repairs.recommend(answers, tried) if decision.stop else [],
            ranking=ranking,
            verdict=decision.verdict,
            confidence=decision.confidence,
            exact=lanes.exact,
            sampling_confidence=decision.sampling_confidence,
        )

    def _ranking(self, lanes: Lanes, answers: Answers) -> Ranking:
        values = utilities(self._settings.utility, lanes, self._query.starts)
        ranking = ranked(self._questions.names, values, self._costs)
        return [entry for entry in ranking if entry[0] not in answers] if None in answers.values() else ranking

    def _choose(self, ranking: Ranking, decision: Decision, now: str, remaining: Sequence[str]) -> str:
        if decision.settling and (now != "inconclusive" or not ranking):
            return max(decision.settling, key=lambda name: decision.settling[name] / self._questions.costs[name])
        return ranking[0][0] if ranking else remaining[0]
