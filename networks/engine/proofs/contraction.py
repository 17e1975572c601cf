"""The odds of a claim as a product of tables, and the exact steps that make the product smaller.

A variable is hidden (summed over), chosen (a remaining question, whose answer an adversary picks) or the claim.
Every step keeps the highest and lowest odds that the adversary can reach.
"""

import heapq
import math
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from networks.engine.limits import PROOF_TOTAL_ENTRIES
from networks.engine.network import Floats
from networks.engine.proofs.budget import Budget, GaveUp
from networks.engine.proofs.hull import extreme_rows

Scope = tuple[int, ...]
Picks = dict[int, int]  # chosen variable -> state

HULL_WIDTH = 12  # in more dimensions nearly every row is extreme
HULL_WORK = 1 << 15  # rows times width squared; it keeps one pruning within milliseconds
MERGED_ROWS = 256
SMALL_PRODUCT = 1 << 12  # entries
PRODUCTS_PER_ENTRY = 32  # a matrix product does this many multiplications in the time that an entry takes to file


class Term(NamedTuple):
    """A table with one axis for each variable of `scope`, which is sorted."""

    scope: Scope
    values: Floats


class Bundle(NamedTuple):
    """A chosen variable that stands for several: its state i is the flat combination `rows[i]` of `members`."""

    members: Scope
    rows: NDArray[np.int64]


class Variables:
    """Shared by a problem and its parts. The claim is binary, and true in state 1."""

    def __init__(self, sizes: Sequence[int], chosen: Iterable[int], claim: int) -> None:
        self.sizes = list(sizes)
        self.chosen = set(chosen)
        self.claim = claim
        self.bundles: dict[int, Bundle] = {}

    def entries(self, scope: Iterable[int]) -> int:
        return math.prod(map(self.sizes.__getitem__, scope))

    def bundle(self, members: Scope, rows: NDArray[np.int64]) -> int:
        number = len(self.sizes)
        self.bundles[number] = Bundle(members, rows)
        self.sizes.append(len(rows))
        self.chosen.add(number)
        return number

    def unbundled(self, picks: Picks) -> Picks:
        pending = list(picks.items())
        plain = {}
        while pending:
            variable, state = pending.pop()
            bundle = self.bundles.get(variable)
            if bundle:
                states = np.unravel_index(bundle.rows[state], [self.sizes[member] for member in bundle.members])
                pending += zip(bundle.members, map(int, states), strict=True)
            else:
                plain[variable] = state
        return plain

    def spread(self, term: Term, scope: Sequence[int]) -> Floats:
        """The values with axes of length 1 added, ready to broadcast over a sorted scope that holds the term's."""
        return term.values.reshape([self.sizes[variable] if variable in term.scope else 1 for variable in scope])

    def product(self, terms: Sequence[Term]) -> Term:
        scope = tuple(sorted({variable for term in terms for variable in term.scope}))
        values = self.spread(terms[0], scope)
        for term in terms[1:]:
            values = values * self.spread(term, scope)
        return Term(scope, values)

    def summed(self, terms: Sequence[Term], hidden: Collection[int]) -> Term:
        """The product with some variables summed out. A large one is never written out: it is a matrix product."""
        *others, largest = sorted(terms, key=lambda term: term.values.size)
        if others and self.entries({variable for term in terms for variable in term.scope}) > SMALL_PRODUCT:
            return self._matrix_product(self.product(others), largest, hidden)
        return _without(self.product([*others, largest]), hidden)

    def _matrix_product(self, first: Term, second: Term, hidden: Collection[int]) -> Term:
        """result[batch, left, right] = sum over inner of first[batch, left, inner] * second[batch, right, inner]."""
        inner = [v for v in first.scope if v in second.scope and v in hidden]
        first, second = (_without(term, {*hidden} - {*inner}) for term in (first, second))
        if _least(first.values) * _least(second.values) < 1e-300:
            raise GaveUp  # einsum does not report an underflow
        batch = [v for v in first.scope if v in second.scope and v not in hidden]
        left = [v for v in first.scope if v not in second.scope]
        right = [v for v in second.scope if v not in first.scope]
        # Not BLAS: on a busy server its threads wait for each other, and take twenty times as long.
        operands = self._grouped(first, batch, left, inner), self._grouped(second, batch, right, inner)
        values = np.einsum("bik,bjk->bij", *operands)
        scope = batch + left + right
        return sorted_term(scope, values.reshape([self.sizes[v] for v in scope]))

    def _grouped(self, term: Term, *groups: Sequence[int]) -> Floats:
        """The values with one axis for each group of variables."""
        axes = [term.scope.index(variable) for group in groups for variable in group]
        return np.ascontiguousarray(term.values.transpose(axes)).reshape([self.entries(group) for group in groups])


def _without(term: Term, hidden: Collection[int]) -> Term:
    axes = tuple(axis for axis, variable in enumerate(term.scope) if variable in hidden)
    return Term(tuple(v for v in term.scope if v not in hidden), term.values.sum(axes)) if axes else term


def _least(values: Floats) -> float:
    return float(values.min(initial=1.0, where=values > 0))


def sorted_term(scope: Sequence[int], values: Floats) -> Term:
    order = sorted(range(len(scope)), key=scope.__getitem__)
    return Term(tuple(scope[axis] for axis in order), values.transpose(order))


def connected(terms: Sequence[Term], joins: Callable[[int], bool]) -> list[list[Term]]:
    """Split the terms into sets that share none of the joining variables."""
    touching = defaultdict(list)
    for index, term in enumerate(terms):
        for variable in filter(joins, term.scope):
            touching[variable].append(index)
    unseen = set(range(len(terms)))
    parts = []
    for first in range(len(terms)):
        if first in unseen:
            unseen.remove(first)
            part = [first]
            for index in part:
                for variable in terms[index].scope:
                    fresh = [other for other in touching.pop(variable, ()) if other in unseen]
                    part += fresh
                    unseen.difference_update(fresh)
            parts.append([terms[index] for index in part])
    return parts


def relevant(terms: Sequence[Term], variables: Variables) -> list[Term]:
    """Drop what the answers cut off from the claim. It cancels from the odds, unless its zeros forbid some answers."""
    parts = connected(terms, lambda variable: variable not in variables.chosen)
    return [
        term
        for part in parts
        if any(variables.claim in term.scope or not term.values.all() for term in part)
        for term in part
    ]


class Contraction:
    """Sums out hidden variables and bundles answers, smallest table first, while no table passes `limit` entries."""

    def __init__(self, terms: Sequence[Term], variables: Variables, limit: int, budget: Budget) -> None:
        self._variables = variables
        self._limit = limit
        self._budget = budget
        self._terms: dict[int, Term] = {}
        self._touching: defaultdict[int, set[int]] = defaultdict(set)
        self._by_shared_scope: dict[Scope, int] = {}
        self._count = self._entries = 0
        for term in terms:
            self._put(term)

    def run(self) -> list[Term]:
        for key in list(self._terms):
            self._budget.check()
            if key in self._terms:
                self._settle(self._take(key))
        queue = [(self._cost(variable), variable) for variable in self._touching]
        heapq.heapify(queue)
        while queue:
            cost, variable = heapq.heappop(queue)
            if cost > self._limit or self._entries > PROOF_TOTAL_ENTRIES:
                break
            self._budget.check()
            now = self._cost(variable)
            if now > cost:
                heapq.heappush(queue, (now, variable))
                continue
            for neighbour in self._resolve(variable):
                heapq.heappush(queue, (self._cost(neighbour), neighbour))
        return list(self._terms.values())

    def _cost(self, variable: int) -> float:
        """The largest table that resolving the variable makes, or its arithmetic if that is the greater burden."""
        keys = self._touching[variable]
        entries = self._variables.entries
        if variable == self._variables.claim or len(keys) < (2 if variable in self._variables.chosen else 1):
            return math.inf
        scope = {member for key in keys for member in self._terms[key].scope}
        whole = entries(scope)
        hidden = self._confined(keys, scope) if whole > SMALL_PRODUCT else None
        if not hidden:
            return whole
        *others, _ = sorted((self._terms[key] for key in sorted(keys)), key=lambda term: term.values.size)
        joined = entries({member for term in others for member in term.scope})
        return max(SMALL_PRODUCT, whole // entries(hidden), joined, whole // PRODUCTS_PER_ENTRY)

    def _confined(self, keys: set[int], scope: Iterable[int]) -> set[int]:
        """The hidden variables that no other term has."""
        chosen = self._variables.chosen
        claim = self._variables.claim
        return {v for v in scope if v not in chosen and v != claim and self._touching[v] <= keys}

    def _resolve(self, variable: int) -> Scope:
        """Join the variable's terms into one, and return the variables whose cost has changed."""
        keys = self._touching[variable]
        hidden = self._confined(keys, {member for key in keys for member in self._terms[key].scope})
        terms = [self._take(key) for key in sorted(keys)]
        joined = self._variables.summed(terms, hidden) if hidden else self._variables.product(terms)
        self._settle(joined)
        return joined.scope

    def _settle(self, term: Term) -> None:
        """Put a term back as small as it can be made, merged with one over the same variables if that pays."""
        variables = self._variables
        own = tuple(v for v in term.scope if v in variables.chosen and not self._touching[v])
        shared = tuple(v for v in term.scope if v not in own)
        if variables.chosen.issuperset(shared):
            self._settle_constraint(term, own, shared)
            return
        term = self._bundled(term, own, shared)
        other = self._by_shared_scope.get(shared)
        if other in self._terms and self._worth_merging(term, self._terms[other], shared):
            self._settle(variables.product([term, self._take(other)]))
        else:
            self._by_shared_scope[shared] = self._put(term)

    def _settle_constraint(self, term: Term, own: Scope, shared: Scope) -> None:
        """With nothing hidden in it, a term only says which answers are possible."""
        possible = term.values.any(axis=tuple(map(term.scope.index, own)))
        if not possible.all():
            self._put(Term(shared, np.asarray(possible, dtype=float)))

    def _worth_merging(self, first: Term, second: Term, shared: Scope) -> bool:
        if shared == (self._variables.claim,):
            return False  # their log-odds add, which cannot underflow as a product would
        width = self._variables.entries(shared)
        rows = (first.values.size // width, second.values.size // width)
        return min(rows) == 1 or (width <= 4 and math.prod(rows) <= MERGED_ROWS)

    def _bundled(self, term: Term, own: Scope, shared: Scope) -> Term:
        """Replace the answers that no other term uses by one variable, whose states are their extreme combinations."""
        if not own:
            return Term(shared, term.values / (term.values.max() or 1.0))
        width = self._variables.entries(shared)
        rows = term.values.transpose([term.scope.index(v) for v in own + shared]).reshape(-1, width)
        largest = rows.max(axis=1)
        kept = np.flatnonzero(largest)
        if not len(kept):
            return Term((), np.zeros(()))
        rows = np.ascontiguousarray(rows[kept] / largest[kept, np.newaxis])
        if width <= HULL_WIDTH and len(rows) > 2 and len(rows) * width**2 <= HULL_WORK:
            extreme = extreme_rows(rows)
            kept = kept[extreme]
            rows = rows[extreme]
        scope = (*shared, self._variables.bundle(own, kept))
        return Term(scope, rows.T.reshape([self._variables.sizes[v] for v in scope]))

    def _put(self, term: Term) -> int:
        self._count += 1
        self._entries += term.values.size
        self._terms[self._count] = term
        for variable in term.scope:
            self._touching[variable].add(self._count)
        return self._count

    def _take(self, key: int) -> Term:
        term = self._terms.pop(key)
        self._entries -= term.values.size
        for variable in term.scope:
            self._touching[variable].remove(key)
        return term
