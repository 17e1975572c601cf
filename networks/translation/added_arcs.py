"""Arcs that corrections add into gates: which states of the parent act, and how strongly."""

from dataclasses import dataclass

from networks.engine.network import Decision, Gate, Network, Variable
from networks.translation.corrections import GateArc

NORMAL_WORDS = frozenset(("no", "false", "absent", "normal", "ok", "okay", "none", "good", "correct", "healthy"))


@dataclass(frozen=True)
class AddedArc:
    acting: tuple[str, ...]  # labels of the parent's states
    strengths: dict[str, float]  # by the label of each abnormal state of the child
    guessed: bool


def is_gate(network: Network, id_: str) -> bool:
    return id_ in network.variables and isinstance(network.variables[id_].distribution, Gate)


def acting_by_position(parent: Variable | Decision) -> tuple[str, ...]:
    """What a correction without `when` means: every state but the first, unless the network marks the abnormal ones."""
    if isinstance(parent, Decision):
        return parent.states[1:]
    descending = isinstance(parent.distribution, Gate) and parent.distribution.descending
    return parent.fault_states or (parent.states[:-1] if descending else parent.states[1:])


def suggested_acting(parent: Variable | Decision, *, normal_first: bool) -> tuple[str, ...]:
    """The abnormal states, or none if nothing tells them. An imported table's states may be in any order."""
    if normal_first or (isinstance(parent, Variable) and parent.fault_states):
        return acting_by_position(parent)
    abnormal = tuple(state for state in parent.states if state.lower() not in NORMAL_WORDS)
    if len(abnormal) == len(parent.states) - 1:
        return abnormal
    ordered = isinstance(parent, Variable) and isinstance(parent.distribution, Gate)
    return acting_by_position(parent) if ordered else ()


def added_arc(correction: GateArc, network: Network) -> AddedArc | None:
    """As it stands in the network. None unless it leads into a gate."""
    source, target = correction.new_arc
    child = network.variables.get(target)
    if child is None or not isinstance(child.distribution, Gate) or source not in child.parents:
        return None
    parent = network.variables.get(source) or network.decisions[source]
    acting = correction.when or acting_by_position(parent)
    positions = [position for position, state in enumerate(parent.states) if state in acting]
    if not positions:
        return None
    row = child.distribution.effects[child.parents.index(source)][positions[0]].tolist()
    drawn = list(zip(child.state_labels or child.states, row, strict=True))
    abnormal = drawn[:-1] if child.distribution.descending else drawn[1:]
    labels = parent.state_labels or parent.states
    return AddedArc(tuple(labels[at] for at in positions), dict(abnormal), guessed=correction.strength is None)
