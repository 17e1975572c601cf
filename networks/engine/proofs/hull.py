"""Which of a group's answer combinations can be the most extreme.

Each combination is a row: its likelihood under every hidden configuration. Odds are a ratio of two linear
functions of the row, so a non-negative mixture of rows never gives higher odds than the best of them.
"""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from networks.engine.network import Floats

TOLERANCE = 1e-13  # relative, in every entry: how closely a mixture must match a row to replace it


@njit(cache=True, nogil=True)
def extreme_rows(rows: Floats) -> NDArray[np.int64]:
    """The indices of those `rows[combination, configuration]` whose mixtures give every row.

    A row is dropped only once its mixture has been checked.
    """
    count, width = rows.shape
    kept = np.empty(count, np.int64)
    scaled = np.empty((count, width))
    target = np.empty(width)
    work = np.empty((2 * width + 4, width + 1))
    active = np.empty(width, np.int64)
    size = 0
    settled = 8
    for row in range(count):
        usable = _relative_to(rows, row, kept, size, scaled, target)
        if not _is_mixture(scaled, usable, target, work, active):
            kept[size] = row
            size += 1
        if size > 2 * settled or row == count - 1:  # later rows may have made earlier ones needless
            for place in range(size - 1, -1, -1):
                usable = _relative_to(rows, kept[place], kept, size, scaled, target)
                if _is_mixture(scaled, usable, target, work, active):
                    size -= 1
                    kept[place] = kept[size]
            settled = max(settled, size)
    return kept[:size]


@njit(cache=True, nogil=True, error_model="numpy")
def _relative_to(rows: Floats, row: int, kept: NDArray[np.int64], size: int, scaled: Floats, target: Floats) -> int:
    """Divide the other kept rows by this one, so that small entries count as much as large ones.

    A row that is positive where this one is zero can have no part in it. Returns how many are left.
    """
    width = rows.shape[1]
    usable = 0
    for i in range(width):
        target[i] = 1.0 if rows[row, i] > 0 else 0.0
    for place in range(size):
        other = kept[place]
        largest = 0.0
        for i in range(width):
            scaled[usable, i] = rows[other, i] / rows[row, i] if rows[other, i] > 0 else 0.0
            largest = max(largest, scaled[usable, i])
        if other != row and 0 < largest < np.inf:
            for i in range(width):
                scaled[usable, i] /= largest
            usable += 1
    return usable


@njit(cache=True, nogil=True, error_model="numpy")
def _is_mixture(rows: Floats, count: int, target: Floats, work: Floats, active: NDArray[np.int64]) -> bool:
    """Whether `target = weights @ rows[:count]` for some weights of zero or more.

    Non-negative least squares, by Lawson and Hanson's active sets. Giving up is safe: it merely keeps a row.
    """
    width = len(target)
    used = 0
    weights = work[-1]
    trial = work[-2]
    residual = work[-3]
    for _ in range(3 * width + 2):
        error = 0.0
        for i in range(width):
            residual[i] = target[i]
            for k in range(used):
                residual[i] -= weights[k] * rows[active[k], i]
            error = max(error, abs(residual[i]))
        if error <= TOLERANCE:
            return True
        best = -1
        steepest = 1e-7 * error + 1e-15
        for row in range(count):
            slope = 0.0
            for i in range(width):
                slope += rows[row, i] * residual[i]
            if slope > steepest:
                best = row
                steepest = slope
        if best < 0 or used == width:
            return False
        active[used] = best
        weights[used] = 0.0
        used += 1
        while used:
            if not _least_squares(rows, active, used, target, work, trial):
                return False
            step = 1.0
            leaving = -1
            for k in range(used):
                if trial[k] < 0 and weights[k] / (weights[k] - trial[k]) <= step:
                    step = weights[k] / (weights[k] - trial[k])
                    leaving = k
            for k in range(used):
                weights[k] = max(0.0, trial[k] if leaving < 0 else weights[k] + step * (trial[k] - weights[k]))
            if leaving < 0:
                break
            used -= 1
            active[leaving] = active[used]
            weights[leaving] = weights[used]
    return False


@njit(cache=True, nogil=True, error_model="numpy")
def _least_squares(
    rows: Floats, active: NDArray[np.int64], used: int, target: Floats, work: Floats, solution: Floats
) -> bool:
    """Modified Gram-Schmidt on the active rows and then the target. False if the rows are dependent."""
    width = len(target)
    triangle = work[width + 1 :]
    for k in range(used + 1):
        for i in range(width):
            work[k, i] = rows[active[k], i] if k < used else target[i]
        for earlier in range(k):
            overlap = 0.0
            for i in range(width):
                overlap += work[earlier, i] * work[k, i]
            triangle[earlier, k] = overlap / triangle[earlier, earlier]
            for i in range(width):
                work[k, i] -= triangle[earlier, k] * work[earlier, i]
        if k < used:
            triangle[k, k] = 0.0
            for i in range(width):
                triangle[k, k] += work[k, i] * work[k, i]
            if triangle[k, k] < 1e-28:
                return False
    for k in range(used - 1, -1, -1):
        solution[k] = triangle[k, used]
        for later in range(k + 1, used):
            solution[k] -= triangle[k, later] * solution[later]
    return True
