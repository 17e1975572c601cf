"""Why a guide asks and concludes what it does, as plain data. Every figure is one of the guide's own beliefs."""

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Literal, NamedTuple

import numpy as np

from acquisition.knowledge.readings import RawAnswers
from consultation.control.fault_beliefs import Situation
from consultation.control.guide import Guide
from consultation.control.limits import MAX_OVERTURNING_ANSWERS, MAX_OVERTURNING_QUESTIONS
from consultation.control.results import standing
from networks.engine.conflicts import fewest
from networks.engine.explanation_table import WRONG_ANSWERS
from networks.engine.network import Floats
from workspace.errors import InputError

Strength = Literal["slight", "moderate", "strong", "decisive"]
About = Collection[str] | None  # cause ids, of which any may be present; None is the guide's own hypothesis

STRENGTHS: dict[Strength, float] = {"decisive": 100, "strong": 10, "moderate": 3, "slight": 1}  # least factors
LEAST_RATIO = 1.05
MOST_RATIO = 1e6
SHOWN_MOVES = 3
LEAST_MOVE = 0.005
SURPRISING = 0.01  # the chance of an answer that others are to blame for
ASTONISHING = 1e-4  # and of one that is unlikely all by itself
CONFLICT_FACTOR = 10  # the other answers made it this many times less likely


@dataclass(frozen=True)
class Move:
    label: str
    causes: list[str]
    before: float
    after: float


@dataclass(frozen=True)
class AnswerEffect:
    state: str
    chance: float
    moves: list[Move]


@dataclass(frozen=True)
class Weight:
    """`ratio` is the factor by which the answer multiplies the odds, given all the other answers."""

    variable: str
    state: str
    ratio: float
    strength: Strength

    @property
    def supports(self) -> bool:
        return self.ratio > 1


@dataclass(frozen=True)
class Overturn:
    answers: dict[str, str]
    belief: float  # after them


@dataclass(frozen=True)
class Surprise:
    variable: str
    state: str
    chance: float  # of this answer, given the others
    against: dict[str, str]  # those that make it so unlikely, none of which can be left out


class _NextAnswer(NamedTuple):
    name: str
    state: str
    chance: float
    belief: float


class Explainer:
    """`complaint` is the one that the guide was given, so that both have the same beliefs."""

    def __init__(self, guide: Guide, complaint: str = "") -> None:
        self._guide = guide
        self._complaint = complaint
        self._believer = guide.believer
        self._candidates = guide.believer.candidates
        self._variables = guide.model.network.variables
        # An answer is suspect once a mistake is the likelier way to get it.
        self._surprising = max(SURPRISING, WRONG_ANSWERS * guide.believer.doubt)

    def why_question(self, answers: RawAnswers, question: str, tried: Sequence[str] = ()) -> list[AnswerEffect]:
        """Each possible answer, with the beliefs that it would move most."""
        now = self._situation({**answers, question: None}, tried)
        chances = self._believer.source(now).answer_chances(now, question)
        before = self._believer.beliefs(now).present[self._candidates.group_faults]
        effects = []
        for state, chance in zip(self._variables[question].states, chances.tolist(), strict=True):
            if chance > 0:
                after = self._believer.beliefs(_given(now, {question: state})).present[self._candidates.group_faults]
                effects.append(AnswerEffect(state, chance, self._moves(before, after)))
        return effects

    def weigh(self, answers: RawAnswers, about: About = None, tried: Sequence[str] = ()) -> list[Weight]:
        """The answers that speak for and against, strongest first."""
        return self._weights(self._situation(answers, tried), self._ids(about), None)

    def why_not(
        self, answers: RawAnswers, about: Collection[str], rival: Collection[str], tried: Sequence[str] = ()
    ) -> list[Weight]:
        """The answers that favour `about` over `rival`, or the reverse. With none, only their rates set them apart."""
        return self._weights(self._situation(answers, tried), self._ids(about), self._ids(rival))

    def overturn(
        self,
        answers: RawAnswers,
        witness: Mapping[str, str] | None = None,
        about: About = None,
        tried: Sequence[str] = (),
    ) -> Overturn | None:
        """A few answers that would change the standing, taken from the witness if there is one."""
        now = self._situation(answers, tried)
        ids = self._ids(about)
        threshold = self._guide.settings.threshold

        def belief(more: Mapping[str, str]) -> float:
            return self._candidates.belief_in(ids, self._believer.beliefs(_given(now, more)).present)

        start = belief({})
        today = standing(start, threshold)
        falling = (
            belief({name: witness[name] for name in witness.keys() - now.answers}) < start if witness else start >= 0.5
        )
        chosen: dict[str, str] = {}
        while standing(belief(chosen), threshold) == today:
            options = self._options(_given(now, chosen), ids, witness)
            if len(chosen) == MAX_OVERTURNING_ANSWERS or not options:
                return None
            # Of the answers that are enough, the likeliest is the one to warn of.
            enough = [each for each in options if standing(each.belief, threshold) != today]
            furthest = (min if falling else max)(options, key=lambda each: each.belief)
            best = max(enough, key=lambda each: each.chance, default=furthest)
            chosen[best.name] = best.state
        chosen = _fewest(chosen, lambda some: standing(belief(some), threshold) != today)
        return Overturn(chosen, belief(chosen))

    def surprises(self, answers: RawAnswers, tried: Sequence[str] = (), only: str | None = None) -> list[Surprise]:
        """Answers that the knowledge makes very unlikely given the others, least likely first. They may be mistakes."""
        states = self._guide.model.states_of(answers)
        given = {name: state for name, state in states.items() if state is not None and name != self._candidates.root}
        found = (self._surprise(name, given, tried) for name in given if only in (None, name))
        return sorted(filter(None, found), key=lambda surprise: surprise.chance)

    def _surprise(self, name: str, given: Mapping[str, str], tried: Sequence[str]) -> Surprise | None:
        state = given[name]
        table = self._believer.table
        if table and table.least_chance(name, state) >= self._surprising:
            return None
        others = {other: answer for other, answer in given.items() if other != name}

        def chance(some: Mapping[str, str]) -> float:
            then = self._situation(some, tried)
            chances = self._believer.undoubting_source(then).answer_chances(then, name)
            return float(chances[self._variables[name].states.index(state)])

        together = chance(others)
        if together >= self._surprising:
            return None
        alone = chance({})
        if together * CONFLICT_FACTOR <= alone:
            mark = min(self._surprising, alone / CONFLICT_FACTOR)
            return Surprise(name, state, together, _fewest(others, lambda some: chance(some) <= mark))
        return Surprise(name, state, together, {}) if together < ASTONISHING else None

    def _situation(self, answers: RawAnswers, tried: Sequence[str]) -> Situation:
        return self._believer.situation(self._guide.model.states_of(answers), tried, complaint=self._complaint)

    def _ids(self, about: About) -> Collection[str]:
        if self._guide.settings.hypothesis:
            return self._candidates.diagnoses
        if not about:
            raise InputError("Say which causes the explanation is about", field="about")
        return about

    def _moves(self, before: Floats, after: Floats) -> list[Move]:
        change = np.abs(after - before)
        moves = []
        for number in np.argsort(-change, kind="stable")[:SHOWN_MOVES].tolist():
            if change[number] >= LEAST_MOVE:
                causes = self._candidates.groups[number].causes
                label = self._candidates.label_of(causes)
                moves.append(Move(label, list(causes), float(before[number]), float(after[number])))
        return moves

    def _weights(self, now: Situation, about: Collection[str], rival: Collection[str] | None) -> list[Weight]:
        flags = self._candidates.flags
        ratios = self._believer.source(now).odds_ratios(now, flags(about), flags(rival) if rival else None)
        weights = []
        for name, exact in ratios.items():
            ratio = float(np.clip(exact, 1 / MOST_RATIO, MOST_RATIO))
            factor = max(ratio, 1 / ratio)
            if factor >= LEAST_RATIO:
                strength = next(word for word, least in STRENGTHS.items() if factor >= least)
                weights.append(Weight(name, now.answers[name] or "", ratio, strength))
        return sorted(weights, key=lambda weight: -abs(math.log(weight.ratio)))

    def _options(self, now: Situation, about: Collection[str], witness: Mapping[str, str] | None) -> list[_NextAnswer]:
        """The possible answers to the most telling questions, each with about the belief that it would leave."""
        prospects = self._believer.beliefs(now).prospects()
        names = self._guide.questions.names
        by_information = (names[position] for position in np.argsort(-prospects.information, kind="stable").tolist())
        open_ = (name for name in by_information if name not in now.answers and (not witness or name in witness))
        asked = list(islice(open_, MAX_OVERTURNING_QUESTIONS))
        chances = prospects.chances(asked)
        weights = prospects.weights / prospects.weights.sum()
        holds = np.append(self._candidates.under(about), False)[prospects.faults]
        options = []
        for name in asked:
            for state, row in zip(self._variables[name].states, chances[name], strict=True):
                chance = float(row @ weights)
                if chance > 0 and (not witness or witness[name] == state):
                    options.append(_NextAnswer(name, state, chance, float(row @ (weights * holds)) / chance))
        return options


def _given(now: Situation, more: Mapping[str, str]) -> Situation:
    return now._replace(answers={**now.answers, **more})


def _fewest(answers: Mapping[str, str], enough: Callable[[Mapping[str, str]], bool]) -> dict[str, str]:
    return dict(fewest(list(answers.items()), lambda some: enough(dict(some))))
