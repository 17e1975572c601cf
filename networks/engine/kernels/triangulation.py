"""Greedy elimination on a sparse graph.

Edges live in a hash table, and each vertex's fill (the edges missing among its neighbours) is kept up to date edge
by edge, so that a hub of thousands costs nothing extra.
"""

from typing import NamedTuple

import numpy as np

from networks.engine.kernels import integer, kernel, subroutine
from networks.engine.kernels.arrays import Ints, Records
from networks.engine.network import Floats

FEWEST_EDGES, LIGHTEST_EDGES, SMALLEST_CLIQUE = range(3)
ORDERED, OUT_OF_EDGES, TOO_WIDE = range(3)
WIDEST_BITS = 62.0

VERTEX = np.dtype(
    [(name, np.int64) for name in ("weight", "degree", "around", "fill", "head", "gone", "changed")]
    + [(name, np.float64) for name in ("bits", "clique_bits")]
)  # `around` is its neighbours' weight, and a missing edge weighs the product of its ends


class Graph(NamedTuple):
    vertices: Records
    edges: Ints  # open addressing; 0 is empty
    links: Ints  # linked lists of (neighbour, next link); cell 0 is the count in use
    changes: Ints  # the vertices whose score is out of date; cell 0 is their count
    found: Ints


@subroutine
def _place(edges: Ints, first: int, second: int) -> tuple[int, int]:
    """The cell of the hash table that holds this edge or is free for it, and the edge's key."""
    key = (min(first, second) << 31) + max(first, second)
    place = (key * 0x2545F4914F6CDD1D >> 32) & len(edges) - 1
    while edges[place] != 0 and edges[place] != key:
        place = place + 1 & len(edges) - 1
    return place, key


@subroutine
def _neighbours(graph: Graph, vertex: int, found: Ints) -> int:
    """Lists in `found` the neighbours not yet eliminated, and unlinks the others. Returns their number."""
    count = 0
    link = graph.vertices[vertex].head
    previous = 0
    while link != 0:
        if not graph.vertices[graph.links[link]].gone:
            found[count] = graph.links[link]
            previous = link
            count += 1
        elif previous == 0:
            graph.vertices[vertex].head = graph.links[link + 1]
        else:
            graph.links[previous + 1] = graph.links[link + 1]
        link = graph.links[link + 1]
    return count


@subroutine
def _note_change(graph: Graph, vertex: int) -> None:
    if not graph.vertices[vertex].changed:
        graph.changes[0] += 1
        graph.changes[graph.changes[0]] = vertex
        graph.vertices[vertex].changed = 1


@subroutine
def _join(graph: Graph, first: int, second: int) -> None:
    """Adds an edge, and updates the fill of its ends and of the vertices next to both."""
    vertices = graph.vertices
    (place, key) = _place(graph.edges, first, second)
    if graph.edges[place] != 0 or first == second:
        return
    few, many = (first, second) if vertices[first].degree < vertices[second].degree else (second, first)
    common = 0
    for i in range(_neighbours(graph, few, graph.found)):
        if graph.edges[_place(graph.edges, graph.found[i], many)[0]] != 0:
            vertices[graph.found[i]].fill -= vertices[few].weight * vertices[many].weight
            common += vertices[graph.found[i]].weight
            _note_change(graph, graph.found[i])
    graph.edges[place] = key
    for number, other in ((few, many), (many, few)):
        vertex = vertices[number]
        link = graph.links[0]
        graph.links[link] = other
        graph.links[link + 1] = vertex.head
        vertex.head = link
        graph.links[0] = link + 2
        vertex.fill += vertices[other].weight * (vertex.around - common)
        vertex.around += vertices[other].weight
        vertex.clique_bits += vertices[other].bits
        vertex.degree += 1


@subroutine
def _join_all(graph: Graph, members: Ints, first: int, last: int) -> bool:
    """Makes `members[first:last]` a clique. False if the graph has too little room."""
    if graph.links[0] + 2 * (last - first) ** 2 > len(graph.links):
        return False
    for i in range(first, last):
        for j in range(first, i):
            _join(graph, members[i], members[j])
    return True


@subroutine
def _rank(winners: Ints, scores: Floats, vertex: int, score: float) -> None:
    """`winners` is a tournament: cell 1 holds the vertex of least score."""
    scores[vertex] = score
    cell = (len(scores) + vertex) >> 1
    while cell > 0:
        first = winners[2 * cell]
        second = winners[2 * cell + 1]
        before = winners[cell]
        winners[cell] = second if scores[second] < scores[first] else first
        cell = 0 if winners[cell] == before and before != vertex else cell >> 1


@kernel
def triangulate(
    first_member: Ints, members: Ints, sizes: Ints, stages: Ints, noise: Floats, rule: int, graph: Graph, order: Ints
) -> int:
    """Fills `order[step]`, always with the vertex of least `score * noise[vertex]` in the lowest stage that is left.

    The score is the vertex's fill, or under SMALLEST_CLIQUE the size of its clique. Scope s is the clique
    `members[first_member[s]:first_member[s + 1]]`. `sizes` and `stages` are by vertex. The graph starts as zeros.
    """
    count = len(sizes)
    vertices = graph.vertices
    scores = np.zeros(count, np.float64)
    winners = np.zeros(2 * count, np.int64)
    clique = np.zeros(count, np.int64)
    for cell in range(2 * count - 1, 0, -1):
        winners[cell] = cell - count if cell >= count else winners[2 * cell]
    for number in range(count):
        vertex = vertices[number]
        scores[number] = np.inf
        vertex.weight = sizes[number] if rule == LIGHTEST_EDGES else 1
        vertex.bits = vertex.clique_bits = np.log2(sizes[number])
    graph.links[0] = 2
    stage = -1
    step = 0
    for scope in range(len(first_member) - 1):
        if not _join_all(graph, members, first_member[scope], first_member[scope + 1]):
            return OUT_OF_EDGES
    while step < count:
        for place in range(1, graph.changes[0] + 1):
            number = graph.changes[place]
            vertex = vertices[number]
            vertex.changed = 0
            bits = min(vertex.clique_bits, 900.0)
            if stages[number] <= stage and not vertex.gone:
                score = 2.0**bits if rule == SMALLEST_CLIQUE and vertex.fill > 0 else vertex.fill + bits / 1000
                _rank(winners, scores, number, score * noise[number])
        graph.changes[0] = 0
        chosen = winners[1]
        if scores[chosen] == np.inf:
            stage += 1
            for number in range(count):
                if stages[number] == stage:
                    _note_change(graph, number)
            continue
        width = _neighbours(graph, chosen, clique)
        leaving = vertices[chosen]
        if leaving.clique_bits > WIDEST_BITS:
            return TOO_WIDE
        if leaving.fill > 0 and not _join_all(graph, clique, integer(0), width):
            return OUT_OF_EDGES
        for place in range(width):
            vertex = vertices[clique[place]]
            vertex.around -= leaving.weight
            vertex.fill -= leaving.weight * (vertex.around - leaving.around + vertex.weight)
            vertex.clique_bits -= leaving.bits
            vertex.degree -= 1
            _note_change(graph, clique[place])
        order[step] = chosen
        leaving.gone = 1
        step += 1
        _rank(winners, scores, chosen, np.inf)
    return ORDERED
