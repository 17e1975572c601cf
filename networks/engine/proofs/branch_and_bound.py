"""Branch and bound over the answers of one group whose hidden configurations can be listed.

A node holds a weight for each configuration: first those *for* the side whose odds are maximised, then those
*against*. `floors[level, z, y]` is the least factor by which the answers from that level on can multiply the weight
of y (against) relative to that of z (for). It is a product over the terms, so it is computed once.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from networks.engine.limits import PROOF_BOUND_ENTRIES, PROOF_CONFIGURATIONS, PROOF_PAIRS
from networks.engine.network import Floats
from networks.engine.proofs.budget import Budget, GaveUp
from networks.engine.proofs.contraction import Picks, Term, Variables

Ints = NDArray[np.int64]

LARGEST_FLOOR = 1e100  # a lower floor is always safe, and this one cannot overflow
LOWEST_LOG_WEIGHT = -600.0  # below it a product of rows might underflow to a false zero
WORK_BETWEEN_CHECKS = 1 << 21


class Found(NamedTuple):
    """Log-odds: no completion passes `bound`, and `picks` (None if nothing passed the bar) reach `value`."""

    bound: float
    value: float
    picks: Picks | None


class SearchTree(NamedTuple):
    """Level d picks one of `options[d]` answers, which completes terms `first_term[d]` up to `first_term[d + 1]`.

    Term t then multiplies the weights by `rows[first_row[t] + strides[t] @ picks]`.
    """

    options: Ints
    first_term: Ints
    first_row: Ints
    strides: Ints
    rows: Floats
    floors: Floats
    twins: Ints  # (level, z): the configuration against whose future is most like that of z


class Listing:
    """A group's terms as rows over its possible hidden configurations, with the questions in branching order."""

    def __init__(self, terms: Sequence[Term], variables: Variables, hidden: Sequence[int]) -> None:
        self._variables = variables
        self._scopes = [[v for v in term.scope if v in variables.chosen] for term in terms]
        self._rows = [self._as_rows(term, hidden) for term in terms]
        self._direct = [variables.claim in term.scope for term in terms]
        possible = np.all([rows.any(axis=0) for rows in self._rows], axis=0).reshape(2, -1)
        self._sides = [np.flatnonzero(possible[side]) + side * possible.shape[1] for side in (0, 1)]

    @classmethod
    def of(cls, terms: Sequence[Term], variables: Variables) -> "Listing | None":
        """None if it would be too large."""
        used = {variable for term in terms for variable in term.scope}
        hidden = [variables.claim, *sorted(used - variables.chosen - {variables.claim})]
        rows = sum(variables.entries(variables.chosen.intersection(term.scope)) for term in terms)
        width = variables.entries(hidden)
        if width > PROOF_CONFIGURATIONS or rows * width > PROOF_BOUND_ENTRIES:
            return None
        listing = cls(terms, variables, hidden)
        pairs = math.prod(map(len, listing._sides))
        fits = pairs <= PROOF_PAIRS and pairs * len(used & variables.chosen) <= PROOF_BOUND_ENTRIES
        return listing if fits and pairs * rows <= 32 * PROOF_BOUND_ENTRIES else None

    def maximise(self, side: int, bar: float, enough: float, budget: Budget) -> Found:
        """The highest log-odds of the claim's state `side` if they pass `bar`, or any that pass `enough`."""
        supporters = len(self._sides[side])
        if not supporters:
            return Found(-math.inf, -math.inf, None)
        columns = np.concatenate([self._sides[side], self._sides[1 - side]])
        rows = [np.ascontiguousarray(rows[:, columns]) for rows in self._rows]
        if sum(math.log(each[each > 0].min()) for each in rows) < LOWEST_LOG_WEIGHT:
            raise GaveUp
        order = self._order(rows)
        tree = self._tree(rows, order, supporters, budget)
        depth = len(tree.options)
        weights = np.ones((depth + 1, len(columns)))
        scores = np.empty((depth, tree.options.max()))
        picks = np.zeros(depth, np.int64)
        best_picks = np.full(depth, -1)
        odds = np.exp(np.minimum([bar, enough], 230.0))
        level = np.array([-1])
        while not _search(tree, weights, scores, picks, best_picks, odds, level):
            budget.check()
        reached = math.log(odds[0]) if odds[0] else -math.inf
        if best_picks[0] < 0:
            return Found(reached, -math.inf, None)
        best = dict(zip(order, map(int, best_picks[1:]), strict=True))
        return Found(math.inf if odds[0] > odds[1] else reached, reached, best)

    def _as_rows(self, term: Term, hidden: Sequence[int]) -> Floats:
        sizes = self._variables.sizes
        axes = [*(v for v in term.scope if v in self._variables.chosen), *hidden]
        values = term.values.transpose([term.scope.index(v) for v in axes if v in term.scope])
        values = values.reshape([sizes[v] if v in term.scope else 1 for v in axes])
        return np.broadcast_to(values, [sizes[v] for v in axes]).reshape(-1, self._variables.entries(hidden))

    def _order(self, rows: Sequence[Floats]) -> list[int]:
        """The questions with the most uneven rows first.

        Those that bear directly on the claim get a bonus, since twins cancel only once these are answered.
        """
        strength: dict[int, float] = {}
        for scope, each, direct in zip(self._scopes, rows, self._direct, strict=True):
            if scope:
                logs = np.log(np.maximum(each, 1e-6))
                logs -= logs.mean(axis=0)
                spread = float(np.ptp(logs, axis=1).max())
                for variable in scope:
                    strength[variable] = strength.get(variable, 0.0) + spread + direct
        return sorted(strength, key=lambda variable: -strength[variable])

    def _tree(self, rows: Sequence[Floats], order: Sequence[int], supporters: int, budget: Budget) -> SearchTree:
        sizes = self._variables.sizes
        width = rows[0].shape[1]
        level_of = {variable: level for level, variable in enumerate(order, start=1)}  # level 0 has no question
        levels = np.array([max(map(level_of.__getitem__, scope), default=0) for scope in self._scopes])
        sequence = np.argsort(levels, kind="stable")
        first_term = np.searchsorted(levels[sequence], np.arange(len(order) + 2))
        strides = np.zeros((len(rows), len(order) + 1), np.int64)
        for place, term in enumerate(sequence):
            for axis, variable in enumerate(self._scopes[term]):
                strides[place, level_of[variable]] = self._variables.entries(self._scopes[term][axis + 1 :])
        floors = np.ones((len(order) + 2, supporters, width - supporters))
        ceilings = np.ones((width - supporters, supporters))  # floors the other way round
        twins = np.zeros((len(order) + 2, supporters), np.int64)
        for level in range(len(order), 0, -1):
            floors[level] = floors[level + 1]
            for term in sequence[first_term[level] : first_term[level + 1]]:
                budget.check()
                _lower(floors[level], rows[term], 0, supporters)
                _lower(ceilings, rows[term], supporters, 0)
            if width > supporters:
                with np.errstate(under="ignore"):
                    twins[level] = (floors[level] * ceilings.T).argmax(axis=1)
        first_row = np.cumsum([0, *(len(rows[term]) for term in sequence)])
        options = np.array([1, *(sizes[variable] for variable in order)])
        return SearchTree(
            options, first_term, first_row, strides, np.concatenate([rows[t] for t in sequence]), floors, twins
        )


@njit(cache=True, nogil=True, error_model="numpy", fastmath={"nnan", "nsz"})
def _lower(floors: Floats, rows: Floats, first_z: int, first_y: int) -> None:
    """Multiply in one term's floors: the least row[y] / row[z] over the rows that leave z possible."""
    least = np.empty(floors.shape[1])
    for z in range(floors.shape[0]):
        least[:] = LARGEST_FLOOR
        for index in range(len(rows)):
            if rows[index, first_z + z] > 0:
                row = rows[index, first_y:]
                scale = 1 / rows[index, first_z + z]
                for y in range(len(least)):
                    least[y] = min(least[y], row[y] * scale)
        for y in range(len(least)):
            floors[z, y] = min(floors[z, y] * least[y], LARGEST_FLOOR)


@njit(cache=True, nogil=True, error_model="numpy", fastmath={"reassoc", "contract"})
def _reach(weights: Floats, floors: Floats, twins: Ints, odds: float, spare: Floats) -> float:
    """A number that is at most `odds` only if no completion passes `odds`.

    It is the sum over z of `left[z] / (floors[z] @ spare)`. `left[z]` (for) and `spare[y]` (against) are the weights
    that remain after each z has cancelled against its twin, at the rate `odds * floors[z, twin]`.
    """
    supporters, rivals = floors.shape
    left = spare[rivals:]
    for y in range(rivals):
        spare[y] = weights[supporters + y]
    for z in range(supporters):
        left[z] = weights[z]
        rate = odds * floors[z, twins[z]] if rivals else 0.0
        if rate > 0:
            cover = rate * spare[twins[z]]
            spare[twins[z]] = max(0.0, cover - left[z]) / rate
            left[z] = max(0.0, left[z] - cover)
    total = 0.0
    for z in range(supporters):
        if left[z] > 0:
            against = 0.0
            for y in range(rivals):
                against += floors[z, y] * spare[y]
            total += left[z] / against
    return total


@njit(cache=True, nogil=True)
def _descend(tree: SearchTree, weights: Floats, picks: Ints, level: int) -> None:
    """`weights[level + 1]` = `weights[level]` times the picked row of each term that this level completes."""
    source = weights[level]
    below = weights[level + 1]
    for column in range(len(below)):
        below[column] = source[column]
    for term in range(tree.first_term[level], tree.first_term[level + 1]):
        index = tree.first_row[term]
        for above in range(level + 1):
            index += tree.strides[term, above] * picks[above]
        row = tree.rows[index]
        for column in range(len(below)):
            below[column] *= row[column]


@njit(cache=True, nogil=True, error_model="numpy")
def _search(
    tree: SearchTree, weights: Floats, scores: Floats, picks: Ints, best_picks: Ints, odds: Floats, place: Ints
) -> bool:
    """Depth first, most promising answer first. Returns False after a slice of work, to be called again.

    `odds` holds the best so far and what is enough. `place` is the level to go on from, -1 at the start.
    """
    supporters = tree.floors.shape[1]
    last = len(tree.options) - 1
    spare = np.empty(weights.shape[1])
    level = place[0]
    work = 0
    while work < WORK_BETWEEN_CHECKS:
        if level >= 0:
            best = 0
            for option in range(tree.options[level]):
                if scores[level, option] > scores[level, best]:
                    best = option
            if scores[level, best] <= odds[0]:
                level -= 1
                if level < 0:
                    return True
                continue
            picks[level] = best
            score = scores[level, best]
            scores[level, best] = 0.0
            if level == last:
                odds[0] = score
                for above in range(last + 1):
                    best_picks[above] = picks[above]
                if score > odds[1]:
                    return True
                continue
            _descend(tree, weights, picks, level)
        level += 1
        for option in range(tree.options[level]):
            picks[level] = option
            _descend(tree, weights, picks, level)
            if level < last:
                scores[level, option] = _reach(
                    weights[level + 1], tree.floors[level + 1], tree.twins[level + 1], odds[0], spare
                )
            else:
                scores[level, option] = _odds(weights[level + 1], supporters)
            work += 100 + tree.floors[level].size
    place[0] = level
    return False


@njit(cache=True, nogil=True, error_model="numpy", fastmath={"reassoc"})
def _odds(weights: Floats, supporters: int) -> float:
    """The sum of the first `supporters` weights, divided by the sum of the rest."""
    in_favour = against = 0.0
    for z in range(supporters):
        in_favour += weights[z]
    for y in range(supporters, len(weights)):
        against += weights[y]
    return in_favour / against if in_favour else 0.0
