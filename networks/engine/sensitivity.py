"""How much a belief hangs on each number of the network: the bars of a tornado chart.

One number moves, and the rest of its row keeps its proportions. The chance of any evidence is linear in that row, so
the new belief follows exactly from how often each entry is used, under the answers with and without the hypothesis.
"""

import heapq
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from networks.engine.events import Event, EventLike, as_event
from networks.engine.gates import states_of
from networks.engine.graph import ancestors, parents_of
from networks.engine.inference import Engine
from networks.engine.joint_beliefs import joint_beliefs, propagations
from networks.engine.network import Answers, Floats, Gate, Network, Table, Variable
from workspace.errors import InputError, TooLarge

MAX_PROPAGATIONS = 200_000
NEGLIGIBLE = 1e-12  # a smaller swing is rounding


@dataclass(frozen=True)
class Sensitivity:
    """The number is the chance of `state` of `variable` in the row `given`.

    In a table, `given` names a state of every parent. In a gate it names the one parent whose effect this is, and is
    empty for the leak. As the number goes from `low_value` to `high_value`, the belief goes from `at_low` to `at_high`.
    """

    variable: str
    given: dict[str, str]
    state: str
    value: float
    low_value: float
    high_value: float
    belief: float
    at_low: float
    at_high: float

    @property
    def swing(self) -> float:
        return abs(self.at_high - self.at_low)


@dataclass(frozen=True, eq=False)
class _Rows:
    """A table, a leak or an effect. `usage` adds a first axis: under the answers, then also under the hypothesis."""

    variable: Variable
    parents: tuple[str, ...]
    numbers: Floats
    usage: Floats


def sensitivities(
    engine: Engine,
    hypothesis: EventLike,
    answers: Answers,
    limit: int = 20,
    *,
    factor: float = 2.0,
    monitor: Callable[[float], bool] | None = None,
) -> list[Sensitivity]:
    """The numbers that swing the belief most when their odds are divided and multiplied by `factor`, widest first.

    Zeros and ones are structure, and do not move. A `monitor` that returns True cancels, and nothing is returned.
    """
    if not 1 < factor <= 1000:
        raise InputError("The factor must be above 1 and at most 1000", field="factor")
    network, event = engine.network, as_event(hypothesis)
    given = {name: state for name, state in answers.items() if state is not None}
    belief = float(_exact(engine, [], event, given)[1])
    relevant = ancestors(parents_of(network), [*given, *event.states])
    variables = [variable for name, variable in network.variables.items() if name in relevant]
    tables = [variable for variable in variables if isinstance(variable.distribution, Table)]
    if sum(propagations(network, _open_family(variable, given)) for variable in tables) > MAX_PROPAGATIONS:
        raise TooLarge("The tables behind this belief are too large to weigh each of their numbers")
    all_rows = _gate_rows(network, variables, event, given)
    for done, variable in enumerate(tables):
        if monitor and monitor(done / len(tables)):
            return []
        all_rows.append(_table_rows(engine, variable, event, given))
    bars = (bar for rows in all_rows for bar in _bars(network, rows, belief, factor, limit))
    return heapq.nlargest(limit, bars, key=lambda bar: bar.swing)


def _exact(engine: Engine, names: list[str], event: Event, given: Answers) -> tuple[dict[str, Floats], float]:
    query = engine.query(names, [event])
    if not (lanes := query(given)).exact:
        raise TooLarge("The belief can only be estimated under these answers, which is too rough to weigh its numbers")
    return {name: lanes.beliefs[:, columns] for name, columns in query.columns.items()}, lanes.chances[0]


def _open_family(variable: Variable, given: Answers) -> list[str]:
    return [name for name in (*variable.parents, variable.id) if name not in given]


def _table_rows(engine: Engine, variable: Variable, event: Event, given: dict[str, str]) -> _Rows:
    (table,) = variable.distribution.arrays
    usage = np.zeros((2, *table.shape))
    picks = (
        states_of(name, engine.network).index(given[name]) if name in given else slice(None)
        for name in (*variable.parents, variable.id)
    )
    joint = joint_beliefs(engine, _open_family(variable, given), given, [event])
    usage[:, *picks] = joint
    return _Rows(variable, variable.parents, table, usage)


def _gate_rows(network: Network, variables: list[Variable], event: Event, given: Answers) -> list[_Rows]:
    """Each uncertain draw becomes a variable whose state is the entry that it used. One propagation then gives all."""
    opened, draws = {variable.id: variable for variable in variables}, {}
    for variable in variables:
        if not isinstance(gate := variable.distribution, Gate):
            continue
        size, parents, effects = len(variable.states), [], []
        for source, numbers in zip([(), *zip(variable.parents)], gate.arrays, strict=True):
            if source and np.isin(numbers, (0, 1)).all():
                parents.append(source[0])
                effects.append(numbers)
                continue
            name = f"{variable.id}\0{len(parents)}"
            opened[name], draws[name] = _draw(name, source, numbers), (variable, source, numbers)
            parents.append(name)
            effects.append(np.eye(size)[np.nonzero(numbers)[-1]])
        closed = Gate(np.eye(size)[-1 if gate.descending else 0], tuple(effects), gate.descending)
        opened[variable.id] = replace(variable, parents=tuple(parents), distribution=closed)
    if not draws:
        return []
    decisions = {name: replace(decision, parents=()) for name, decision in network.decisions.items()}
    beliefs, _ = _exact(Engine(Network(network.name, opened, decisions)), list(draws), event, given)
    found = []
    for name, (variable, source, numbers) in draws.items():
        found.append(_Rows(variable, source, numbers, np.zeros((2, *numbers.shape))))
        found[-1].usage[:, numbers > 0] = beliefs[name]
    return found


def _draw(name: str, source: tuple[str, ...], numbers: Floats) -> Variable:
    *rows, _ = entries = np.nonzero(numbers)
    count = len(entries[0])
    table = np.zeros((*numbers.shape[:-1], count))
    table[*rows, np.arange(count)] = numbers[entries]
    return Variable(name, tuple(map(str, range(count))), source, Table(table))


def _bars(network: Network, rows: _Rows, belief: float, factor: float, limit: int) -> Iterator[Sensitivity]:
    numbers = rows.numbers / rows.numbers.sum(axis=-1, keepdims=True)
    (low, at_low), (high, at_high) = (_moved(numbers, rows.usage, belief, each) for each in (1 / factor, factor))
    swings = np.where(_listed(rows.variable, numbers), np.abs(at_high - at_low), 0)
    for flat in np.argsort(-swings, axis=None, kind="stable")[:limit]:
        if swings.flat[flat] <= NEGLIGIBLE:
            return
        *row, state = np.unravel_index(flat, swings.shape)
        given = {name: states_of(name, network)[position] for name, position in zip(rows.parents, row, strict=True)}
        value, low_value, high_value, *ends = (float(each.flat[flat]) for each in (numbers, low, high, at_low, at_high))
        yield Sensitivity(
            rows.variable.id, given, rows.variable.states[state], value, low_value, high_value, belief, *ends
        )


def _moved(numbers: Floats, usage: Floats, belief: float, factor: float) -> tuple[Floats, Floats]:
    """Each number with its odds multiplied by `factor`, and the belief if it alone did that."""
    others = 1 / (1 + numbers * (factor - 1))  # what the rest of the row is multiplied by
    change = 1 + usage * (factor * others - 1) + (usage.sum(axis=-1, keepdims=True) - usage) * (others - 1)
    return numbers * factor * others, np.clip(belief * change[1] / change[0], 0, 1)


def _listed(variable: Variable, numbers: Floats) -> Floats:
    """A row has one number more than it has freedom, so a gate's normal state and a pair's likelier one are left out."""
    listed = (numbers > 0) & (numbers < 1)
    if isinstance(variable.distribution, Gate):
        listed[..., -1 if variable.distribution.descending else 0] = False
    elif numbers.shape[-1] == 2:
        listed &= np.arange(2) != numbers.argmax(axis=-1, keepdims=True)
    return listed
