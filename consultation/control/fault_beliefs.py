"""What a differential guide believes of each fault, and what it expects each question to answer."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from networks.engine.network import Answers, Flags, Floats, Indices


class Situation(NamedTuple):
    """What a consultation knows. Arrays here and below are by fault: a position in `CandidateSet.watched`."""

    answers: Answers  # as states, with the overall problem
    tried: Sequence[str]
    aside: Flags  # found earlier
    complaint: Mapping[str, float]  # its likelihood ratio, by the id of each cause that it bears on


class Prospects(NamedTuple):
    """A few explanations that stand for all. Each is mended by removing its fault, or by nothing if that is -1."""

    weights: Floats
    faults: Indices
    information: Floats  # by question: about what its answer tells, in nats
    chances: Callable[[Collection[str]], Mapping[str, Floats]]  # of these questions. Axes: state, explanation


@dataclass(frozen=True)
class FaultBeliefs:
    present: Floats
    first: Floats  # that it is the likeliest of the faults that are still to be mended
    alone: Floats  # that it is the only one
    unlisted: float
    prospects: Callable[[], Prospects]
    exact: bool = True


class BeliefSource(Protocol):
    """`about` and `rival` flag faults, of which any may be present. With no rival, it is that none of `about` is."""

    def beliefs(self, now: Situation) -> FaultBeliefs: ...

    def answer_chances(self, now: Situation, name: str) -> Floats:
        """By state, for a variable that is not answered."""

    def odds_ratios(self, now: Situation, about: Flags, rival: Flags | None) -> dict[str, float]:
        """The factor by which each answer multiplies the odds, given all the others."""


def without(answers: Answers, names: Iterable[str]) -> dict[str, str | None]:
    left_out = set(names)
    return {name: state for name, state in answers.items() if name not in left_out}


def thinned(weights: Floats, count: int) -> tuple[Indices, Floats]:
    """At most `count` positions, with new weights. Heavy ones all stay, and light ones are sampled evenly.

    A sampled one takes the weight of those that it stands for. It is Fearnhead and Clifford's resampling, from a
    fixed start.
    """
    heaviest = -np.sort(-weights)[:count]
    rests = weights.sum() - heaviest.cumsum() + heaviest
    least = max((rests / (count - np.arange(len(heaviest)))).min(), weights.sum() / count**2)
    marks = np.floor(np.minimum(weights / least, 1).cumsum() + 0.5)
    kept = np.flatnonzero(np.diff(marks, prepend=0))
    return kept, np.maximum(weights[kept], least)
