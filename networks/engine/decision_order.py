"""The order in which decisions are made, as far as the arcs say."""

from collections.abc import Collection
from typing import NamedTuple

from networks.engine.graph import parents_of, topological_order
from networks.engine.network import Network


class DecisionTurn(NamedTuple):
    place: tuple[int, int]  # a lower one is earlier; decisions with equal places are made together
    known: frozenset[str]  # the chance variables that it, or a decision above it, has seen


def decision_turns(network: Network, settled: Collection[str] = ()) -> dict[str, DecisionTurn]:
    """For each decision, in the network's order. Variables and decisions that are `settled` are left out."""
    arcs = parents_of(network) | {name: decision.parents for name, decision in network.decisions.items()}
    known: dict[str, frozenset[str]] = {}
    depth: dict[str, int] = {}
    for name in topological_order(arcs):
        seen = [p for p in arcs[name] if name in network.decisions and p in network.variables and p not in settled]
        known[name] = frozenset(seen).union(*(known[parent] for parent in arcs[name]))
        depth[name] = max((depth[parent] for parent in arcs[name]), default=0) + (name in network.decisions)
    open_ = (name for name in network.decisions if name not in settled)
    return {name: DecisionTurn((len(known[name]), depth[name]), known[name]) for name in open_}
