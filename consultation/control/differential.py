"""The guide with no hypothesis: what explains this problem, and what is the cheapest way to be rid of it?"""

import time
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from acquisition.knowledge.slots import Slot
from consultation.control.believer import Believer
from consultation.control.candidates import CandidateSet, CauseGroup, any_event
from consultation.control.fault_beliefs import FaultBeliefs, Situation
from consultation.control.next_steps import Choice, NextSteps, as_ranking
from consultation.control.questions import Questions
from consultation.control.remedies import Remedies
from consultation.control.repairs import Repairs
from consultation.control.reporting import Reporter
from consultation.control.results import Advice, Monitor, Ranking, Verdict
from consultation.control.screens import Screens
from consultation.control.settings import GuideSettings
from consultation.control.stopping import StopDecision, Stopping
from networks.diagnostic_model import Model
from networks.engine.network import Answers
from workspace.errors import InputError


class _Proof(NamedTuple):
    """What a stop rule found. `confirmed` is the candidate that the network itself has past the threshold."""

    decision: StopDecision
    confirmed: CauseGroup | None
    skipped: list[str]


class DifferentialGuide:
    """Stateless and thread-safe."""

    def __init__(self, model: Model, settings: GuideSettings, questions: Questions) -> None:
        self._model = model
        self._settings = settings
        self._questions = questions
        self.candidates = CandidateSet(model, model.analysis, questions.names, settings.diagnoses)
        if not self.candidates.groups:
            raise InputError("The model has no diagnoses: give the guide a hypothesis", field="hypothesis")
        self.repairs = Repairs(model)
        self.believer = Believer(self.candidates, self.repairs, questions.names, settings.doubt)
        self.screens = Screens(model, questions)
        remedies = Remedies(model, self.candidates, settings)
        self._next_steps = NextSteps(questions, self.screens, remedies)
        self._reporter = Reporter(model, self.candidates, self.repairs, remedies, settings.threshold)

    def label(self, id_: str) -> str:
        self.candidates.state_of(id_)
        return self.candidates.labels[id_]

    def rank(self, answers: Answers) -> Ranking:
        now = self.believer.situation(answers)
        return as_ranking(self._next_steps.ranked(now, self.believer.beliefs(now).prospects()))

    def check(self, answers: Answers, seconds: float, monitor: Monitor | None) -> Verdict:
        """The verdict on the network's leading candidate."""
        deadline = time.perf_counter() + seconds
        now = self.believer.situation(answers)
        beliefs = self.believer.network.beliefs(now)
        chances = beliefs.present[self.candidates.group_faults]
        return self._stopping.check(
            any_event(self.candidates.groups[chances.argmax()].members),
            now.answers,
            self.screens.remaining(now.answers),
            float(chances.max()),
            seconds=deadline - time.perf_counter(),
            exact=beliefs.exact,
            monitor=monitor,
        )

    def advise(
        self, answers: Answers, seconds: float, tried: Sequence[str], monitor: Monitor | None, found: Collection[str]
    ) -> Advice:
        deadline = time.perf_counter() + seconds
        now = self.believer.situation(answers, tried, found)
        beliefs = self.believer.beliefs(now)
        choice = self._choose(now, beliefs)
        budget = self._settings.max_questions
        if budget is not None and self.screens.count(answers) >= budget:
            return self._report(now, beliefs, choice._replace(question=None))
        opening = [*self.screens.opening(answers), *(name for name in self._questions.opening if name not in answers)]
        if opening:
            return self._report(now, beliefs, Choice(opening[0], None, choice.ranking))
        if self._settings.stop_rule == "economical":
            return self._economical(now, beliefs, choice)
        return self._by_stop_rule(now, beliefs, choice, self._prove(now, deadline, monitor))

    def _choose(self, now: Situation, beliefs: FaultBeliefs) -> Choice:
        shortcuts = self._reporter.shortcuts(now, beliefs)
        choice = self._next_steps.choose(now, beliefs.prospects(), shortcuts)
        if choice.question is None and not self.believer.table:
            for prospects in self.believer.doubting_network.prospects_in_pairs(now):
                paired = self._next_steps.choose(now, prospects, shortcuts)
                if paired.question:
                    return paired
        return choice

    def _economical(self, now: Situation, beliefs: FaultBeliefs, choice: Choice) -> Advice:
        """A repair that beats every question ends the asking if its cause is confirmed, and is a shortcut if not."""
        if choice.question is None or choice.repair is None:
            return self._report(now, beliefs, choice)
        if self._reporter.confirmed(now, beliefs):
            return self._report(now, beliefs, choice._replace(question=None))
        advice = self._report(now, beliefs, choice)
        if not advice.actions or any(map(self._cost_is_guessed, advice.together)):
            return advice
        return replace(advice, try_first=advice.actions[0])

    def _cost_is_guessed(self, question: str) -> bool:
        number = self._model.numbers.get(Slot("cost", question))
        return number is not None and number.guessed and question not in self._settings.costs

    def _by_stop_rule(self, now: Situation, beliefs: FaultBeliefs, choice: Choice, proof: _Proof) -> Advice:
        decision = proof.decision
        if not decision.stop:
            settling = sorted(
                decision.settling, key=lambda name: -decision.settling[name] / self._questions.costs[name]
            )
            wanted = [choice.question, *settling, *dict(choice.ranking), *self.screens.remaining(now.answers)]
            question = next(filter(None, (self.screens.way_to(name, now.answers) for name in wanted if name)))
            advice = self._report(now, beliefs, Choice(question, None, choice.ranking))
            unknown = decision.verdict is not None and decision.verdict.status == "unknown"
            return replace(advice, verdict=decision.verdict, status="unknown" if unknown else "open")
        advice = self._report(now, beliefs, choice._replace(question=None))
        proven = set(proof.confirmed.causes if proof.confirmed else ())
        if proven != set(advice.shortlist if advice.status == "confirmed" else ()):
            return advice  # doubt has changed the verdict, so the proof is not of this one
        return replace(
            advice,
            guaranteed=decision.guaranteed,
            verdict=decision.verdict,
            confidence=decision.confidence,
            sampling_confidence=decision.sampling_confidence,
            skipped=proof.skipped,
        )

    def _prove(self, now: Situation, deadline: float, monitor: Monitor | None) -> _Proof:
        """The stop rule must hold for the confirmed candidate. With none, it must hold for every one."""
        beliefs = self.believer.network.beliefs(now)
        chances = beliefs.present[self.candidates.group_faults]
        confirmed = self._reporter.confirmed(now, beliefs)
        remaining = self.screens.remaining(now.answers)
        likelihoods = self.repairs.likelihoods(now.tried)
        weakest = StopDecision(True, guaranteed=beliefs.exact)
        skipped: dict[str, None] = {}
        for number in np.argsort(-chances, kind="stable").tolist():
            group = self.candidates.groups[number]
            if now.aside[self.candidates.group_faults[number]] or confirmed not in (None, group):
                continue
            case = (any_event(group.members), now.answers, remaining, float(chances[number]))
            seconds = deadline - time.perf_counter()
            decision = self._stopping.decide(
                *case, seconds=seconds, exact=beliefs.exact, likelihoods=likelihoods, monitor=monitor
            )
            if not decision.stop and remaining:
                return _Proof(decision, confirmed, [])
            if weakest.guaranteed and (confirmed or not decision.guaranteed):
                weakest = replace(decision, stop=True)
            if not skipped:
                facts = {"guaranteed": decision.guaranteed, "exact": beliefs.exact}
                skipped = dict.fromkeys(self._stopping.skipped_that_matter(*case, **facts, likelihoods=likelihoods))
        return _Proof(weakest, confirmed, list(skipped))

    def _report(self, now: Situation, beliefs: FaultBeliefs, choice: Choice) -> Advice:
        together = self.screens.together(choice.question, now.answers) if choice.question else []
        return self._reporter.advice(now, beliefs, choice, together)

    @cached_property
    def _stopping(self) -> Stopping:
        return Stopping(self.candidates.model, self._settings.threshold, self._settings.stop_rule)
