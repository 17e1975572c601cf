"""Greedy elimination on a sparse graph. Edges live in a hash table, so that a hub of thousands costs nothing extra."""

from typing import NamedTuple

import numpy as np

from networks.engine.kernels import kernel, subroutine
from networks.engine.kernels.arrays import NONE, Ints
from networks.engine.network import Floats

FEWEST_EDGES, LIGHTEST_EDGES, SMALLEST_CLIQUE = range(3)
ORDERED, OUT_OF_EDGES, TOO_WIDE = range(3)
HUB_DEGREE = 48  # past this, a clique could never be built, so its fill is not worth counting
WIDEST_BITS = 62.0


class Graph(NamedTuple):
    edges: Ints  # open addressing; 0 is empty
    links: Ints  # linked lists of (neighbour, next link); cell 0 is the count in use
    heads: Ints
    degrees: Ints  # NONE once eliminated


@subroutine
def _place(edges: Ints, first: int, second: int) -> tuple[int, int]:
    key = (min(first, second) << 24) + max(first, second)
    place = (key * 40503001 >> 17) + first + second & len(edges) - 1
    while edges[place] != 0 and edges[place] != key:
        place = place + 1 & len(edges) - 1
    return place, key


@subroutine
def _join(graph: Graph, first: int, second: int) -> bool:
    place, key = _place(graph.edges, first, second)
    if graph.edges[place] != 0:
        return False
    graph.edges[place] = key
    for vertex, other in ((first, second), (second, first)):
        link = graph.links[0]
        graph.links[link], graph.links[link + 1] = other, graph.heads[vertex]
        graph.heads[vertex], graph.links[0] = link, link + 2
        graph.degrees[vertex] += 1
    return True


@subroutine
def _neighbours(graph: Graph, vertex: int, found: Ints) -> int:
    """Lists the living ones, and unlinks the others on the way."""
    count, link, previous = 0, graph.heads[vertex], 0
    while link != 0:
        if graph.degrees[graph.links[link]] != NONE:
            found[count], previous = graph.links[link], link
            count += 1
        elif previous == 0:
            graph.heads[vertex] = graph.links[link + 1]
        else:
            graph.links[previous + 1] = graph.links[link + 1]
        link = graph.links[link + 1]
    return count


@subroutine
def _score(graph: Graph, vertex: int, sizes: Ints, rule: int, found: Ints) -> float:
    if graph.degrees[vertex] > HUB_DEGREE:
        return 1e200 * graph.degrees[vertex]
    fill, clique = 0.0, float(sizes[vertex])
    for i in range(_neighbours(graph, vertex, found)):
        clique *= sizes[found[i]]
        for j in range(i):
            if graph.edges[_place(graph.edges, found[i], found[j])[0]] == 0:
                fill += sizes[found[i]] * sizes[found[j]] if rule == LIGHTEST_EDGES else 1
    if rule == SMALLEST_CLIQUE and fill > 0:
        return clique
    return fill + clique / (clique + 1e6)


@subroutine
def _rank(winners: Ints, scores: Floats, vertex: int, score: float) -> None:
    """`winners` is a tournament: cell 1 holds the vertex of least score."""
    scores[vertex] = score
    cell = (len(scores) + vertex) >> 1
    while cell > 0:
        first, second, before = winners[2 * cell], winners[2 * cell + 1], winners[cell]
        winners[cell] = second if scores[second] < scores[first] else first
        cell = 0 if winners[cell] == before and before != vertex else cell >> 1


@kernel
def triangulate(
    first_member: Ints, members: Ints, sizes: Ints, stages: Ints, noise: Floats, rule: int, room: int, order: Ints
) -> int:
    """Fills `order`. Each scope of `members` is a clique; `room`, a power of two, bounds the number of edges."""
    count = len(sizes)
    graph = Graph(
        np.zeros(2 * room, np.int64), np.zeros(4 * room, np.int64), np.zeros(count, np.int64), np.zeros(count, np.int64)
    )
    graph.links[0] = 2
    for scope in range(len(first_member) - 1):
        for i in range(first_member[scope], first_member[scope + 1]):
            for j in range(first_member[scope], i):
                if graph.links[0] + 4 > 4 * room:
                    return OUT_OF_EDGES
                if members[i] != members[j]:
                    _join(graph, members[i], members[j])
    scores, winners = np.zeros(count, np.float64), np.zeros(2 * count, np.int64)
    clique, found = np.zeros(count, np.int64), np.zeros(count, np.int64)
    changed, changed_at = np.zeros(count, np.int64), np.zeros(count, np.int64)
    for cell in range(2 * count - 1, 0, -1):
        winners[cell] = cell - count if cell >= count else winners[2 * cell]
        scores[winners[cell]] = np.inf
    stage = -1
    for step in range(1, count + 1):
        while scores[winners[1]] == np.inf:
            stage += 1
            for vertex in range(count):
                if stages[vertex] == stage:
                    _rank(winners, scores, vertex, _score(graph, vertex, sizes, rule, found) * noise[vertex])
        chosen = order[step - 1] = winners[1]
        _rank(winners, scores, chosen, np.inf)
        graph.degrees[chosen] = NONE
        width, entries = _neighbours(graph, chosen, clique), 1.0
        for i in range(width):
            changed[i], changed_at[clique[i]] = clique[i], step
            graph.degrees[clique[i]] -= 1
            entries *= sizes[clique[i]]
        if entries > 2.0**WIDEST_BITS:
            return TOO_WIDE
        if graph.links[0] + 2 * width * width > 4 * room:
            return OUT_OF_EDGES
        changes = width
        for i in range(width):
            for j in range(i):
                if _join(graph, clique[i], clique[j]):
                    few, many = clique[i], clique[j]
                    if graph.degrees[few] > graph.degrees[many]:
                        few, many = many, few
                    for k in range(_neighbours(graph, few, found)):  # those beside both ends now need less fill
                        if changed_at[found[k]] != step and graph.edges[_place(graph.edges, found[k], many)[0]] != 0:
                            changed[changes], changed_at[found[k]] = found[k], step
                            changes += 1
        for i in range(changes):
            vertex = changed[i]
            if stages[vertex] <= stage:
                _rank(winners, scores, vertex, _score(graph, vertex, sizes, rule, found) * noise[vertex])
    return ORDERED
