"""Which questions are worth asking when there are many candidates."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from consultation.control.appraisal import Appraisal, Appraiser
from consultation.control.questions import Questions
from consultation.control.settings import GuideSettings
from consultation.control.signatures import Flags, Signatures
from consultation.control.suspects import Suspect
from consultation.control.utility import ranked, utilities
from networks.engine.inference import Query
from networks.engine.network import Answers, Floats, Table

MOST_LANES = 12  # candidates that are weighed exactly, where signatures do not apply
CHECKED_LANES = 3  # candidates that are weighed exactly before a search by signatures gives up
FEW_CANDIDATES = 30  # a corrected model of this size is weighed exactly, as signatures see only gates
NEXT_FEW = 3  # questions whose effects are added up, so that several small ones can be worth asking
LEAST_EXPOSED = 0.2  # of the leader's weight: that of the rivals which those questions would tell from it
PATIENCE, FATIGUE = 22, 0.005  # past so many normal answers, each adds this to the weight required
LEAST_MOVE = 0.1  # the expected change of a leading belief that overrules the signatures
LEAST_MOVE_ALONE = 0.005  # the same where there are none
MOST_LOOKAHEADS = 8


class Worth(NamedTuple):
    values: Floats  # the utility of each question; zero for those not open
    moves: Floats  # the most that it is expected to move one of the beliefs
    upset: float = 0.0  # the highest chance that one answer takes the first belief down to the threshold


class Questioner:
    def __init__(self, appraiser: Appraiser, questions: Questions, settings: GuideSettings) -> None:
        self._appraiser, self.names = appraiser, questions.names
        self._utility, self._threshold = settings.utility, settings.threshold
        self._position = {name: index for index, name in enumerate(self.names)}
        self._costs = np.array([questions.costs[name] for name in self.names])
        self._pairs = [
            (self._position[first], self._position[second])
            for first, second in appraiser.opposites.items()
            if first < second and first in self._position and second in self._position
        ]
        self._query = lru_cache(256)(self._prepare)
        source, network, suspects = appraiser.source, appraiser.model.network, appraiser.suspects.all
        self._normal = {name: network.variables[name].states[0] for name in self.names}
        tables = [each for each in network.variables.values() if isinstance(each.distribution, Table)]
        self._in_tables = {name for each in tables for name in (each.id, *each.parents)}
        self._signatures = None
        if source.analysis and not (source.corrections and len(suspects) <= FEW_CANDIDATES):
            self._signatures = Signatures(network, dict(appraiser.model.engine.beliefs({})), suspects, self.names)

    def _prepare(self, suspects: tuple[Suspect, ...]) -> Query:
        return self._appraiser.model.engine.query(self.names, [suspect.event for suspect in suspects])

    def _flags(self, names: Sequence[str] | Answers) -> Flags:
        flags = np.zeros(len(self.names), bool)
        flags[[self._position[name] for name in names if name in self._position]] = True
        return flags

    def ranking(self, values: Floats, answers: Answers) -> list[tuple[str, float]]:
        """An opposite pair is one question: the better half stands for both, at the cost of the dearer."""
        values = values.copy()
        for first, second in self._pairs:
            if self.names[first] not in answers and self.names[second] not in answers:
                better, worse = (first, second) if values[first] >= values[second] else (second, first)
                share = self._costs[better] / max(self._costs[first], self._costs[second])
                values[better], values[worse] = share * (values[first] + values[second]), 0.0
        return ranked(self.names, values, self._costs)

    def search(self, now: Appraisal) -> tuple[Floats, bool]:
        """Utilities for all candidates together, and whether any question is likely to change the short list."""
        if self._signatures:
            values, worth_asking = self._weigh_signatures(self._signatures, now)
            if worth_asking:
                return values, True
        lanes, least = (CHECKED_LANES, LEAST_MOVE) if self._signatures else (MOST_LANES, LEAST_MOVE_ALONE)
        leaders = sorted((-now.beliefs).argsort(kind="stable")[:lanes].tolist())
        suspects = tuple(self._appraiser.suspects.all[index] for index in leaders if not now.aside[index])
        worth = self.weigh(suspects, now.answers, now.likelihoods)
        if not (worth.moves >= least).any():
            worth = self._look_ahead(suspects, now, least) or worth
        return self.worthwhile(worth, least)

    def worthwhile(self, worth: Worth, least: float) -> tuple[Floats, bool]:
        """Only the questions that pass the mark, if any do: a cheap one that changes nothing must not come first."""
        passing = worth.moves >= least
        return (worth.values * passing, True) if passing.any() else (worth.values, False)

    def _weigh_signatures(self, signatures: Signatures, now: Appraisal) -> tuple[Floats, bool]:
        normal = self._flags([name for name, state in now.answers.items() if state == self._normal.get(name)])
        open_ = np.where(self._flags(now.answers), 0.0, 1.0)
        if now.aside.any():
            open_ *= signatures.unmasked(now.aside)
        weights = signatures.weights(now.beliefs, normal, self._flags(now.findings))
        values, exposed = signatures.weigh(weights, open_, self._utility)
        exposed.sort()
        leader, rivals = (weights / self._appraiser.bulk).max(), exposed[-NEXT_FEW:].sum()
        within_reach = now.beliefs.max() > self._threshold * (1 - rivals) and rivals > LEAST_MOVE_ALONE
        in_vain = max(0, normal.sum() - PATIENCE * (1 + now.aside.any()))
        return values, bool(values.any() and (within_reach or rivals >= LEAST_EXPOSED * leader + FATIGUE * in_vain))

    def weigh(self, suspects: tuple[Suspect, ...], answers: Answers, likelihoods: dict[str, Floats]) -> Worth:
        """Exactly: the sum of each question's utilities for these candidates."""
        values, moves, open_ = np.zeros(len(self.names)), np.zeros(len(self.names)), ~self._flags(answers)
        if not suspects or not open_.any():
            return Worth(values, moves)
        lanes = (query := self._query(suspects))(answers, likelihoods)
        for lane in range(len(suspects)):
            values += utilities(self._utility, lanes, query.starts, lane)
            np.maximum(moves, utilities("linear", lanes, query.starts, lane), out=moves)
        plain, joint = lanes.beliefs[0], lanes.chances[0] * lanes.beliefs[1]
        upsets = np.add.reduceat(plain * (joint <= self._threshold * plain), query.starts[:-1])
        return Worth(values * open_, moves * open_, float((upsets * open_).max()))

    def _look_ahead(self, suspects: tuple[Suspect, ...], now: Appraisal, least: float) -> Worth | None:
        """Under a table two answers can matter together and not alone, as in a mismatch of two readings."""
        engine, variables = self._appraiser.model.engine, self._appraiser.model.network.variables
        firsts = [name for name in self.names if name in self._in_tables and name not in now.answers]
        if not suspects or len(firsts) < 2:
            return None
        subjects = {name for suspect in suspects for name, _ in suspect.members}
        firsts.sort(key=lambda name: not any(name in variables[subject].parents for subject in subjects))
        chances = engine.beliefs(now.answers, firsts[:MOST_LOOKAHEADS], likelihoods=now.likelihoods)
        values, moves = np.zeros(len(self.names)), np.zeros(len(self.names))
        for name in chances:
            for state, chance in zip(variables[name].states, chances[name].tolist(), strict=True):
                if chance > least:
                    after = self.weigh(suspects, {**now.answers, name: state}, now.likelihoods)
                    values[self._position[name]] += chance * after.values.max() / 2
                    moves[self._position[name]] += chance * after.moves.max() / 2
        return Worth(values, moves) if (moves >= least).any() else None
