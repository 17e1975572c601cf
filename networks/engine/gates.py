"""Writing a gate out as a table, for the formats and tools that know no gates."""

import math

import numpy as np

from networks.engine.limits import MAX_TABLE_ENTRIES
from networks.engine.network import Floats, Gate, Network, Variable
from workspace.errors import InputError, TooLarge


def states_of(name: str, network: Network) -> tuple[str, ...]:
    """The states of a chance variable or a decision."""
    return network.variables[name].states if name in network.variables else network.decisions[name].states


def state_position(network: Network, name: str, state: str) -> int:
    if name not in network.variables and name not in network.decisions:
        raise InputError(f"The model has no variable {name!r}")
    states = states_of(name, network)
    if state not in states:
        raise InputError(f"{name} has no state {state!r}; it has {', '.join(states)}")
    return states.index(state)


def table_shape(variable: Variable, network: Network) -> tuple[int, ...]:
    return (*(len(states_of(parent, network)) for parent in variable.parents), len(variable.states))


def table_of(variable: Variable, network: Network, limit: int = MAX_TABLE_ENTRIES) -> Floats:
    """Pr(variable | parents), with axes as in `Table`. A gate of more than `limit` entries is TooLarge."""
    if not isinstance(variable.distribution, Gate):
        return variable.distribution.probabilities
    if math.prod(table_shape(variable, network)) > limit:
        count = len(variable.parents)
        raise TooLarge(f"{variable.id} has {count} parents, so its table would pass the limit of {limit:,} entries")
    return gate_table(variable.distribution)


def gate_table(gate: Gate) -> Floats:
    """Axes: each parent in order, then the variable."""
    step = -1 if gate.descending else 1
    highest = gate.leak[::step]
    for effect in gate.effects:
        highest = highest_of(highest[..., np.newaxis, :], effect[:, ::step])
    return np.ascontiguousarray(highest[..., ::step])


def highest_of(first: Floats, second: Floats) -> Floats:
    """The distribution of the higher of two draws, along the last axis.

    Pr(higher = s) = first[s] * Pr(second <= s) + Pr(first < s) * second[s]. It only adds and multiplies: differences
    of cumulative chances would lose the rare states.
    """
    below = np.zeros_like(first)
    np.cumsum(first[..., :-1], axis=-1, out=below[..., 1:])
    return first * np.cumsum(second, axis=-1) + below * second
