"""Rewrites gates and products as plain tables. A wide one becomes a chain of helper variables with small tables."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import reduce

import numpy as np

from networks.engine.gates import gate_table
from networks.engine.network import Floats, Gate, Network, Product, Table, Utility, Variable
from networks.formats.limits import MAX_LINK_ENTRIES, MAX_UNSPLIT_ENTRIES
from networks.formats.names import listed_by_label

# A product is written as a chain of variables with these states. Each factor, scaled to lie in -1..1, becomes a
# distribution over them with that mean, so the mean of their product is the product of the factors.
_SIGNS = {"zero": 0.0, "plus": 1.0, "minus": -1.0}


def as_tables(network: Network, keep: Callable[[Gate], bool] = lambda gate: False) -> tuple[Network, list[str]]:
    """An equivalent network of tables, apart from the gates to `keep`, and warnings that name what was split."""
    taken = {*network.variables, *network.decisions, *network.utilities}
    variables: dict[str, Variable] = {}
    utilities = {}
    split = []
    for variable in network.variables.values():
        gate = variable.distribution
        chain = [variable]
        if isinstance(gate, Gate) and not keep(gate):
            chain = list(_gate_chain(variable, gate, taken))
        variables |= {link.id: link for link in chain}
        split += [variable.id] * (len(chain) > 1)
    for utility in network.utilities.values():
        chain, utilities[utility.id] = _product_chain(utility, taken)
        variables |= {link.id: link for link in chain}
        split += [utility.id] * bool(chain)
    names = listed_by_label(network, split)
    warning = f"Too many parents for one table, so helper variables (..._part1 and so on) were added: {names}"
    return replace(network, variables=variables, utilities=utilities), [warning] if split else []


def _helper_id(owner: str, number: int, taken: set[str]) -> str:
    id_ = f"{owner}_part{number}"
    while id_ in taken:
        id_ += "_"
    taken.add(id_)
    return id_


def _groups(sizes: Sequence[int], states: int) -> list[slice]:
    """The parents that each link of the chain takes."""
    if math.prod(sizes) * states <= MAX_UNSPLIT_ENTRIES:
        return [slice(0, len(sizes))]
    starts = [0]
    entries = states**2
    for position, size in enumerate(sizes):
        if entries * size > MAX_LINK_ENTRIES and position > starts[-1]:
            starts.append(position)
            entries = states**2
        entries *= max(size, 2)
    return [slice(start, end) for start, end in zip(starts, [*starts[1:], len(sizes)], strict=True)]


def _gate_chain(variable: Variable, gate: Gate, taken: set[str]) -> Iterator[Variable]:
    size = len(variable.states)
    groups = _groups([len(effect) for effect in gate.effects], size)
    lowest = np.eye(size)[-1 if gate.descending else 0]
    previous = ""
    for number, group in enumerate(groups, 1):
        parents = variable.parents[group]
        link = replace(gate, effects=gate.effects[group])
        if previous:
            parents = (previous, *parents)
            link = replace(link, leak=lowest, effects=(np.eye(size), *link.effects))
        if number == len(groups):
            yield replace(variable, parents=parents, distribution=Table(gate_table(link)))
        else:
            previous = _helper_id(variable.id, number, taken)
            yield Variable(previous, variable.states, parents, Table(gate_table(link)))


def _outer(factors: Sequence[Floats]) -> Floats:
    return reduce(np.multiply.outer, factors, np.array(1.0))


def _product_chain(utility: Utility, taken: set[str]) -> tuple[list[Variable], Utility]:
    if not isinstance(utility.values, Product):
        return [], utility
    factors = utility.values.factors
    signs = np.array(list(_SIGNS.values()))
    if math.prod(map(len, factors)) <= MAX_UNSPLIT_ENTRIES:
        return [], replace(utility, values=_outer(factors))
    scales = [float(np.abs(factor).max()) or 1.0 for factor in factors]
    scaled = [factor / scale for factor, scale in zip(factors, scales, strict=True)]
    chain: list[Variable] = []
    for number, group in enumerate(_groups([len(factor) for factor in factors], len(signs)), 1):
        parents = (*(link.id for link in chain[-1:]), *utility.parents[group])
        mean = _outer([signs, *scaled[group]] if chain else scaled[group])
        table = np.stack([1 - np.abs(mean), np.maximum(mean, 0), np.maximum(-mean, 0)], axis=-1)
        chain.append(Variable(_helper_id(utility.id, number, taken), tuple(_SIGNS), parents, Table(table)))
    return chain, replace(utility, parents=(chain[-1].id,), values=signs * math.prod(scales))


def without_decisions(network: Network) -> tuple[Network, list[str]]:
    """The Bayesian network inside an influence diagram, and what was left out of it."""
    needed = {parent for variable in network.variables.values() for parent in variable.parents}
    random = {
        id_: Variable(id_, d.states, (), Table(np.full(len(d.states), 1 / len(d.states))), d.label, d.state_labels)
        for id_, d in network.decisions.items()
        if id_ in needed
    }
    dropped = [id_ for id_ in (*network.decisions, *network.utilities) if id_ not in random]
    warnings = [
        f"The format has no decisions or utilities, so these were left out: {listed_by_label(network, dropped)}"
    ] * bool(dropped)
    warnings += [
        f"These decisions became variables with equally likely states: {listed_by_label(network, random)}"
    ] * bool(random)
    return Network(network.name, {**random, **network.variables}), warnings
