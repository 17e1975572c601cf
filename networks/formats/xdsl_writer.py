"""Writes GeNIe's .xdsl. Gates stay gates, as noisy-MAX nodes."""

from collections.abc import Collection
from dataclasses import replace
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import numpy as np

from networks.engine.network import Decision, Floats, Gate, Network, Table, Utility, Variable
from networks.formats.export import NODE_HEIGHT, NODE_WIDTH, AnyNode, Export, plain, spelt, table_in
from networks.formats.names import identifier, listed_by_label
from networks.formats.notes import PROPERTY
from networks.formats.splitting import as_tables

_COLOURS = {"diagnosis": "ffe0b3", "symptom": "d6e8ff", "test": "d6e8ff"}


def write_xdsl(network: Network) -> tuple[str, list[str]]:
    network, split = as_tables(network, keep=_is_noisy_max)
    rising = {id_: None for id_, v in network.variables.items() if _rises(v)}
    export = Export(_reversed(network, rising))
    root = Element("smile", version="1.0", id=identifier(network.name or "unnamed"), numsamples="10000")
    nodes = SubElement(root, "nodes")
    for node in export.nodes:
        _add_node(nodes, export, node)
    _add_costs(root, export)
    _add_display(root, export, network.name)
    indent(root, "\t")
    # Character references keep the file in ASCII, which versions of GeNIe that know no UTF-8 read too.
    text = '<?xml version="1.0" encoding="UTF-8"?>\n' + tostring(root, encoding="us-ascii").decode() + "\n"
    return text, split + export.warnings + _warnings(network, export, rising)


def _warnings(network: Network, export: Export, rising: Collection[str]) -> list[str]:
    single = [node.id for node in export.nodes if len(export.states(node.id)) == 1]
    messages = {
        "GeNIe lists the normal state of a noisy-MAX node last, so the order of states was reversed": rising,
        "GeNIe needs two states in a node, and may refuse these with one": single,
    }
    return [f"{message}: {listed_by_label(network, ids)}" for message, ids in messages.items() if ids]


def _idle_state(gate: Gate, effect: Floats) -> int | None:
    """A state in which the parent has no effect. GeNIe needs one for each parent."""
    idle = np.flatnonzero(effect[:, -1 if gate.descending else 0] == 1)
    return int(idle[-1]) if idle.size else None


def _is_noisy_max(gate: Gate) -> bool:
    return all(_idle_state(gate, effect) is not None for effect in gate.effects)


def _rises(variable: Variable) -> bool:
    return isinstance(variable.distribution, Gate) and not variable.distribution.descending


def _reversed(network: Network, ids: Collection[str]) -> Network:
    """The same network, with the states of some gates in reverse order."""

    def flip(values: Floats, axes: tuple[str, ...]) -> Floats:
        return np.flip(values, tuple(axis for axis, id_ in enumerate(axes) if id_ in ids))

    def turned(v: Variable) -> Variable:
        gate = v.distribution
        if not isinstance(gate, Gate):
            return replace(v, distribution=Table(flip(table_in(v), v.parents)))
        effects = tuple(flip(effect, (parent, v.id)) for parent, effect in zip(v.parents, gate.effects, strict=True))
        step = -1 if v.id in ids else 1
        gate = Gate(flip(gate.leak, (v.id,)), effects, descending=True)
        return replace(v, distribution=gate, states=v.states[::step], state_labels=v.state_labels[::step])

    return replace(
        network,
        variables={id_: turned(variable) for id_, variable in network.variables.items()},
        utilities={
            id_: replace(u, values=np.asarray(flip(table_in(u), u.parents))) for id_, u in network.utilities.items()
        },
    )


def _add_text(parent: Element, tag: str, text: str, **attributes: str) -> None:
    if text:
        SubElement(parent, tag, attributes).text = text


def _add_node(nodes: Element, export: Export, node: AnyNode) -> None:
    element = SubElement(nodes, "decision", id=export.ids[node.id])
    states = [SubElement(element, "state", id=state) for state in export.states(node.id)]
    _add_text(element, "parents", " ".join(export.parents(node)))
    held = export.holds_label(node, plain(export.label(node), ""))
    if isinstance(node, Utility):
        element.tag = "utility"
        _add_text(element, "utilities", spelt(table_in(node)))
    elif not isinstance(node, Decision):
        _add_distribution(element, node)
        held += _add_marks(element, states, node)
    _add_text(element, "property", export.notes(node, held), id=PROPERTY)


def _add_distribution(element: Element, variable: Variable) -> None:
    gate = variable.distribution
    if not isinstance(gate, Gate):
        element.tag = "cpt"
        _add_text(element, "probabilities", spelt(table_in(variable)))
        return
    element.tag = "noisymax"
    strengths = []
    rows = []
    for effect in gate.effects:
        idle = _idle_state(gate, effect)
        order = sorted(range(len(effect)), key=lambda state: state == idle)
        strengths += order
        rows += list(effect[order])
    _add_text(element, "strengths", " ".join(map(str, strengths)))
    _add_text(element, "parameters", spelt(np.array([*rows, gate.leak])))


def _add_marks(element: Element, states: list[Element], variable: Variable) -> list[str]:
    """Write GeNIe's diagnostic marks, and return the names of the fields that they hold."""
    held = ["cost"] + ["question"] * (plain(variable.question, "") == variable.question)
    if variable.kind == "diagnosis":
        element.attrib |= {"diagtype": "target", "ranked": "true"}
        for state, name in zip(states, variable.states, strict=True):
            state.attrib |= {"fault": "true"} if name in variable.fault_states else {}
        return [*held, "kind", "fault"]
    if variable.observable:
        element.attrib |= {"diagtype": "observation", "ranked": "true"}
        element.attrib |= {"mandatory": "true"} if variable.asked_first else {}
        held += ["observable", "first"] + ["kind"] * (
            variable.kind == ("symptom" if variable.parents else "background")
        )
    return held


def _add_costs(root: Element, export: Export) -> None:
    """GeNIe takes a missing cost as zero, so once one question has a cost, all do."""
    variables = [node for node in export.nodes if isinstance(node, Variable)]
    if any(variable.cost != 1 for variable in variables):
        costs = SubElement(root, "observationcost")
        for variable in variables:
            if variable.observable or variable.cost != 1:
                _add_text(SubElement(costs, "node", id=export.ids[variable.id]), "cost", spelt(np.array(variable.cost)))


def _add_display(root: Element, export: Export, name: str) -> None:
    genie = SubElement(SubElement(root, "extensions"), "genie", version="1.0", app="Ascertain", name=plain(name, ""))
    for id_, (x, y) in export.positions().items():
        node = export.by_id[id_]
        element = SubElement(genie, "node", id=export.ids[id_])
        SubElement(element, "name").text = plain(export.label(node), "")
        SubElement(element, "interior", color=_COLOURS.get(getattr(node, "kind", ""), "e5f6f7"))
        SubElement(element, "outline", color="000080")
        SubElement(element, "font", color="000000", name="Arial", size="8")
        _add_text(element, "position", f"{x} {y} {x + NODE_WIDTH} {y + NODE_HEIGHT}")
        _add_text(element, "question", plain(getattr(node, "question", ""), ""))
