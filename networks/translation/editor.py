"""Carrying out corrections on a network. Each applies whole, or not at all and says why."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from math import prod

import numpy as np

from acquisition.knowledge.field_checks import check_chances
from acquisition.knowledge.guesses import STRENGTHS
from acquisition.knowledge.name_lists import quoted_list
from networks.engine.graph import ancestors, find_cycle
from networks.engine.limits import ROW_SUM_TOLERANCE
from networks.engine.network import Decision, Floats, Gate, Network, Table, Utility, Variable
from networks.translation import tables
from networks.translation.added_arcs import acting_by_position
from networks.translation.corrections import (
    AddArc,
    AddUtility,
    AddVariable,
    Correction,
    DropArc,
    DropUtility,
    GateArc,
    OrderDecisions,
    RegroupActions,
    ReverseArc,
    SetKnown,
    SetTable,
    TableCorrection,
)
from networks.translation.nodes import Node, label_of, nodes_of
from networks.translation.variables import effect
from workspace.errors import InputError


@dataclass(frozen=True)
class CorrectionResult:
    """What a correction did, or else the `problem` that kept it from applying."""

    correction: Correction
    problem: str = ""
    added_nodes: tuple[str, ...] = ()
    added_arcs: tuple[tuple[str, str], ...] = ()
    rewritten: tuple[str, ...] = ()  # nodes whose numbers are all the correction's
    touched: tuple[str, ...] = ()  # variables that questions may now reveal in another way


class Editor:
    """Holds a copy of the network. Each step returns the nodes that it changes, and only `apply` stores them."""

    def __init__(
        self, network: Network, former_names: Mapping[str, str], settled: Mapping[str, str] | None = None
    ) -> None:
        """`settled` holds the variables that no correction may change, each with the reason."""
        self._former_names = former_names
        self._settled = settled or {}
        self._added: set[str] = set()
        self._contested: set[str] = set()  # ids that a correction wants for a new node, and another node has
        self._variables = dict(network.variables)
        self._decisions = dict(network.decisions)
        self._utilities = dict(network.utilities)
        self._nodes = nodes_of(network)
        self._parents = {id_: node.parents for id_, node in self._nodes.items()}
        self.network = Network(network.name, self._variables, self._decisions, self._utilities)

    def apply(self, correction: Correction) -> CorrectionResult:
        try:
            self._refuse_contested(correction)
            if isinstance(correction, DropUtility):
                id_ = self._utility(correction.id).id
                del self._utilities[id_], self._nodes[id_], self._parents[id_]
                return CorrectionResult(correction)
            changed = self._changes(correction)
            self._refuse_settled(changed)
            self._refuse_cycle(changed)
        except InputError as error:
            return CorrectionResult(correction, problem=error.cause)
        outcome = self._outcome(correction, changed)
        self._added.update(outcome.added_nodes)
        for node in changed:
            self._store(node)
        return outcome

    def _changes(self, correction: Correction) -> Sequence[Node]:
        match correction:
            case AddArc(parent=parent, child=child):
                return [self._with_arc(self._parent(parent), self._node(child), correction)]
            case DropArc(parent=parent, child=child):
                return [self._without_arc(*self._arc(parent, child))]
            case ReverseArc():
                return self._reversed(correction)
            case AddVariable():
                return [self._new_variable(correction)]
            case SetTable(node=node):
                return [self._with_table(self._node(node), correction)]
            case AddUtility(id=id_, label=label):
                return [self._with_table(Utility(self._unused(id_), (), np.zeros(()), label), correction)]
            case SetKnown():
                return [self._knowing(correction)]
            case OrderDecisions(order=order):
                return self._ordered([self._decision(id_) for id_ in order])
        assert isinstance(correction, RegroupActions)
        raise InputError("An imported network has no actions to regroup.")

    def _outcome(self, correction: Correction, changed: Sequence[Node]) -> CorrectionResult:
        before = {node.id: set(self._parents.get(node.id, ())) for node in changed}
        touched: list[str] = []
        for node in changed:
            if isinstance(node, Variable):
                old = before[node.id]
                new = set(node.parents)
                touched += [node.id, *sorted(old ^ new if _is_gate(node) else old | new)]
        return CorrectionResult(
            correction,
            added_nodes=tuple(node.id for node in changed if node.id not in self._nodes),
            added_arcs=tuple((id_, node.id) for node in changed for id_ in node.parents if id_ not in before[node.id]),
            rewritten=tuple(node.id for node in changed if _rewrites(correction, node)),
            touched=tuple(touched),
        )

    def _refuse_contested(self, correction: Correction) -> None:
        """Refuse a correction that names a contested id: it might silently act on another node than was meant."""
        for id_ in correction.ids:
            if id_ in self._contested:
                name = self._former_names.get(id_, id_)
                raise InputError(f"It may mean the “{name}” that a flagged correction adds. Mend or remove that one.")

    def _refuse_settled(self, changed: Sequence[Node]) -> None:
        for node in changed:
            if node.id in self._settled:
                raise InputError(f"“{label_of(node)}” cannot be corrected: {self._settled[node.id]}.")

    def _refuse_cycle(self, changed: Sequence[Node]) -> None:
        parents = self._parents | {node.id: node.parents for node in changed}
        gained = {parent for node in changed for parent in set(node.parents) - set(self._parents.get(node.id, ()))}
        above = ancestors(parents, gained)
        if above.isdisjoint(node.id for node in changed):
            return
        cycle = find_cycle({id_: parents[id_] for id_ in sorted(above)})
        if cycle:
            raise InputError(f"It would close the cycle {' → '.join(label_of(self._nodes[id_]) for id_ in cycle)}.")

    def _store(self, node: Node) -> None:
        self._nodes[node.id] = node
        self._parents[node.id] = node.parents
        if isinstance(node, Variable):
            self._variables[node.id] = node
        elif isinstance(node, Decision):
            self._decisions[node.id] = node
        else:
            self._utilities[node.id] = node

    def _node(self, id_: str) -> Node:
        if id_ not in self._nodes:
            raise InputError(f"The network has no “{self._former_names.get(id_, id_)}”.")
        return self._nodes[id_]

    def _parent(self, id_: str) -> Variable | Decision:
        node = self._node(id_)
        if isinstance(node, Utility):
            raise InputError(f"“{label_of(node)}” is a utility, and nothing can depend on one.")
        return node

    def _decision(self, id_: str) -> Decision:
        node = self._node(id_)
        if not isinstance(node, Decision):
            raise InputError(f"“{label_of(node)}” is not a decision.")
        return node

    def _utility(self, id_: str) -> Utility:
        node = self._node(id_)
        if not isinstance(node, Utility):
            raise InputError(f"“{label_of(node)}” is not a utility.")
        return node

    def _unused(self, id_: str) -> str:
        if id_ in self._nodes:
            if id_ not in self._added:
                self._contested.add(id_)
            raise InputError(f"Its id is already that of “{label_of(self._nodes[id_])}”.")
        return id_

    def _arc(self, parent_id: str, child_id: str) -> tuple[Variable | Decision, Node]:
        parent = self._parent(parent_id)
        child = self._node(child_id)
        if parent_id not in child.parents:
            raise InputError(f"There is no arc from “{label_of(parent)}” to “{label_of(child)}”.")
        return parent, child

    def _with_arc(self, parent: Variable | Decision, child: Node, correction: GateArc) -> Node:
        if parent.id in child.parents:
            raise InputError(f"There is already an arc from “{label_of(parent)}” to “{label_of(child)}”.")
        if isinstance(child, Variable) and isinstance(child.distribution, Gate):
            return _with_effect(child, child.distribution, parent, correction)
        _refuse_strength(child, correction.strength)
        if isinstance(child, Decision):
            return replace(child, parents=(*child.parents, parent.id))
        return tables.with_idle_parent(child, parent.id, self.network)

    def _without_arc(self, parent: Variable | Decision, child: Node) -> Node:
        if isinstance(child, Decision):
            return replace(child, parents=tuple(other for other in child.parents if other != parent.id))
        if isinstance(child, Variable) and isinstance(child.distribution, Gate):
            return tables.without_effect(child, child.distribution, parent.id)
        return tables.averaged_over(child, parent.id, self._prior(parent), self.network)

    def _prior(self, node: Variable | Decision) -> Floats:
        if isinstance(node, Decision):
            return np.full(len(node.states), 1 / len(node.states))
        from networks.engine.inference import Engine  # loading the kernels is slow, and few corrections need them

        return Engine(self.network).beliefs({}, [node.id])[node.id]

    def _reversed(self, correction: ReverseArc) -> Sequence[Node]:
        parent, child = self._arc(correction.parent, correction.child)
        if isinstance(parent, Variable) and isinstance(child, Variable) and not (_is_gate(parent) and _is_gate(child)):
            _refuse_strength(child if _is_gate(parent) else parent, correction.strength)
            return tables.reversed_by_bayes(parent, child, self.network)
        return [self._with_arc(self._parent(child.id), parent, correction), self._without_arc(parent, child)]

    def _new_variable(self, correction: AddVariable) -> Variable:
        count = len(correction.states)
        chances = _distributions([correction.probabilities or (1 / count,) * count], count)[0]
        return Variable(
            id=self._unused(correction.id),
            states=correction.states,
            parents=(),
            distribution=Gate(chances, ()),
            label=correction.label,
            kind=correction.role,
            observable=bool(correction.question),
            fault_states=correction.states[1:] if correction.role == "diagnosis" else (),
            question=correction.question,
            cost=correction.cost,
            added=True,
        )

    def _with_table(self, node: Node, correction: TableCorrection) -> Node:
        if isinstance(node, Decision):
            raise InputError(f"“{label_of(node)}” is a decision, which has no table.")
        parents = [self._parent(id_) for id_ in correction.parents]
        left_out = [label_of(self._nodes[id_]) for id_ in node.parents if id_ not in correction.parents]
        if left_out:
            raise InputError(f"“{label_of(node)}” also depends on {quoted_list(left_out)}, which the table leaves out.")
        for member in (*parents, node):
            if not isinstance(member, Utility) and correction.states.get(member.id, member.states) != member.states:
                raise InputError(f"The states of “{label_of(member)}” have changed since the table was written.")
        width = len(node.states) if isinstance(node, Variable) else 1
        shape = tables.shape_over(correction.parents, self.network, width)
        if len(correction.rows) != prod(shape):
            raise InputError(f"The table needs {prod(shape):,} rows, and has {len(correction.rows):,}.")
        rows = _distributions(correction.rows, width) if isinstance(node, Variable) else _numbers(correction.rows, 1)
        return tables.with_table(node, correction.parents, rows.reshape(*shape, width))

    def _knowing(self, correction: SetKnown) -> Decision:
        """Earlier decisions stay known, so that this and an order of decisions do not undo each other."""
        decision = self._decision(correction.decision)
        earlier = [id_ for id_ in decision.parents if isinstance(self._nodes[id_], Decision)]
        known = [self._parent(id_).id for id_ in correction.known]
        return replace(decision, parents=tuple(dict.fromkeys([*earlier, *known])))

    def _ordered(self, decisions: list[Decision]) -> list[Decision]:
        """Each follows the one before it, in place of any order that they had among themselves."""
        among = {decision.id for decision in decisions}
        earlier = {later.id: (first.id,) for first, later in pairwise(decisions)}
        return [
            replace(each, parents=(*earlier.get(each.id, ()), *(id_ for id_ in each.parents if id_ not in among)))
            for each in decisions
        ]


def _rewrites(correction: Correction, node: Node) -> bool:
    """A gate keeps its other numbers when it loses an arc, while a table is computed anew."""
    if isinstance(correction, DropArc | ReverseArc):
        return not _is_gate(node) and not isinstance(node, Decision)
    return isinstance(correction, TableCorrection | AddVariable)


def _is_gate(node: Node) -> bool:
    return isinstance(node, Variable) and not isinstance(node.distribution, Table)


def _refuse_strength(node: Node, strength: tuple[float, ...] | None) -> None:
    if strength is not None:
        raise InputError(f"“{label_of(node)}” is not a gate, so a strength does not apply.")


def _with_effect(child: Variable, gate: Gate, parent: Variable | Decision, correction: GateArc) -> Variable:
    grades = len(child.states) - 1
    if not grades:
        raise InputError(f"“{label_of(child)}” has only one state, so nothing can influence it.")
    strength = correction.strength or tuple(STRENGTHS["symptom"] / grades for _ in range(grades))
    check_chances(strength, grades, "strength")
    active = correction.when or acting_by_position(parent)
    unknown = [state for state in active if state not in parent.states]
    if unknown:
        raise InputError(f"“{label_of(parent)}” has no state {quoted_list(unknown)}.")
    added = effect([strength])[[int(state in active) for state in parent.states]]
    effects = (*gate.effects, added[:, ::-1].copy() if gate.descending else added)
    return replace(child, parents=(*child.parents, parent.id), distribution=replace(gate, effects=effects))


def _numbers(rows: Sequence[Sequence[float]], width: int) -> Floats:
    if len(rows[0]) != width:
        raise InputError(
            f"Each row needs {'one number' if width == 1 else f'{width} numbers'}, and has {len(rows[0])}."
        )
    return np.array(rows, dtype=np.float64)


def _distributions(rows: Sequence[Sequence[float]], width: int) -> Floats:
    numbers = _numbers(rows, width)
    for position, row in enumerate(rows, 1):
        if min(row) < 0 or abs(sum(row) - 1) > ROW_SUM_TOLERANCE:
            raise InputError(f"Row {position} must hold chances that add up to 1.")
    return numbers / numbers.sum(axis=1, keepdims=True)
