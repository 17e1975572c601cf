"""Small networks around a claim whose extreme odds bound those of a large one.

Hidden variables beyond the neighbourhood become questions. An adversary who may also pick them can only do better,
and everything behind them drops out.
"""

import heapq
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace

import numpy as np

from networks.engine.gates import states_of
from networks.engine.graph import ancestors, children_of, parents_of
from networks.engine.network import Gate, Network, Table, Variable

SIZES = (1, 8, 14, 20, 26, 34, 44, 60)  # hidden variables kept
UNANSWERED_DISTANCE = 8  # rivals for a finding that may never be reported matter less


def worthwhile(kept: int, hidden: int) -> bool:
    """Whether a relaxation is enough smaller than the whole to be tried first."""
    return kept + 8 <= 0.75 * hidden


class Neighbourhoods:
    def __init__(self, network: Network) -> None:
        self._network = network
        self._parents = parents_of(network)
        self._children = children_of(self._parents)

    def around(
        self, claimed: Collection[str], answers: Mapping[str, str], remaining: Collection[str], soft: Collection[str]
    ) -> Iterator[tuple[Network, list[str]]]:
        """Ever larger relaxations, each with the variables that its adversary picks."""
        observed = {*answers, *remaining}
        needed = ancestors(self._parents, {*claimed, *observed, *soft})
        hidden = (needed - observed) & self._network.variables.keys()
        kept: set[str] = set()
        included: dict[str, None] = {}
        queue = [(0, name) for name in sorted(claimed)]
        for size in SIZES:
            if not worthwhile(size, len(hidden)):
                return
            before = len(included)
            while queue and (len(kept) < size or queue[0][0] == 0):
                distance, name = heapq.heappop(queue)
                pending = [name]
                for member in pending:  # a kept variable brings all its children, or their tables would be lost
                    if member not in included:
                        included[member] = None
                        self._offer_parents(member, distance, answers, hidden, queue)
                        if member in hidden:
                            kept.add(member)
                            pending += [child for child in self._children[member] if child in needed]
            if len(included) > before and worthwhile(len(kept), len(hidden)):
                yield self._cut(included, answers, hidden - kept)

    def _offer_parents(
        self, name: str, distance: int, answers: Mapping[str, str], hidden: set[str], queue: list[tuple[int, str]]
    ) -> None:
        if name not in self._network.variables:
            return
        variable = self._network.variables[name]
        gate = variable.distribution
        if isinstance(gate, Gate) and answers.get(name) == variable.states[-1 if gate.descending else 0]:
            return  # an absent finding does not couple its causes
        step = len(variable.parents) * (1 if name in answers or name in hidden else UNANSWERED_DISTANCE)
        for parent in variable.parents:
            if parent in hidden:
                heapq.heappush(queue, (distance + step, parent))

    def _cut(
        self, included: Collection[str], answers: Mapping[str, str], beyond: set[str]
    ) -> tuple[Network, list[str]]:
        variables: dict[str, Variable] = {}
        for name in filter(self._network.variables.__contains__, included):
            variable = self._network.variables[name]
            if isinstance(variable.distribution, Gate) and not beyond.isdisjoint(variable.parents):
                others = _root(f"{name}\0others", variable.states)
                variables[others.id] = others
                variable = _with_others(variable, variable.distribution, beyond, others.id)
            variables[name] = variable
        for parent in [parent for variable in variables.values() for parent in variable.parents]:
            if parent not in variables:
                variables[parent] = _root(parent, states_of(parent, self._network))
        picked = [name for name in variables if name not in included and name not in answers]
        return Network("", variables), picked


def _root(name: str, states: tuple[str, ...]) -> Variable:
    return Variable(name, states, (), Table(np.full(len(states), 1 / len(states))))


def _with_others(variable: Variable, gate: Gate, beyond: set[str], others: str) -> Variable:
    """The gate with its parents from beyond replaced by one: the highest of their draws."""
    near = [index for index, parent in enumerate(variable.parents) if parent not in beyond]
    effects = (*(gate.effects[index] for index in near), np.eye(len(variable.states)))
    parents = (*(variable.parents[index] for index in near), others)
    return replace(variable, parents=parents, distribution=replace(gate, effects=effects))
