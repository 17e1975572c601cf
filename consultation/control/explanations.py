"""Why a guide asks and concludes what it does, as plain data. Every figure is a belief of the model itself."""

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, TypeVar

import numpy as np

from consultation.control.guide import Guide
from consultation.control.limits import MAX_OVERTURNING_ANSWERS
from consultation.control.repairs import Repairs
from consultation.control.results import standing
from networks.engine.events import Event
from networks.engine.network import Answers, Floats
from workspace.errors import InputError

Strength = Literal["slight", "moderate", "strong", "decisive"]
State = TypeVar("State")
About = Collection[str] | None  # cause ids, of which any may be present; None is the guide's own hypothesis

STRENGTHS: dict[Strength, float] = {"decisive": 100, "strong": 10, "moderate": 3, "slight": 1}  # least factors
LEAST_RATIO, MOST_RATIO = 1.05, 1e6
MOST_MOVES, LEAST_MOVE = 3, 0.005
SURPRISING, ASTONISHING = 0.01, 1e-4  # chances of an answer: with others to blame, and all by itself
CONFLICT_FACTOR = 10  # the other answers made it this many times less likely
_TINY = 1e-12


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


class Explainer:
    def __init__(self, guide: Guide) -> None:
        self._guide, self._differential = guide, guide.differential
        appraiser = guide.differential.appraiser if guide.differential else None
        self._model = appraiser.model if appraiser else guide.model
        self._complete: Callable[[Answers], Answers] = appraiser.complete if appraiser else dict
        self._root = appraiser.root if appraiser else None
        self._repairs = appraiser.repairs if appraiser else None

    def why_question(self, answers: Answers, question: str, tried: Sequence[str] = ()) -> list[AnswerEffect]:
        """Each possible answer, with the beliefs that it would move most."""
        others = _without(answers, question)
        chances = self._chances_of(question, others, tried)
        before = self._beliefs(others, tried)
        outcomes = []
        for state, chance in chances.items():
            if chance > 0:
                after = self._beliefs({**others, question: state}, tried)
                change = np.abs(after - before)
                moved = (at for at in (-change).argsort(kind="stable")[:MOST_MOVES] if change[at] >= LEAST_MOVE)
                moves = [Move(*self._subject(at), float(before[at]), float(after[at])) for at in moved]
                outcomes.append(AnswerEffect(state, chance, moves))
        return outcomes

    def weigh(self, answers: Answers, about: About = None, tried: Sequence[str] = ()) -> list[Weight]:
        """The answers that speak for and against, strongest first."""
        event = self._event(about)
        return self._weights(answers, event, Event(event.members, negated=True), tried)

    def why_not(
        self, answers: Answers, about: Collection[str], rival: Collection[str], tried: Sequence[str] = ()
    ) -> list[Weight]:
        """The answers that favour `about` over `rival`, or the reverse. With none, only their rates set them apart."""
        return self._weights(answers, self._event(about), self._event(rival), tried)

    def overturn(
        self, answers: Answers, witness: Mapping[str, str] | None = None, about: About = None, tried: Sequence[str] = ()
    ) -> Overturn | None:
        """A few answers that would change the standing, taken from the witness if there is one."""
        event, threshold, soft = self._event(about), self._guide.settings.threshold, self._likelihoods(tried)
        given, engine = self._complete(answers), self._model.engine
        names = [name for name in witness or self._guide.questions.names if name not in given]
        if not names:
            return None
        query, alone = engine.query(names, [event]), engine.query((), [event])
        options = [(name, state) for name in names for state in self._model.network.variables[name].states]
        allowed = np.array([not witness or witness[name] == state for name, state in options], bool)

        def belief(more: Mapping[str, str]) -> float:
            return float(alone({**given, **more}, soft).chances[0])

        today = standing(now := belief({}), threshold)
        falling = belief({name: witness[name] for name in names}) < now if witness else now >= 0.5
        chosen: dict[str, str] = {}
        while standing(belief(chosen), threshold) == today:
            lanes = query({**given, **chosen}, soft)
            possible = allowed & (lanes.beliefs[0] > 0) & [name not in chosen for name, _ in options]
            if len(chosen) == MAX_OVERTURNING_ANSWERS or not possible.any():
                return None
            after = lanes.chances[0] * lanes.beliefs[1] / np.where(possible, lanes.beliefs[0], 1)
            enough = possible & [standing(each, threshold) != today for each in after.tolist()]
            # Of the answers that are enough, the likeliest is the one to warn of.
            merit = np.where(enough, 2 + lanes.beliefs[0], np.where(possible, -after if falling else after, -np.inf))
            chosen.update([options[merit.argmax()]])
        chosen = _fewest(chosen, lambda some: standing(belief(some), threshold) != today)
        return Overturn(chosen, belief(chosen))

    def surprises(self, answers: Answers, tried: Sequence[str] = (), only: str | None = None) -> list[Surprise]:
        """Answers that are very unlikely given the others, least likely first. They may be mistakes."""
        given = {name: state for name, state in answers.items() if state is not None}
        names = (name for name in given if name != self._root and only in (None, name))
        found = (self._surprise(name, given[name], _without(given, name), tried) for name in names)
        return sorted(filter(None, found), key=lambda surprise: surprise.chance)

    def _surprise(self, name: str, state: str, others: dict[str, str], tried: Sequence[str]) -> Surprise | None:
        def chance(some: Mapping[str, str]) -> float:
            return self._chances_of(name, some, tried)[state]

        if (now := chance(others)) >= SURPRISING:
            return None
        if now * CONFLICT_FACTOR <= (alone := chance({})):
            mark = min(SURPRISING, alone / CONFLICT_FACTOR)
            return Surprise(name, state, now, _fewest(others, lambda some: chance(some) <= mark))
        return Surprise(name, state, now, {}) if now < ASTONISHING else None

    def _weights(self, answers: Answers, first: Event, second: Event, tried: Sequence[str]) -> list[Weight]:
        query, soft = self._model.engine.query((), [first, second]), self._likelihoods(tried)

        def odds(some: Answers) -> float:
            chances = query(self._complete(some), soft).chances
            return max(chances[0], _TINY) / max(chances[1], _TINY)

        now, weights = odds(answers), []
        for name, state in answers.items():
            if state is not None and name != self._root:
                ratio = float(np.clip(now / odds(_without(answers, name)), 1 / MOST_RATIO, MOST_RATIO))
                if (factor := max(ratio, 1 / ratio)) >= LEAST_RATIO:
                    strength = next(word for word, least in STRENGTHS.items() if factor >= least)
                    weights.append(Weight(name, state, ratio, strength))
        return sorted(weights, key=lambda weight: -abs(math.log(weight.ratio)))

    def _event(self, about: About) -> Event:
        if hypothesis := self._guide.settings.hypothesis:
            return Event.of(*hypothesis)
        if not about or not self._differential:
            raise InputError("Say which causes the explanation is about", field="about")
        return self._differential.event(about)

    def _likelihoods(self, tried: Sequence[str]) -> dict[str, Floats]:
        return (self._repairs or Repairs(self._model)).likelihoods(tried) if tried else {}

    def _chances_of(self, name: str, answers: Answers, tried: Sequence[str]) -> dict[str, float]:
        given = _without(self._complete(answers), name)
        chances = self._model.engine.beliefs(given, [name], likelihoods=self._likelihoods(tried))[name]
        return dict(zip(self._model.network.variables[name].states, chances.tolist(), strict=True))

    def _beliefs(self, answers: Answers, tried: Sequence[str]) -> Floats:
        if self._differential:
            return self._differential.appraiser.appraise(answers, tried).beliefs
        return self._model.engine.query((), [self._event(None)])(answers, self._likelihoods(tried)).chances

    def _subject(self, index: int) -> tuple[str, list[str]]:
        """The label and causes of that place among the beliefs."""
        if self._differential:
            suspects = self._differential.suspects
            return suspects.label_of(causes := suspects.all[index].causes), list(causes)
        name = self._event(None).members[0][0]
        return self._model.labels[name], [name]


def _without(answers: Mapping[str, State], name: str) -> dict[str, State]:
    return {other: state for other, state in answers.items() if other != name}


def _fewest(answers: Mapping[str, str], enough: Callable[[Mapping[str, str]], bool]) -> dict[str, str]:
    kept = dict(answers)
    for name in reversed(list(answers)):
        if enough(fewer := _without(kept, name)):
            kept = fewer
    return kept
