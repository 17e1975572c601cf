"""What a guide is told, and what it answers."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal

Standing = Literal["confirmed", "ruled_out", "inconclusive"]
Status = Standing | Literal["open", "unknown"]
StopRule = Literal["guaranteed", "likely"]
UtilityName = Literal["linear", "entropy"]
Hypothesis = tuple[str, str]

# Long searches call this now and then with the fraction done; it returns True to cancel them.
Monitor = Callable[[float], bool]


def standing(belief: float, threshold: float) -> Standing:
    return "confirmed" if belief > threshold else "ruled_out" if belief < 1 - threshold else "inconclusive"


@dataclass(frozen=True)
class Verdict:
    """`low` and `high` bound the belief under every completion; an open verdict has a witness."""

    status: Status
    low: float
    high: float
    witness: Mapping[str, str] | None = None


@dataclass(frozen=True)
class Recommendation:
    action: str
    chance: float  # that it cures the problem, under the answers
    cost: float
    expected_utility: float  # gained over doing nothing
    workaround: bool = False


@dataclass(frozen=True)
class Advice:
    """The next step of a consultation. `question` is None when it is done."""

    question: str | None
    status: Status
    guaranteed: bool = False
    diagnoses: list[tuple[str, float]] = field(default_factory=list)
    shortlist: list[str] = field(default_factory=list)
    actions: list[Recommendation] = field(default_factory=list)
    ranking: list[tuple[str, float]] = field(default_factory=list)
    verdict: Verdict | None = None  # "unknown" when more time might have ended the consultation
    confidence: float | None = None  # of a `likely` stop: the chance that the standing survives
    exact: bool = True  # False when beliefs are sampled estimates
