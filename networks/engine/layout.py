"""The first half of planning: choose an order of products from shapes alone, and cost it."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from networks.engine.encoding import Encoding
from networks.engine.kernels.arrays import AXIS, OPERAND, Ints, Tree
from networks.engine.kernels.contraction import MOST_AXES, contract, select
from networks.engine.limits import MAX_PLAN_CELLS, MAX_PLAN_WORK
from networks.engine.ordering import RULES, Heuristic, attempt_order


class Search(NamedTuple):
    attempts: int
    patience: float  # each further attempt must be earned by this many entries of work per factor


THOROUGH = Search(300, 3)  # for a plan that serves every consultation
QUICK = Search(12, 200)
ONCE = Search(1, 0)
FRESH_ATTEMPTS = 60  # later attempts vary the best heuristic so far
MOST_SEARCH = 300_000  # attempts times factors
HOPELESS = 1000 * MAX_PLAN_WORK  # no luckier order will bring this within the limit


@dataclass(frozen=True, eq=False)
class Layout:
    tree: Tree
    products: int
    work: float  # entries, zeros included
    cells: float  # of all messages, zeros included
    widest: float  # entries of the largest product

    @property
    def fits(self) -> bool:
        return self.work <= MAX_PLAN_WORK and self.cells <= MAX_PLAN_CELLS

    @property
    def nbytes(self) -> int:
        return sum(array.nbytes for array in self.tree)


def lay_out(encoding: Encoding, fixed: Ints, search: Search) -> Layout | None:
    """The best of several orders. None if each had a clique beyond any memory."""
    factors = encoding.factors
    total = len(fixed)
    first_axis, offsets = np.empty((2, len(factors.offsets) + total + 2), np.int64)
    slots, strides = np.empty((2, len(factors.slots) + total), np.int64)
    count = select(factors, fixed, first_axis, slots, strides, offsets)
    first_axis = first_axis[: count + 1]
    offsets = offsets[:count]
    members = slots[: first_axis[-1]] % max(total, 1)  # a gate and its draws are one vertex
    best: Layout | None = None
    best_heuristic: Heuristic | None = None
    for attempt in range(min(search.attempts, max(MOST_SEARCH // count, RULES))):
        work = best.work if best else np.inf
        if work < attempt * search.patience * count or (work > HOPELESS and attempt >= RULES):
            break
        if best_heuristic and attempt >= FRESH_ATTEMPTS:
            heuristic = best_heuristic.nearby(attempt)
        else:
            heuristic = Heuristic.fresh(total, attempt)
        order = attempt_order(first_axis, members, encoding.sizes, heuristic)
        if order is None:
            continue
        tree = _empty_tree(total, count, len(members))
        layout = _measured(tree, count, contract(factors.starts, order, first_axis, slots, strides, offsets, tree))
        if layout.work < work:
            best = layout
        if layout.work <= work:  # following ties lets the search cross a plateau
            best_heuristic = heuristic
    return best


def _empty_tree(variables: int, factors: int, axes: int) -> Tree:
    products = factors + variables + 2
    sizes, owners = np.empty((2, 2 * variables), np.int64)
    return Tree(np.empty(factors + products, OPERAND), np.empty(axes + MOST_AXES * products, AXIS), sizes, owners)


def _measured(tree: Tree, factors: int, operands: int) -> Layout:
    tree.operands.resize(operands, refcheck=False)
    tree.axes.resize(tree.operands[-1]["last"], refcheck=False)
    work = tree.operands["work"][factors:]
    cells = tree.operands["size"][factors:]
    return Layout(tree, operands - factors, float(work.sum()), float(cells.sum()), float(work.max()))
