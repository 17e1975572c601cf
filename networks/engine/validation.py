"""What every network must satisfy before anything is computed from it."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from networks.engine.gates import states_of, table_shape
from networks.engine.graph import topological_order
from networks.engine.limits import MAX_STATES, MAX_VARIABLES, ROW_SUM_TOLERANCE
from networks.engine.network import Answers, Decision, Floats, Gate, Network, Product, Utility, Variable
from workspace.errors import InputError, TooLarge


def validate_network(network: Network) -> None:
    """Raise an InputError that names the first fault in ids, arcs, shapes or numbers."""
    groups = (network.variables, network.decisions, network.utilities)
    nodes = [(key, node) for group in groups for key, node in group.items()]
    if len(nodes) > MAX_VARIABLES:
        raise TooLarge(f"The network has {len(nodes):,} variables, and the limit is {MAX_VARIABLES:,}")
    repeated = _repeated(key for key, _ in nodes)
    if repeated is not None:
        raise InputError(f"The id {repeated} is used twice")
    for key, node in nodes:
        if not key or key != node.id:
            raise InputError(f"The variable {node.id!r} is listed under the id {key!r}")
        _check_parents(node, network)
        if not isinstance(node, Utility):
            _check_states(node)
    topological_order({key: node.parents for key, node in nodes})
    for variable in network.variables.values():
        _check_shapes(variable, network)
    _check_rows(network)
    for utility in network.utilities.values():
        _check_utility(utility, network)


def _repeated(names: Iterable[str]) -> str | None:
    return next((name for name, count in Counter(names).items() if count > 1), None)


def _check_parents(node: Variable | Decision | Utility, network: Network) -> None:
    for parent in node.parents:
        if parent not in network.variables and parent not in network.decisions:
            raise InputError(f"{node.id} has the parent {parent}, which is neither a chance variable nor a decision")
    if len(set(node.parents)) < len(node.parents):
        raise InputError(f"{node.id} has the parent {_repeated(node.parents)} twice")


def _check_states(node: Variable | Decision) -> None:
    if not node.states:
        raise InputError(f"{node.id} has no states")
    if len(node.states) > MAX_STATES:
        raise TooLarge(f"{node.id} has {len(node.states):,} states, and the limit is {MAX_STATES:,}")
    if len(set(node.states)) < len(node.states):
        raise InputError(f"{node.id} has the state {_repeated(node.states)} twice")
    if node.state_labels and len(node.state_labels) != len(node.states):
        raise InputError(f"{node.id} has {len(node.states)} states but {len(node.state_labels)} state labels")
    if isinstance(node, Variable):
        unknown = [state for state in node.fault_states if state not in node.states]
        if unknown:
            raise InputError(f"{node.id} has no state {unknown[0]} to mark as a fault")
        if not 0 < node.cost < np.inf:
            raise InputError(f"The cost of asking {node.id} must be above zero")


def _check_shape(name: str, numbers: Floats, shape: tuple[int, ...]) -> None:
    if numbers.shape != shape:
        raise InputError(f"{name} needs numbers in the shape {shape}, not {numbers.shape}")


def _check_shapes(variable: Variable, network: Network) -> None:
    shape = table_shape(variable, network)
    distribution = variable.distribution
    if not isinstance(distribution, Gate):
        _check_shape(variable.id, distribution.probabilities, shape)
        return
    if len(distribution.effects) != len(variable.parents):
        raise InputError(f"{variable.id} has {len(variable.parents)} parents but {len(distribution.effects)} effects")
    _check_shape(f"The leak of {variable.id}", distribution.leak, shape[-1:])
    for parent, size, effect in zip(variable.parents, shape, distribution.effects, strict=False):
        _check_shape(f"The effect of {parent} on {variable.id}", effect, (size, shape[-1]))


def _check_rows(network: Network) -> None:
    """All variables with as many states are checked at once, since a large network has thousands of tiny arrays."""
    by_width: dict[int, list[Variable]] = {}
    for variable in network.variables.values():
        by_width.setdefault(len(variable.states), []).append(variable)
    for variables in by_width.values():
        if _row_fault(variables):
            variable = next(variable for variable in variables if _row_fault([variable]))
            raise InputError(f"{variable.id} has {_row_fault([variable])}")


def _row_fault(variables: list[Variable]) -> str:
    numbers = np.concatenate([array for variable in variables for array in variable.distribution.arrays], axis=None)
    if not (np.isfinite(numbers) & (numbers >= 0)).all():
        return "a probability that is negative or not a number"
    sums = numbers.reshape(-1, len(variables[0].states)).sum(axis=1)
    worst = sums[np.abs(sums - 1).argmax()]
    return f"probabilities that sum to {worst:.6g} instead of 1" if abs(worst - 1) > ROW_SUM_TOLERANCE else ""


def _check_utility(utility: Utility, network: Network) -> None:
    shape = tuple(len(states_of(parent, network)) for parent in utility.parents)
    shapes: list[tuple[int, ...]]
    if isinstance(utility.values, Product):
        arrays = utility.values.factors
        shapes = [(size,) for size in shape]
        if len(arrays) != len(shape):
            raise InputError(f"{utility.id} has {len(shape)} parents but {len(arrays)} factors")
    else:
        arrays = (utility.values,)
        shapes = [shape]
    for array, wanted in zip(arrays, shapes, strict=True):
        _check_shape(utility.id, array, wanted)
        if not np.isfinite(array).all():
            raise InputError(f"{utility.id} has a utility that is not a finite number")


def check_answers(network: Network, answers: Answers) -> None:
    """Refuse a variable or a state that the network does not have."""
    for name, state in answers.items():
        node = network.variables.get(name) or network.decisions.get(name)
        if node is None:
            raise InputError(f"There is no variable {name!r}")
        if state is not None and state not in node.states:
            raise InputError(f"{name} has no state {state!r}; its states are {', '.join(node.states)}")
