"""Questions about a directed graph, given as each node's parents. Nothing here recurses."""

import heapq
from collections.abc import Collection, Iterable, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter

from networks.engine.network import Network
from workspace.errors import InputError

Arcs = Mapping[str, Sequence[str]]


def parents_of(network: Network) -> dict[str, tuple[str, ...]]:
    """The graph that inference sees: chance variables, and decisions as roots."""
    chance = {name: variable.parents for name, variable in network.variables.items()}
    return chance | dict.fromkeys(network.decisions, ())


def children_of(parents: Arcs) -> dict[str, list[str]]:
    children: dict[str, list[str]] = {node: [] for node in parents}
    for node, above in parents.items():
        for parent in above:
            children[parent].append(node)
    return children


def topological_order(parents: Arcs) -> list[str]:
    """Parents before children, and otherwise in the given order. A cycle is an InputError that names its path."""
    order = _acyclic_part(parents)
    if len(order) < len(parents):
        raise InputError("The arcs form a cycle: " + " -> ".join(find_cycle(parents)))
    return order


def find_cycle(parents: Arcs) -> list[str]:
    """A path along the arcs that ends where it began, or an empty list."""
    try:
        TopologicalSorter(parents).prepare()
    except CycleError as error:
        return list(error.args[1])
    return []


def _acyclic_part(parents: Arcs) -> list[str]:
    nodes = list(parents)
    children = children_of(parents)
    position = {node: index for index, node in enumerate(nodes)}
    waiting = {node: len(above) for node, above in parents.items()}
    ready = [position[node] for node in nodes if not waiting[node]]
    order = []
    while ready:
        node = nodes[heapq.heappop(ready)]
        order.append(node)
        for child in children[node]:
            waiting[child] -= 1
            if not waiting[child]:
                heapq.heappush(ready, position[child])
    return order


def ancestors(parents: Mapping[str, Iterable[str]], nodes: Iterable[str]) -> set[str]:
    """The nodes and everything above them. Given children instead of parents, everything below."""
    found = set(nodes)
    pending = list(found)
    while pending:
        for parent in parents[pending.pop()]:
            if parent not in found:
                found.add(parent)
                pending.append(parent)
    return found


def d_connected(parents: Arcs, sources: Iterable[str], given: Collection[str]) -> set[str]:
    """The nodes outside `given` that an active trail joins to a source, the sources included (Bayes-ball)."""
    children = children_of(parents)
    known = set(given)
    pending = [(source, True) for source in sources]  # True: reached from a child
    seen = set(pending)
    while pending:
        node, from_child = pending.pop()
        upward = [(parent, True) for parent in parents[node]] if from_child != (node in known) else []
        downward = [] if node in known else [(child, False) for child in children[node]]
        fresh = [visit for visit in upward + downward if visit not in seen]
        seen.update(fresh)
        pending += fresh
    return {node for node, _ in seen} - known
