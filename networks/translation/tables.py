"""A node's numbers as an explicit table, and what adding, dropping or reversing an arc does to them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from math import prod

import numpy as np

from networks.engine.gates import states_of, table_of
from networks.engine.network import Floats, Gate, Network, Product, Table, Utility, Variable
from networks.translation.limits import MAX_TABLE_ENTRIES, MAX_TABLE_PARENTS
from workspace.errors import InputError, TooLarge


def shape_over(parents: Sequence[str], network: Network, width: int = 1) -> tuple[int, ...]:
    """The parents' axes of a table with `width` numbers in each row."""
    shape = tuple(len(states_of(parent, network)) for parent in parents)
    if len(shape) > MAX_TABLE_PARENTS or prod(shape) * width > MAX_TABLE_ENTRIES:
        raise TooLarge(f"A table over {len(parents)} parents would pass the limit of {MAX_TABLE_ENTRIES:,} numbers.")
    return shape


def table_rows(network: Network, node: str, parents: Sequence[str] | None = None) -> list[list[float]]:
    """Today's numbers of a variable or utility, as the rows of a table over these parents, which include its own."""
    known = {*network.variables, *network.decisions}
    found = network.variables.get(node) or network.utilities.get(node)
    if found is None:
        raise InputError(f"There is no variable or utility “{node}”.", field="node")
    parents = found.parents if parents is None else parents
    if len(set(parents)) < len(parents) or not set(found.parents) <= set(parents) <= known:
        raise InputError("List all its present parents, and any others that exist, once each.", field="parents")
    table = _table_over(found, parents, network)
    return table.reshape(-1, table.shape[-1]).tolist()


def _table_over(node: Variable | Utility, parents: Sequence[str], network: Network) -> Floats:
    """Axes: each of these parents, then the variable's state, or one of length 1 for a utility."""
    width = len(node.states) if isinstance(node, Variable) else 1
    shape = shape_over(parents, network, width)
    if isinstance(node, Variable):
        table = table_of(node, network)
    elif isinstance(node.values, Product):
        table = reduce(np.multiply.outer, node.values.factors, np.ones(()))[..., np.newaxis]
    else:
        table = node.values[..., np.newaxis]
    axes = [*(parent for parent in parents if parent not in node.parents), *node.parents]
    table = table.reshape((1,) * (len(axes) + 1 - table.ndim) + table.shape)
    return np.broadcast_to(table.transpose(*map(axes.index, parents), len(axes)), (*shape, width)).copy()


def with_table(node: Variable | Utility, parents: Sequence[str], table: Floats) -> Variable | Utility:
    if isinstance(node, Variable):
        return replace(node, parents=tuple(parents), distribution=Table(table))
    return replace(node, parents=tuple(parents), values=table[..., 0])


def with_idle_parent(node: Variable | Utility, parent: str, network: Network) -> Variable | Utility:
    """The same numbers for each state of a new parent, until a table says otherwise."""
    parents = (*node.parents, parent)
    if isinstance(node, Utility) and isinstance(node.values, Product):
        factors = (*node.values.factors, np.ones(len(states_of(parent, network))))
        return replace(node, parents=parents, values=Product(factors))
    return with_table(node, parents, _table_over(node, parents, network))


def without_effect(variable: Variable, gate: Gate, parent: str) -> Variable:
    effects = dict(zip(variable.parents, gate.effects, strict=True))
    del effects[parent]
    return replace(variable, parents=tuple(effects), distribution=replace(gate, effects=tuple(effects.values())))


def averaged_over(node: Variable | Utility, parent: str, chances: Floats, network: Network) -> Variable | Utility:
    """Without the parent, whose states are weighted by these chances."""
    axis = node.parents.index(parent)
    parents = tuple(other for other in node.parents if other != parent)
    if isinstance(node, Variable):
        return with_table(node, parents, np.tensordot(chances, table_of(node, network), (0, axis)))
    if not isinstance(node.values, Product):
        return replace(node, parents=parents, values=np.tensordot(chances, node.values, (0, axis)))
    factors = list(node.values.factors)
    mean = chances @ factors.pop(axis)
    return replace(
        node, parents=parents, values=Product((mean * factors[0], *factors[1:])) if factors else np.array(mean)
    )


def reversed_by_bayes(parent: Variable, child: Variable, network: Network) -> tuple[Variable, Variable]:
    """The new parent and the new child. Each gains the other's parents, and the joint distribution stays the same."""
    shared = tuple(dict.fromkeys(other for other in (*parent.parents, *child.parents) if other != parent.id))
    joint = _table_over(parent, shared, network)[..., np.newaxis] * _table_over(child, (*shared, parent.id), network)
    marginal = joint.sum(axis=-2, keepdims=True)
    posterior = np.divide(joint, marginal, out=np.full_like(joint, 1 / len(parent.states)), where=marginal > 0)
    return (
        replace(child, parents=shared, distribution=Table(marginal[..., 0, :])),
        replace(parent, parents=(*shared, child.id), distribution=Table(posterior.swapaxes(-1, -2).copy())),
    )
