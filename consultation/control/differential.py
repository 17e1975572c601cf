"""The guide with no hypothesis: it searches among all candidates, then confirms the one that leads."""

import time
from collections.abc import Collection, Sequence
from typing import NamedTuple

from acquisition.knowledge.schema import YES
from consultation.control.appraisal import Appraisal, Appraiser
from consultation.control.diagnosis import DifferentialAdvice
from consultation.control.questioning import Questioner
from consultation.control.questions import Questions
from consultation.control.reporting import Reporter
from consultation.control.results import Monitor, Ranking, Status, Verdict, band, standing
from consultation.control.settings import GuideSettings
from consultation.control.stopping import ALLOWED_RISK, StopDecision, Stopping
from consultation.control.suspects import Suspect, any_of
from networks.diagnostic_model import Model
from networks.engine.events import Event
from networks.engine.network import Answers
from networks.engine.proofs.survival import martingale_risk
from workspace.errors import InputError

# A question that would hardly move a confirmed belief, or hardly lessen the doubt left, only hunts for another fault.
LEAST_MOVE, LEAST_SHARE_OF_DOUBT = 0.002, 0.25
LONG_CONSULTATION = 24  # answers; before that, even such questions are asked until the stop rule is met
LEAST_CONFIDENCE = 0.9  # a weaker bound on the chance that a confirmation survives says nothing
LAST_LOOK = 0.05  # seconds for the stop rule when the consultation ends whatever it finds


class Step(NamedTuple):
    """A question, or else an ending, which is a confirmation if it has a `claim`."""

    question: str | None
    ranking: Ranking
    decision: StopDecision = StopDecision(stop=False)
    claim: Suspect | None = None


class DifferentialGuide:
    """Stateless and thread-safe."""

    def __init__(self, model: Model, settings: GuideSettings) -> None:
        self._settings, self._questions = settings, Questions(model.network, settings)
        self.appraiser = Appraiser(model, settings, self._questions.names)
        self.suspects = self.appraiser.suspects
        if not self.suspects.all:
            raise InputError("The model has no diagnoses: give the guide a hypothesis", field="hypothesis")
        self._questioner = Questioner(self.appraiser, self._questions, settings)
        self._reporter = Reporter(self.appraiser)
        self._stopping = Stopping(self.appraiser.model, settings.threshold, settings.stop_rule)

    def label(self, id_: str) -> str:
        self.suspects.state_of(id_)
        return self.suspects.labels[id_]

    def event(self, causes: Collection[str]) -> Event:
        """That any of these is present, as a claim about the appraiser's model."""
        return any_of(map(self.suspects.state_of, causes))

    def rank(self, answers: Answers) -> Ranking:
        now = self.appraiser.appraise(answers)
        return self._questioner.ranking(self._questioner.search(now)[0], now.answers)

    def check(self, answers: Answers, seconds: float, monitor: Monitor | None) -> Verdict:
        """The verdict on the leading candidate."""
        deadline, now = time.perf_counter() + seconds, self.appraiser.appraise(answers)
        return self._stopping.check(
            self.suspects.all[leader := now.beliefs.argmax()].event,
            now.answers,
            self._questions.remaining(now.answers),
            float(now.beliefs[leader]),
            seconds=deadline - time.perf_counter(),
            exact=now.exact,
            monitor=monitor,
        )

    def advise(
        self,
        answers: Answers,
        seconds: float,
        tried: Sequence[str] = (),
        monitor: Monitor | None = None,
        found: Collection[str] = (),
    ) -> DifferentialAdvice:
        deadline, now = time.perf_counter() + seconds, self.appraiser.appraise(answers, tried, found)
        return self._advice(now, self._step(now, deadline, monitor))

    def _step(self, now: Appraisal, deadline: float, monitor: Monitor | None) -> Step:
        threshold, suspects = self._settings.threshold, self.suspects.all
        if opening := self._questions.next_opening(now.answers):
            return Step(opening, self._questioner.ranking(self._questioner.search(now)[0], now.answers))
        if confirmed := [index for index in (now.beliefs > threshold).nonzero()[0] if suspects[index].possible]:
            leader = max(confirmed, key=now.beliefs.__getitem__)
            return self._confirm(suspects[leader], float(now.beliefs[leader]), now, deadline, monitor)
        values, worth_asking = self._questioner.search(now)
        ranking = self._questioner.ranking(values, now.answers)
        if worth_asking and ranking:
            return Step(ranking[0][0], ranking)
        for heading in self._reporter.confirmed_headings(now, threshold):
            if heading in self.suspects.diagnoses:  # a diagnosis itself, though no question says which sub-cause it is
                claim = Suspect((heading,), ((heading, YES),), (heading, YES))
                return self._confirm(claim, float(now.flat[self.appraiser.column[heading]]), now, deadline, monitor)
        return Step(
            None, ranking, StopDecision(True, guaranteed=now.exact and not self._questions.remaining(now.answers))
        )

    def _confirm(self, claim: Suspect, belief: float, now: Appraisal, deadline: float, monitor: Monitor | None) -> Step:
        threshold, likely = self._settings.threshold, self._settings.stop_rule == "likely"
        worth = self._questioner.weigh((claim,), now.answers, now.likelihoods)
        values, worth_asking = self._questioner.worthwhile(worth, max(LEAST_MOVE, LEAST_SHARE_OF_DOUBT * (1 - belief)))
        ranking = self._questioner.ranking(values, now.answers)
        if ranking and worth.upset > ALLOWED_RISK:  # one answer is too likely to overturn it: no rule can stop here
            return Step(ranking[0][0], ranking)
        worn_out = len(now.answers) >= LONG_CONSULTATION or not now.exact
        ending = likely and (not ranking or (worn_out and not worth_asking))
        remaining = self._questions.remaining(now.answers)
        decision = self._stopping.decide(
            claim.event,
            now.answers,
            remaining,
            belief,
            seconds=min(deadline - time.perf_counter(), LAST_LOOK if ending else float("inf")),
            exact=now.exact,
            likelihoods=now.likelihoods,
            monitor=monitor,
        )
        if ending and not decision.stop:
            witnessed = decision.verdict if decision.verdict and decision.verdict.witness else None
            bound = 1 - martingale_risk(belief, band("confirmed", threshold))
            decision = StopDecision(True, witnessed, confidence=bound if bound >= LEAST_CONFIDENCE else None)
        if decision.stop:
            return Step(None, ranking, decision, claim)
        if settling := decision.settling:  # only a proof is missing: ask what the witnesses depend on
            return Step(max(settling, key=lambda name: settling[name] / self._questions.costs[name]), ranking, decision)
        return Step(ranking[0][0] if ranking else remaining[0], ranking, decision)

    def _advice(self, now: Appraisal, step: Step) -> DifferentialAdvice:
        reporter, decision, question = self._reporter, step.decision, step.question
        status = self._status(now, step)
        if step.claim:
            shortlist = reporter.in_checking_order(now, step.claim.causes)
        else:
            shortlist = [] if status == "ruled_out" else reporter.shortlist(now)
        headings = reporter.confirmed_headings(now, self._settings.threshold)
        if step.claim:  # a second fault may have confirmed a heading of its own
            headings = [each for each in headings if each in self.suspects.lineage(shortlist[0])]
        actions, fixes = reporter.actions(now), self.appraiser.repairs.fixes
        opposite = self.appraiser.opposites.get(question or "")
        return DifferentialAdvice(
            question,
            status,
            guaranteed=decision.guaranteed,
            diagnoses=reporter.diagnoses(now),
            shortlist=shortlist,
            actions=actions,
            ranking=step.ranking,
            verdict=decision.verdict,
            confidence=decision.confidence,
            sampling_confidence=decision.sampling_confidence,
            exact=now.exact,
            candidates=reporter.candidates(now),
            headings=reporter.headings(now),
            heading=next(iter(headings), None),
            opposite=opposite if opposite in self._questions.costs and opposite not in now.answers else None,
            try_first=fixes.try_first(actions, self._questions.costs[question])
            if fixes and question and self._settings.use_costs
            else None,
            dangerous=reporter.dangerous(now),
            unexplained=[] if question else self.appraiser.unexplained(now.findings, shortlist),
            guessed=[] if question else reporter.guessed(now, shortlist),
        )

    def _status(self, now: Appraisal, step: Step) -> Status:
        if step.question:
            return "unknown" if step.decision.verdict and step.decision.verdict.status == "unknown" else "open"
        if step.claim:
            return "confirmed"
        root = self.appraiser.root
        needs_a_cause = root is not None and now.answers[root] == YES and not now.aside.any()
        none_likely = standing(now.beliefs.max(), self._settings.threshold) == "ruled_out"
        return "ruled_out" if none_likely and not needs_a_cause and not (root and now.findings) else "inconclusive"
