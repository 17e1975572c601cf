"""How much a belief hangs on each number of the network: the bars of a tornado chart.

One number moves, and the rest of its row keeps its proportions. The chance of any evidence is linear in that row, so
the new belief follows exactly from how often each entry is used, under the answers with and without the hypothesis.
"""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from networks.engine.events import Event, EventLike, as_event
from networks.engine.gates import states_of
from networks.engine.graph import ancestors, parents_of
from networks.engine.inference import Engine
from networks.engine.joint_beliefs import joint_beliefs, propagations
from networks.engine.limits import MAX_ALL_HELPER_ENTRIES, MAX_HELPER_ENTRIES, MAX_SENSITIVITY_PROPAGATIONS, MAX_STATES
from networks.engine.network import Answers, Floats, Gate, Network, Table, Variable
from networks.engine.proofs.budget import Monitor
from workspace.errors import InputError, TooLarge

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

    @classmethod
    def of(cls, variable: Variable, parents: tuple[str, ...], numbers: Floats) -> "_Rows":
        return cls(variable, parents, numbers, np.zeros((2, *numbers.shape)))


def sensitivities(
    engine: Engine,
    hypothesis: EventLike,
    answers: Answers,
    limit: int = 20,
    *,
    factor: float = 2.0,
    monitor: Monitor | None = None,
) -> list[Sensitivity]:
    """The numbers that swing the belief most when their odds are divided and multiplied by `factor`, widest first.

    Zeros and ones are structure, and do not move. A `monitor` that returns True cancels, and nothing is returned.
    """
    if not 1 < factor <= 1000:
        raise InputError("The factor must be above 1 and at most 1000", field="factor")
    network = engine.network
    event = as_event(hypothesis)
    given = {name: state for name, state in answers.items() if state is not None}
    belief = float(_exact(engine, [], event, given)[1])
    relevant = ancestors(parents_of(network), [*given, *event.states])
    variables = [variable for name, variable in network.variables.items() if name in relevant]
    opened = _Opened(network, variables, given)
    if (
        sum(propagations(network, _open_family(variable, given)) for variable in opened.too_large)
        > MAX_SENSITIVITY_PROPAGATIONS
    ):
        raise TooLarge("The tables behind this belief are too large to weigh each of their numbers")
    all_rows = opened.rows(event)
    for done, variable in enumerate(opened.too_large):
        if monitor and monitor(done / len(opened.too_large)):
            return []
        rows = _Rows.of(variable, variable.parents, *variable.distribution.arrays)
        all_rows.append(rows)
        joint = joint_beliefs(engine, _open_family(variable, given), given, [event])
        rows.usage[:, *_picks(network, variable, given)] = joint
    bars = (bar for rows in all_rows for bar in _bars(network, rows, belief, factor, limit))
    return heapq.nlargest(limit, bars, key=lambda bar: bar.swing)


def _exact(engine: Engine, names: list[str], event: Event, given: Answers) -> tuple[dict[str, Floats], float]:
    query = engine.query(names, [event])
    lanes = query(given)
    if not lanes.exact:
        raise TooLarge("The belief can only be estimated under these answers, which is too rough to weigh its numbers")
    return {name: lanes.beliefs[:, columns] for name, columns in query.columns.items()}, lanes.chances[0]


def _open_family(variable: Variable, given: Answers) -> list[str]:
    return [name for name in (*variable.parents, variable.id) if name not in given]


def _picks(network: Network, variable: Variable, given: dict[str, str]) -> tuple[int | slice, ...]:
    """The part of a table that the answers leave open."""
    family = (*variable.parents, variable.id)
    return tuple(states_of(name, network).index(given[name]) if name in given else slice(None) for name in family)


class _Opened:
    """The network with a helper variable for each table, leak and effect, whose state is the entry that was used.

    One propagation then gives the usage of every number, but for the tables that are `too_large` for such a helper.
    """

    def __init__(self, network: Network, variables: list[Variable], given: dict[str, str]) -> None:
        self._network = network
        self._given = given
        self._room = MAX_ALL_HELPER_ENTRIES
        self._variables = {variable.id: variable for variable in variables}
        # For each helper variable: its numbers, and which of them its states stand for.
        self._helpers: dict[str, tuple[_Rows, NDArray[np.bool_]]] = {}
        self.too_large: list[Variable] = []
        for variable in variables:
            if isinstance(variable.distribution, Gate):
                self._open_gate(variable, variable.distribution)
            else:
                self._watch_table(variable, variable.distribution.probabilities)

    def rows(self, event: Event) -> list[_Rows]:
        decisions = {name: replace(decision, parents=()) for name, decision in self._network.decisions.items()}
        engine = Engine(Network(self._network.name, self._variables, decisions))
        beliefs, _ = _exact(engine, list(self._helpers), event, self._given)
        for name, (rows, entries) in self._helpers.items():
            rows.usage[:, entries] = beliefs[name]
        return [rows for rows, _ in self._helpers.values()]

    def _add(self, rows: _Rows, entries: NDArray[np.bool_], parents: tuple[str, ...], table: Floats) -> str:
        name = f"\0{len(self._helpers)}"
        self._helpers[name] = rows, entries
        self._variables[name] = Variable(name, tuple(map(str, range(table.shape[-1]))), parents, Table(table))
        return name

    def _watch_table(self, variable: Variable, numbers: Floats) -> None:
        picks = _picks(self._network, variable, self._given)
        entries = np.zeros(numbers.shape, bool)
        possible = np.asarray(numbers[picks] > 0)
        entries[picks] = possible
        count = int(possible.sum())
        if count > MAX_STATES or possible.size * count > min(MAX_HELPER_ENTRIES, self._room):
            self.too_large.append(variable)
            return
        self._room -= possible.size * count
        used = np.maximum(possible.cumsum() - 1, 0).reshape(possible.shape)
        family = tuple(_open_family(variable, self._given))
        self._add(_Rows.of(variable, variable.parents, numbers), entries, family, np.eye(count)[used])

    def _open_gate(self, variable: Variable, gate: Gate) -> None:
        """Each uncertain draw is made by its helper, and the gate only takes the highest."""
        states = np.eye(len(variable.states))
        parents = []
        effects = []
        for source, numbers in zip([(), *zip(variable.parents)], gate.arrays, strict=True):
            if source and np.count_nonzero(numbers) == len(numbers):
                parents.append(source[0])
                effects.append(numbers)
                continue
            entries = np.nonzero(numbers)
            *row, state = entries
            table = np.zeros((*numbers.shape[:-1], len(state)))
            table[*row, np.arange(len(state))] = numbers[entries]
            parents.append(self._add(_Rows.of(variable, source, numbers), numbers > 0, source, table))
            effects.append(states[state])
        closed = Gate(states[-1 if gate.descending else 0], tuple(effects), gate.descending)
        self._variables[variable.id] = replace(variable, parents=tuple(parents), distribution=closed)


def _bars(network: Network, rows: _Rows, belief: float, factor: float, limit: int) -> Iterator[Sensitivity]:
    numbers = rows.numbers / rows.numbers.sum(axis=-1, keepdims=True)
    low, at_low = _moved(numbers, rows.usage, belief, 1 / factor)
    high, at_high = _moved(numbers, rows.usage, belief, factor)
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
    """Each number with its odds multiplied by `factor`, and the belief if it alone did that. Both shaped as `numbers`.

    The chance of the evidence is multiplied by 1 + the sum, over the row, of usage * (new number / old number - 1).
    The belief is multiplied by that under the hypothesis (`usage[1]`), over that under the answers alone (`usage[0]`).
    """
    others = 1 / (1 + numbers * (factor - 1))  # what the rest of the row is multiplied by
    change = 1 + usage * (factor * others - 1) + (usage.sum(axis=-1, keepdims=True) - usage) * (others - 1)
    return numbers * factor * others, np.clip(belief * change[1] / change[0], 0, 1)


def _listed(variable: Variable, numbers: Floats) -> NDArray[np.bool_]:
    """Which numbers get a bar. A gate's lowest state and the likelier of two states follow from the rest of the row."""
    listed = (numbers > 0) & (numbers < 1)
    if isinstance(variable.distribution, Gate):
        listed[..., -1 if variable.distribution.descending else 0] = False
    elif numbers.shape[-1] == 2:
        listed &= np.arange(2) != numbers.argmax(axis=-1, keepdims=True)
    return listed
