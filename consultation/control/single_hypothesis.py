"""The guide for one hypothesis: the 1993 paper's loop of choosing a question and deciding whether to stop."""

import time
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np

from consultation.control.questions import Questions
from consultation.control.repairs import Repairs
from consultation.control.results import (
    TIE,
    Advice,
    Candidate,
    Monitor,
    Ranking,
    Standing,
    Status,
    Verdict,
    band,
    standing,
)
from consultation.control.screens import Screens
from consultation.control.settings import GuideSettings
from consultation.control.stopping import ALLOWED_RISK, Stopping
from consultation.control.utility import DIRECT_UTILITIES, ranked, utilities
from networks.diagnostic_model import Model
from networks.engine.direct_query import DirectQuery
from networks.engine.events import Event
from networks.engine.network import Answers
from networks.engine.proofs.survival import least_risks
from networks.engine.results import Lanes


class SingleGuide:
    def __init__(self, model: Model, settings: GuideSettings, questions: Questions) -> None:
        assert settings.hypothesis
        self._model = model
        self._settings = settings
        self._questions = questions
        self._subject = settings.hypothesis[0]
        self._claim = Event.of(*settings.hypothesis)
        self._query = model.engine.query(questions.names, [self._claim])
        costs = np.array(list(questions.costs.values()))
        self._costs = None if (costs == 1).all() else costs
        self._idle_queries: list[DirectQuery] = []  # a thread takes one out while it uses it
        self._by_entropy = settings.utility == "entropy"
        self._names = questions.names
        self._stopping = Stopping(model, settings.threshold, settings.stop_rule)
        self.repairs = Repairs(model)
        self.screens = Screens(model, questions)
        self._has_conditions = bool(model.analysis and model.analysis.deciding)
        self._label = model.labels[self._subject]

    def rank(self, answers: Answers) -> Ranking:
        try:
            direct = self._idle_queries.pop()
        except IndexError:
            ranking = self._ranking(self._query(answers), answers)
            made = self._query.direct()
            if made:
                self._idle_queries.append(made)
            return ranking
        try:
            if not direct.run(answers):
                return self._ranking(self._query(answers), answers)
            values = DIRECT_UTILITIES.call(self._by_entropy, direct.beliefs, direct.chances, self._query.starts, 0)
        finally:
            self._idle_queries.append(direct)
        ranking = ranked(self._names, values, self._costs)
        return self._applicable(ranking, answers) if self._has_conditions else ranking

    def check(self, answers: Answers, seconds: float, monitor: Monitor | None) -> Verdict:
        start = time.perf_counter()
        lanes = self._model.engine.query((), [self._claim])(answers)
        return self._stopping.check(
            self._claim,
            answers,
            self._remaining(answers),
            lanes.chances[0],
            seconds=seconds - (time.perf_counter() - start),
            exact=lanes.exact,
            monitor=monitor,
        )

    def advise(
        self,
        answers: Answers,
        seconds: float,
        tried: Sequence[str],
        monitor: Monitor | None,
        found: Collection[str],
        complaint: str,
    ) -> Advice:
        """With one hypothesis, nothing is set aside as `found`, and a `complaint` is no evidence."""
        start = time.perf_counter()
        likelihoods = self.repairs.likelihoods(tried)
        lanes = self._query(answers, likelihoods)
        remaining = self._remaining(answers)
        belief = float(lanes.chances[0])
        ranking = self._ranking(lanes, answers)
        now = standing(belief, self._settings.threshold)
        diagnoses = [(self._subject, belief)]
        candidates = [Candidate([self._subject], belief, self._label)]
        so_far = Advice(None, "open", diagnoses=diagnoses, candidates=candidates, ranking=ranking, exact=lanes.exact)
        for name in (*self.screens.opening(answers), *self._questions.opening):
            opening = self.screens.way_to(name, answers)
            if opening:
                return replace(so_far, question=opening, together=self.screens.together(opening, answers))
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
            question = self._best(ranking, decision.settling)
            if not question:  # none matters alone, but several together may
                bearing = self._stopping.bearing(self._claim, answers, remaining, likelihoods)
                question = min(bearing or remaining, key=self._questions.costs.__getitem__)
            question = self.screens.way_to(question, answers)
        verdict = decision.verdict
        status: Status = now if decision.stop else verdict.status if verdict else "unknown"
        if status == "unknown" and self._cannot_stop(lanes, answers, now):  # so no worker need look into it
            status = "open"
            verdict = None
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
        return replace(
            so_far,
            question=question,
            together=self.screens.together(question, answers) if question else [],
            status=status,
            guaranteed=decision.guaranteed,
            shortlist=[] if now == "ruled_out" else [self._subject],
            actions=self.repairs.recommend(answers, tried) if decision.stop else [],
            verdict=verdict,
            confidence=decision.confidence,
            sampling_confidence=decision.sampling_confidence,
            skipped=skipped,
        )

    def _ranking(self, lanes: Lanes, answers: Answers) -> Ranking:
        values = utilities(self._settings.utility, lanes, self._query.starts)
        ranking = self._applicable(ranked(self._names, values, self._costs), answers)
        return [entry for entry in ranking if entry[0] not in answers] if None in answers.values() else ranking

    def _remaining(self, answers: Answers) -> list[str]:
        return self.screens.remaining(answers) if self._has_conditions else self._questions.remaining(answers)

    def _applicable(self, ranking: Ranking, answers: Answers) -> Ranking:
        if not self._has_conditions:
            return ranking
        return [entry for entry in ranking if self.screens.way_to(entry[0], answers)]

    def _cannot_stop(self, lanes: Lanes, answers: Answers, now: Standing) -> bool:
        """Whether a single remaining question already shows that the stop rule is not met."""
        risks = least_risks(lanes, self._query.starts, band(now, self._settings.threshold))
        allowed = ALLOWED_RISK if self._settings.stop_rule == "likely" else TIE
        risky = (self._names[index] for index in np.flatnonzero(risks > allowed).tolist())
        return any(self.screens.way_to(name, answers) for name in risky)

    def _best(self, ranking: Ranking, settling: Mapping[str, float]) -> str | None:
        """The question that scores highest on two counts together, each relative to the best question on that count.

        One is how far it moves the belief. The other is how much it takes from the most extreme completions.
        Going by either alone asks more questions.
        """
        costs = self._questions.costs
        moves = _relative(dict(ranking))
        settles = _relative({name: value / costs[name] for name, value in settling.items()})
        return max(moves | settles, key=lambda name: moves.get(name, 0) + settles.get(name, 0), default=None)


def _relative(values: Mapping[str, float]) -> dict[str, float]:
    best = max(values.values(), default=1.0)
    return {name: value / best for name, value in values.items()}
