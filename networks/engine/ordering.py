"""Orders in which to sum variables out."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from networks.engine.encoding import integers, running_total
from networks.engine.kernels.arrays import Ints
from networks.engine.kernels.triangulation import LIGHTEST_EDGES, ORDERED, OUT_OF_EDGES, VERTEX, Graph, triangulate
from networks.engine.network import Floats
from workspace.errors import TooLarge

RULES = 3
NOISE = 0.6  # the most by which a fresh heuristic raises a score, once each rule has been tried plainly
CHANGED_SHARE = 0.1  # of the variables, whose noise a nearby heuristic changes
CHANGE = 0.5  # the standard deviation of that change, in logarithms


class Heuristic(NamedTuple):
    """How the next variable is picked: by the rule's score times `noise[variable]`. Attempts are seeded."""

    rule: int
    noise: Floats

    @classmethod
    def fresh(cls, count: int, attempt: int) -> "Heuristic":
        noise = np.ones(count) if attempt < RULES else 1 + NOISE * np.random.default_rng(attempt).random(count)
        return cls((LIGHTEST_EDGES + attempt) % RULES, noise)

    def nearby(self, attempt: int) -> "Heuristic":
        rng = np.random.default_rng(attempt)
        changed = rng.random(len(self.noise)) < CHANGED_SHARE
        return Heuristic(self.rule, self.noise * np.exp(CHANGE * changed * rng.standard_normal(len(self.noise))))


def elimination_order(
    scopes: Sequence[Sequence[int]], sizes: Sequence[int], stages: Sequence[int] | None = None
) -> list[int]:
    """A greedy order of all variables, for factors with these scopes. All of a lower stage go first."""
    ranks = None if stages is None else np.unique(integers(stages), return_inverse=True)[1].astype(np.int64)
    first_member = running_total([len(scope) for scope in scopes])
    members = integers(chain.from_iterable(scopes))
    order = attempt_order(first_member, members, integers(sizes), Heuristic.fresh(len(sizes), 0), ranks)
    if order is None:
        raise TooLarge("The network is too densely connected to be evaluated exactly")
    return [int(variable) for variable in order]


def attempt_order(
    first_member: Ints, members: Ints, sizes: Ints, heuristic: Heuristic, stages: Ints | None = None
) -> Ints | None:
    """None if a clique would be beyond any memory."""
    count = len(sizes)
    rule, noise = heuristic
    stages = np.zeros(count, np.int64) if stages is None else stages
    order = np.empty(count, np.int64)
    room = 1 << (len(members) + 256).bit_length()
    status = OUT_OF_EDGES
    while status == OUT_OF_EDGES:
        status = triangulate(first_member, members, sizes, stages, noise, rule, _empty_graph(count, room), order)
        room *= 4
    return order if status == ORDERED else None


def _empty_graph(vertices: int, edges: int) -> Graph:
    """`edges` must be a power of two."""
    changes, found = np.zeros((2, vertices + 1), np.int64)
    return Graph(
        np.zeros(vertices, VERTEX), np.zeros(2 * edges, np.int64), np.zeros(4 * edges, np.int64), changes, found
    )
