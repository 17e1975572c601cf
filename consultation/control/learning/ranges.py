"""Where the ranges of a reading begin and end."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.special import xlogy

from acquisition.knowledge.analysis import Analysis
from acquisition.knowledge.readings import range_in_words
from acquisition.knowledge.schema import Knowledge, Ranges
from consultation.control.learning.cases import Case
from networks.engine.network import Floats

NEW_RANGES = 8  # of a reading that nobody has described
NUMBERS_A_RANGE = 10  # at least, unless that leaves fewer than two ranges
CANDIDATE_BOUNDS = 64
BOUND_EVIDENCE = 10.0  # the log-likelihood that moving an expert's bounds must gain


@dataclass(frozen=True)
class RangeProposal:
    """The states stay. Only the bounds between them move."""

    reading: str
    current: Ranges
    proposed: Ranges
    cases: int


def new_ranges(numbers: Floats, unit: str) -> Ranges:
    """Ranges with about as many numbers each. The one with the median comes first, as the normal state."""
    bounds = _bounds(numbers, int(np.clip(len(numbers) // NUMBERS_A_RANGE, 2, NEW_RANGES)))
    ranges = list(pairwise([None, *bounds, None]))
    usual = ranges.pop(int(np.searchsorted(bounds, np.median(numbers), side="right")))
    return {range_in_words(each, unit): each for each in (usual, *ranges)}


def _bounds(numbers: Floats, count: int) -> list[float]:
    """Round numbers, each in the gap above a quantile. Where many numbers are equal there are fewer."""
    values = np.unique(numbers)
    quantiles = np.quantile(numbers, np.arange(1, count) / count, method="lower")
    above = np.unique(np.minimum(np.searchsorted(values, quantiles, side="right"), len(values) - 1))
    return [_round_between(values[index - 1], values[index]) for index in above.tolist() if index]


def _round_between(low: float, high: float) -> float:
    """The number with the fewest digits that is above `low` and not above `high`."""
    candidates = (float(f"{low / 2 + high / 2:.{digits}g}") for digits in range(1, 17))
    return next((number for number in candidates if low < number <= high), float(high))


def propose_ranges(analysis: Analysis, cases: Sequence[Case]) -> list[RangeProposal]:
    """For the experts' readings. One that a condition names, or whose ranges depend on something, is left alone."""
    movable = {
        id_
        for id_, reading in analysis.readings.items()
        if not reading.ranges_when and id_ not in analysis.deciding and analysis.influences.into[id_]
    }
    seen: dict[str, list[tuple[float, str]]] = defaultdict(list)
    for case in cases if movable else ():
        for id_, answer in case.answers.items():
            if id_ in movable and isinstance(answer, int | float) and len(case.causes) == 1:
                seen[id_].append((answer, case.causes[0]))
    proposals = []
    for id_, pairs in seen.items():
        numbers, causes = zip(*pairs, strict=True)
        current = analysis.readings[id_].ranges
        proposed = _moved(current, np.array(numbers, float), np.unique(causes, return_inverse=True)[1])
        if proposed != current:
            proposals.append(RangeProposal(id_, current, proposed, len(pairs)))
    return proposals


def with_ranges(knowledge: Knowledge, proposals: Iterable[RangeProposal]) -> Knowledge:
    ranges = {proposal.reading: proposal.proposed for proposal in proposals}
    observations = (
        each.model_copy(update={"ranges": ranges[each.id]}) if each.id in ranges else each
        for each in knowledge.observations
    )
    return knowledge.model_copy(update={"observations": tuple(observations)})


def _moved(ranges: Ranges, numbers: Floats, causes: np.ndarray) -> Ranges:
    """Each bound in turn goes, between its neighbours, to where the ranges say most about the cause."""
    ascending = sorted(ranges, key=lambda state: -np.inf if ranges[state][0] is None else ranges[state][0] or 0.0)
    ends = [ranges[ascending[0]][0], *(ranges[state][1] for state in ascending)]
    candidates = _bounds(numbers, CANDIDATE_BOUNDS)
    width = causes.max() + 1

    def fit(position: int, bound: float | None) -> float:
        inner = np.array([*ends[1:position], bound, *ends[position + 1 : -1]], float)
        cells = np.searchsorted(inner, numbers, side="right") * width + causes
        counts = np.bincount(cells, minlength=len(ranges) * width).reshape(-1, width)
        return float(xlogy(counts, counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)).sum())

    for position in range(1, len(ends) - 1):
        low = ends[position - 1]
        high = ends[position + 1]
        allowed = [each for each in candidates if (low is None or low < each) and (high is None or each < high)]
        fits = {bound: fit(position, bound) for bound in allowed}
        if fits and max(fits.values()) > fit(position, ends[position]) + BOUND_EVIDENCE:
            ends[position] = max(fits, key=fits.__getitem__)
    moved = dict(zip(ascending, pairwise(ends), strict=True))
    return {state: moved[state] for state in ranges}
