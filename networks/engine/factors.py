"""A network as a list of dense factors, for algorithms that do more than sum: proofs and policies."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from networks.engine.gates import gate_table, state_position, states_of, table_of, table_shape
from networks.engine.graph import Arcs, ancestors, parents_of, topological_order
from networks.engine.network import Answers, Floats, Gate, Network

TINY_GATE = 32  # entries; a chain would be no smaller


class Factor(NamedTuple):
    scope: tuple[int, ...]
    values: Floats


def factors_of(
    network: Network, answers: Answers | None = None, keep: Iterable[str] | None = None
) -> tuple[list[Factor], list[int], list[str]]:
    """Factors whose product is the joint chance of the answers and the ancestors of `keep` (all, if None).

    Returns them with each variable's number of states, and the names of the first variables. The others are links
    of the chains that stand for gates. An answered variable has a name and a number, but is in no scope.
    """
    parents = parents_of(network)
    known = {name: state_position(network, name, state) for name, state in (answers or {}).items() if state is not None}
    kept = parents.keys() if keep is None else ancestors(parents, [*keep, *known])
    names = _depth_first({name: above for name, above in parents.items() if name in kept})
    numbers = {name: number for number, name in enumerate(names)}
    sizes = [len(states_of(name, network)) for name in names]
    fixed = {numbers[name]: known[name] for name in known}
    factors: list[Factor] = []
    for number, name in enumerate(names):
        above = tuple(numbers[parent] for parent in parents[name])
        variable = network.variables.get(name)
        if variable is None:
            factors.append(Factor((number,), _rescaled(np.ones(sizes[number]))))
            continue
        gate = variable.distribution
        if not isinstance(gate, Gate) or not above:
            factors.append(Factor((*above, number), _rescaled(table_of(variable, network))))
            continue
        lowest = sizes[number] - 1 if gate.descending else 0
        if fixed.get(number) == lowest:
            factors.append(Factor((), np.asarray(_rescaled(gate.leak)[lowest])))
            factors += [Factor((p,), _rescaled(e)[:, lowest]) for p, e in zip(above, gate.effects, strict=True)]
        elif math.prod(table_shape(variable, network)) <= TINY_GATE:
            factors.append(Factor((*above, number), _rescaled(gate_table(gate))))
        else:
            factors += _chain(number, above, gate, sizes)
    return [_sliced(factor, fixed) for factor in factors], sizes, names


def _depth_first(parents: Arcs) -> list[str]:
    """Parents first, with each subtree of a hierarchy in one run, so that chains in this order cross little."""
    weights: dict[str, float] = {}
    for name in topological_order(parents):
        weights[name] = 1 + sum(weights[parent] for parent in parents[name])
    order = []
    seen = set()
    pending = [(name, False) for name in sorted(parents, key=weights.__getitem__)]
    while pending:
        name, finished = pending.pop()
        if finished:
            order.append(name)
        elif name not in seen:
            seen.add(name)
            pending += [(name, True), *((parent, False) for parent in reversed(parents[name]))]
    return order


def _chain(number: int, parents: tuple[int, ...], gate: Gate, sizes: list[int]) -> list[Factor]:
    """Each link is the highest draw so far. New links are added to `sizes`."""
    size = sizes[number]
    links = [*range(len(sizes), len(sizes) + len(parents) - 1), number]
    sizes += [size] * (len(parents) - 1)
    (first, effect), *others = sorted(zip(parents, gate.effects, strict=True), key=lambda pair: pair[0])
    factors = [Factor((first, links[0]), _rescaled(gate_table(Gate(gate.leak, (effect,), gate.descending))))]
    copy = np.eye(size)
    no_leak = copy[-1 if gate.descending else 0]
    for before, after, (parent, effect) in zip(links, links[1:], others, strict=False):
        table = gate_table(Gate(no_leak, (copy, _rescaled(effect)), gate.descending))
        factors.append(Factor((before, parent, after), table))
    return factors


def _rescaled(rows: Floats) -> Floats:
    return rows / rows.sum(axis=-1, keepdims=True)


def _sliced(factor: Factor, fixed: dict[int, int]) -> Factor:
    if fixed.keys().isdisjoint(factor.scope):
        return factor
    values = factor.values[tuple(fixed.get(variable, slice(None)) for variable in factor.scope)]
    return Factor(tuple(variable for variable in factor.scope if variable not in fixed), np.array(values))
