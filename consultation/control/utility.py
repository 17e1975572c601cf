"""How much each question is worth to a hypothesis h. Two propagations give every question's utility."""

import math
from collections.abc import Sequence
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

from consultation.control.results import UtilityName
from networks.engine.kernels import Undispatched, kernel, subroutine
from networks.engine.network import Floats
from networks.engine.results import Lanes

NEGLIGIBLE = 1e-13  # what rounding leaves of a utility of zero
_VALUE = itemgetter(1)


def utilities(name: UtilityName, lanes: Lanes, starts: NDArray[np.int64], lane: int = 0) -> Floats:
    """One for each variable of the query that gave `lanes`, with its event number `lane` as h."""
    return _utilities(name == "entropy", lanes.beliefs, lanes.chances, starts, lane)


def ranked(names: Sequence[str], values: Floats, costs: Floats | None = None) -> list[tuple[str, float]]:
    """Utility per unit of cost, best first, without the zeros."""
    pairs = zip(names, (values if costs is None else values / costs).tolist(), strict=True)
    return sorted(filter(_VALUE, pairs), key=_VALUE, reverse=True)


@kernel
def _utilities(entropy: bool, beliefs: Floats, chances: Floats, starts: NDArray[np.int64], lane: int) -> Floats:
    """By question. Its answers e are the columns `starts[question]` up to the next of `beliefs[row, column]`.

    Row 0 is Pr(e), row 1 + lane is Pr(e | h), and `chances[lane]` is Pr(h).
    Linear: Pr(h) * sum of |Pr(e | h) - Pr(e)|. Entropy: the mutual information of the question and h, in bits.
    """
    values = np.zeros(len(starts) - 1, np.float64)
    belief = chances[lane]
    if not 0 < belief < 1:
        return values
    for question in range(len(values)):
        total = 0.0
        for column in range(starts[question], starts[question + 1]):
            plain = beliefs[0, column]
            shift = belief * (beliefs[1 + lane, column] - plain)  # Pr(e, h) - Pr(e) Pr(h)
            if entropy:
                total += _information(plain * belief, shift) + _information(plain * (1 - belief), -shift)
            else:
                total += abs(shift)
        values[question] = total if total > NEGLIGIBLE else 0.0
    return values


@subroutine
def _information(independent: float, shift: float) -> float:
    """One cell's part of the mutual information: joint * log2(joint / independent)."""
    joint = independent + shift
    return joint * math.log1p(shift / independent) / math.log(2) if joint > 0 and independent > 0 else 0.0


DIRECT_UTILITIES = Undispatched(_utilities)  # for the arrays of a `DirectQuery`, which are always contiguous
