"""From everyone's assessments of a number to the one that is used."""

from collections.abc import Iterable, Mapping, Sequence
from math import fsum
from typing import NamedTuple

from acquisition.knowledge.schema import Knowledge, LinkData
from acquisition.knowledge.slots import Slot, strength_slot

ANSWER = "answer"
FILE = "file"
ROUGH = "rough"
SETTLED = "settled"
LEARNT = "learnt"
COMPARED = "compared"  # an answer that is a multiple of a guess, and so no more than a guess itself
ANSWERS = (ANSWER, COMPARED)
GUESSES = (ROUGH, COMPARED)
WHOLE = ""  # stands for the state where no observation is involved: an amount, or a cause being present
AMOUNTS = ("harm", "cost", "action_cost")

DISAGREEING_CHANCES = 0.3
DISAGREEING_FACTOR = 3
NEW_STATE_SHARE = 0.25


class Opinion(NamedTuple):
    """`values` are by state, so that a new state shifts none of them. Without any, there is no number."""

    person: int
    source: str
    values: Mapping[str, float]


class Shape(NamedTuple):
    """The states that a slot has a number for. Exclusive ones add up to 1 at most."""

    states: tuple[str, ...] = (WHOLE,)
    exclusive: bool = True
    amount: bool = False  # a cost or a harm, and not a chance


class Pool(NamedTuple):
    values: tuple[float, ...]
    rough: bool  # at least partly a guess
    settled: bool
    disputed: bool


_CHANCE = Shape()
_AMOUNT = Shape(amount=True)


class SlotShapes(NamedTuple):
    states: Mapping[str, Sequence[str]]  # by observation
    shown: Mapping[Slot, str]  # for each link that means one state only, that state

    @classmethod
    def given(cls, states: Mapping[str, Sequence[str]], links: Iterable[LinkData]) -> "SlotShapes":
        return cls(states, {strength_slot(link): link.shows for link in links if link.shows})

    @classmethod
    def in_knowledge(cls, knowledge: Knowledge) -> "SlotShapes":
        return cls.given({each.id: each.states for each in knowledge.observations}, knowledge.links)

    def observation_of(self, slot: Slot) -> str | None:
        """The one whose states the slot has numbers for. Where one symptom leads to another, that is the second."""
        if slot.quantity not in ("base", "strength"):
            return None
        if slot.target in self.states:
            return slot.target
        return slot.subject if slot.subject in self.states else None

    def of(self, slot: Slot) -> Shape:
        observation = self.observation_of(slot)
        if observation is None:
            return _AMOUNT if slot.quantity in AMOUNTS else _CHANCE
        states = (self.shown[slot],) if slot in self.shown else tuple(self.states[observation][1:])
        return Shape(states, exclusive=slot.quantity == "base" or observation == slot.target)


def counted(opinions: Sequence[Opinion]) -> list[int]:
    """The places of those that count: all that stand, but comparisons with a guess only for want of a figure."""
    places = standing(opinions)
    return [place for place in places if opinions[place].source != COMPARED] or places


def standing(opinions: Sequence[Opinion]) -> list[int]:
    """The places of those that nothing has replaced, given all in the order in which they came.

    A settlement stands alone. A file starts afresh, as it was written from what had been pooled by then.
    Otherwise each person's latest answer stands, and a rough or learnt figure only while there is no answer.
    """
    start = max((place for place, opinion in enumerate(opinions) if opinion.source not in ANSWERS), default=-1)
    opening = [start] if start >= 0 and opinions[start].values else []
    if opening and opinions[start].source == SETTLED:
        return opening
    latest = {opinions[place].person: place for place in range(start + 1, len(opinions))}
    answers = sorted(place for place in latest.values() if opinions[place].values)
    if opening and answers and (opinions[start].source in (ROUGH, LEARNT) or opinions[start].person in latest):
        return answers
    return opening + answers


def pool(opinions: Sequence[Opinion], shape: Shape) -> Pool | None:
    """The mean, with equal weights."""
    voices = opinions if len(opinions) == 1 and opinions[0].values else [opinions[at] for at in counted(opinions)]
    if not voices:
        return None
    complete = [voice for voice in voices if all(state in voice.values for state in shape.states)]
    rows = [fitted(voice.values, shape) for voice in complete or voices]
    rough = not complete or voices[0].source in GUESSES
    if len(rows) == 1:
        return Pool(rows[0], rough, voices[0].source == SETTLED and not rough, False)
    columns = list(zip(*rows, strict=True))
    disputed = any(_far_apart(column, shape) for column in columns)
    return Pool(tuple(fsum(column) / len(rows) for column in columns), rough, False, disputed)


def fitted(values: Mapping[str, float], shape: Shape) -> tuple[float, ...]:
    """One value for each of today's states. Those added since the values were given get a guess."""
    known = [values[state] for state in shape.states if state in values]
    missing = len(shape.states) - len(known)
    if not missing:
        return tuple(known)
    basis = known or list(values.values())
    if not shape.exclusive:
        guess = fsum(basis) / len(basis)
    elif known:
        guess = max(0.0, min(NEW_STATE_SHARE * fsum(known) / len(known), (1 - fsum(known)) / (missing + 1)))
    else:
        guess = fsum(basis) / missing
    return tuple(values.get(state, guess) for state in shape.states)


def _far_apart(values: Sequence[float], shape: Shape) -> bool:
    low, high = min(values), max(values)
    return high > DISAGREEING_FACTOR * low or (not shape.amount and high - low > DISAGREEING_CHANCES)
