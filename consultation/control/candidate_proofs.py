"""The `guaranteed` and `likely` rules in a differential guide. They are about the network, without doubt."""

import time
from typing import NamedTuple

import numpy as np

from consultation.control.believer import Believer
from consultation.control.candidates import CauseGroup, any_event
from consultation.control.fault_beliefs import FaultBeliefs, Situation
from consultation.control.results import Monitor, Verdict
from consultation.control.screens import Screens
from consultation.control.settings import GuideSettings
from consultation.control.stopping import StopDecision, Stopping
from networks.engine.events import Event


class CandidateProof(NamedTuple):
    decision: StopDecision  # the weakest of those on the candidates
    skipped: list[str]  # the skipped questions that could change it


class CandidateProofs:
    """`beliefs` are the network's own."""

    def __init__(self, believer: Believer, screens: Screens, settings: GuideSettings) -> None:
        self._candidates = believer.candidates
        self._believer = believer
        self._screens = screens
        self._stopping = Stopping(self._candidates.model, settings.threshold, settings.stop_rule)

    def check(self, now: Situation, beliefs: FaultBeliefs, deadline: float, monitor: Monitor | None) -> Verdict:
        """The verdict on the leading candidate."""
        claim, belief = self._claims(now, beliefs, None)[0]
        remaining = self._screens.remaining(now.answers)
        seconds = deadline - time.perf_counter()
        return self._stopping.check(
            claim, now.answers, remaining, belief, seconds=seconds, exact=beliefs.exact, monitor=monitor
        )

    def decide(
        self,
        now: Situation,
        beliefs: FaultBeliefs,
        confirmed: CauseGroup | None,
        deadline: float,
        monitor: Monitor | None,
    ) -> CandidateProof:
        """The stop rule must hold for the confirmed candidate. With none, it must hold for every one."""
        remaining = self._screens.remaining(now.answers)
        likelihoods = self._believer.network.likelihoods(now)
        weakest = StopDecision(True, guaranteed=beliefs.exact)
        skipped: list[str] = []
        for claim, belief in self._claims(now, beliefs, confirmed):
            case = (claim, now.answers, remaining, belief)
            seconds = deadline - time.perf_counter()
            decision = self._stopping.decide(
                *case, seconds=seconds, exact=beliefs.exact, likelihoods=likelihoods, monitor=monitor
            )
            if remaining and not decision.stop:
                return CandidateProof(decision, [])
            if decision.stop and (confirmed or not decision.guaranteed):
                weakest = decision
            skipped = skipped or self._stopping.skipped_that_matter(
                *case, guaranteed=decision.guaranteed, exact=beliefs.exact, likelihoods=likelihoods
            )
        return CandidateProof(weakest, skipped)

    def _claims(self, now: Situation, beliefs: FaultBeliefs, only: CauseGroup | None) -> list[tuple[Event, float]]:
        """Each candidate that is not set aside, with its belief, likeliest first."""
        faults = self._candidates.group_faults
        claims = []
        for number in np.argsort(-beliefs.present[faults], kind="stable").tolist():
            group = self._candidates.groups[number]
            if only in (None, group) and not now.aside[faults[number]]:
                claims.append((any_event(group.members), float(beliefs.present[faults[number]])))
        return claims
