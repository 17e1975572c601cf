"""A network as the flat arrays that kernels read, and the translation of names into their numbers."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain

import numpy as np
from numpy.typing import ArrayLike

from networks.engine.gates import gate_table, highest_of, states_of
from networks.engine.graph import parents_of, topological_order
from networks.engine.kernels.arrays import HOT, NONE, TABLE, Factors, Ints, Request
from networks.engine.network import Answers, Floats, Gate, Network
from workspace.errors import InputError

Likelihoods = Mapping[str, ArrayLike]  # soft evidence: variable -> a weight for each state
Lane = list[int]  # the codes that it rules out
NO_LIKELIHOODS = np.empty(0)


def integers(numbers: Iterable[int]) -> Ints:
    return np.fromiter(numbers, np.int64)


def running_total(counts: Sequence[int] | Ints) -> Ints:
    """Where each of some runs begins when they are laid end to end, and where the last one ends."""
    totals = np.zeros(len(counts) + 1, np.int64)
    np.cumsum(counts, out=totals[1:])
    return totals


class Encoding:
    """Numbers variables so that parents come first. Decisions become roots with all options equally likely."""

    def __init__(self, network: Network) -> None:
        parents = parents_of(network)
        self.names = topological_order(parents)
        self.numbers = {name: number for number, name in enumerate(self.names)}
        self.states = [states_of(name, network) for name in self.names]
        self.sizes = integers(map(len, self.states))
        self.factors = self._flatten(network)
        self.childless = np.ones(len(self.names), bool)
        self.childless[[self.numbers[parent] for above in parents.values() for parent in above]] = False
        self.answers = [(name, state) for name, states in zip(self.names, self.states, strict=True) for state in states]
        self.code_by_answer: dict[tuple[str, str | None], int] = {
            answer: code for code, answer in enumerate(self.answers)
        }

    def number(self, name: str) -> int:
        if name not in self.numbers:
            raise InputError(f"There is no variable {name!r}")
        return self.numbers[name]

    def code(self, name: str, state: str) -> int:
        states = self.states[self.number(name)]
        if state not in states:
            raise InputError(f"{name} has no state {state!r}; its states are {', '.join(states)}")
        return self.code_by_answer[name, state]

    def codes(self, answers: Answers) -> list[int]:
        try:
            return list(map(self.code_by_answer.__getitem__, answers.items()))
        except (KeyError, TypeError):  # a skipped question, or a mistake
            for name in answers:
                self.number(name)
            return [self.code(name, state) for name, state in answers.items() if state is not None]

    def codes_of(self, variables: Ints) -> Ints:
        """Every code of each variable in turn."""
        sizes = self.sizes[variables]
        return np.arange(sizes.sum()) + np.repeat(self.factors.starts[variables] - sizes.cumsum() + sizes, sizes)

    def request(self, targets: Ints, lanes: Sequence[Lane] = ()) -> Request:
        first_excluded = running_total([0, *map(len, lanes)])
        return Request(targets, running_total(self.sizes[targets]), first_excluded, integers(chain(*lanes)))

    def answered(self, codes: Sequence[int]) -> Ints:
        """By variable: its answered state, or NONE."""
        given = integers(codes)
        states = np.full(len(self.names), NONE)
        owners = self.factors.owners[given]
        states[owners] = given - self.factors.starts[owners]
        return states

    def log_likelihoods(self, likelihoods: Likelihoods) -> Floats:
        """By code; zero for the variables not mentioned."""
        variables = integers(map(self.number, likelihoods))
        vectors = [np.asarray(vector, np.float64) for vector in likelihoods.values()]
        for name, vector in zip(likelihoods, vectors, strict=True):
            size = len(self.states[self.numbers[name]])
            if vector.shape != (size,):
                raise InputError(f"The likelihood of {name} needs {size} numbers")
        weights = np.concatenate(vectors)
        logs = np.zeros(len(self.answers))
        if not 0 <= weights.min() <= weights.max() < np.inf:
            raise InputError("A likelihood must be a finite number, zero or more")
        logs[self.codes_of(variables)] = np.log(weights, out=np.full(len(weights), -np.inf), where=weights > 0)
        return logs

    def _flatten(self, network: Network) -> Factors:
        by_variable = [self._factors_of(name, network) for name in self.names]
        scopes = [scope for factors, _ in by_variable for scope, _ in factors]
        tables = [table for factors, _ in by_variable for _, table in factors]
        hot = np.arange(2 * HOT) == HOT
        values = np.concatenate([hot, *tables], axis=None, dtype=np.float64)
        counts = integers(table.size for table in tables)
        widths = integers(table.shape[-1] for table in tables)
        row_widths = np.repeat(widths, counts // widths)
        numbers = values[len(hot) :]
        numbers /= np.repeat(np.add.reduceat(numbers, running_total(row_widths)[:-1]), row_widths)
        return Factors(
            starts=running_total(self.sizes),
            owners=np.repeat(np.arange(len(self.names)), self.sizes),
            lowest=integers(lowest for _, lowest in by_variable),
            first_factor=running_total([len(factors) for factors, _ in by_variable]),
            first_slot=running_total([len(scope) for scope in scopes]),
            slots=integers(chain.from_iterable(scopes)),
            offsets=running_total(counts) + len(hot),
            values=values,
        )

    def _factors_of(self, name: str, network: Network) -> tuple[list[tuple[tuple[int, ...], Floats]], int]:
        number = self.numbers[name]
        size = len(self.states[number])
        if name in network.decisions:
            return [((number,), np.ones(size))], TABLE
        gate = network.variables[name].distribution
        parents = [self.numbers[p] for p in network.variables[name].parents]
        if not isinstance(gate, Gate):
            return [((*parents, number), gate.probabilities)], TABLE
        if len(parents) <= 1:  # the table is no larger than the gate
            return [((*parents, number), gate_table(gate))], TABLE
        draw = len(self.names) + number
        step = -1 if gate.descending else 1
        closing = highest_of(np.eye(size), gate.leak[::step] / gate.leak.sum())[:, ::step]
        effects = [((parent, draw), effect[:, ::step]) for parent, effect in zip(parents, gate.effects, strict=True)]
        return [((draw, number), closing), *effects], size - 1 if gate.descending else 0
