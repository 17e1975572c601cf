"""All that is known about one node: where it and its arcs came from, its numbers, and whom to ask."""

from dataclasses import dataclass
from itertools import islice, product
from urllib.parse import urlencode

from networks.diagnostic_model import Model
from networks.engine.network import Decision, Gate, Network, Product, Utility, Variable
from networks.limits import MAX_SHOWN_ROWS, MAX_TYPED_NUMBERS
from networks.presenters.graph import amount
from networks.presenters.origins import ShownNumber, ShownOrigin, Sources
from networks.services.evidence import settable, state_labels
from networks.translation.correction_words import StateLabels, arc_in_words, row_conditions
from networks.translation.corrections import TableCorrection
from networks.translation.nodes import Node, label_of, nodes_of
from networks.translation.origins import Origin
from workspace.errors import NotFound

_COLUMNS = {"background": "Background", "symptom": "Symptoms", "test": "Tests", "action": "Actions"}


@dataclass(frozen=True)
class Arc:
    parent: str
    child: str
    other: str  # the end that is not the node being shown
    label: str
    origin: ShownOrigin
    numbers: list[ShownNumber]
    effect: str  # of an arc that a correction added into a gate

    @property
    def query(self) -> str:
        return urlencode({"parent": self.parent, "child": self.child})


@dataclass(frozen=True)
class Numbers:
    """A table of text. Each row has the conditions that it is for, and then a value for each of `columns`."""

    conditions: list[str]
    columns: list[str]
    rows: list[tuple[list[str], list[str]]]
    left_out: int


def node_in(network: Network, id_: str) -> Node:
    node = settable(network, id_) or network.utilities.get(id_)
    if node:
        return node
    raise NotFound("The network has no such node. The experts may have deleted it.")


def arc_ends(network: Network, node: Node) -> tuple[list[tuple[str, str]], list[tuple[str, str]]]:
    """The arcs into the node, and those out of it."""
    children = (id_ for id_, each in nodes_of(network).items() if node.id in each.parents)
    return [(parent, node.id) for parent in node.parents], [(node.id, child) for child in children]


def shown_arcs(model: Model, sources: Sources, node: Node, ends: list[tuple[str, str]]) -> list[Arc]:
    arcs = []
    for parent, child in ends[:MAX_SHOWN_ROWS]:
        origin = model.origins.of_arc(parent, child)
        other = parent if child == node.id else child
        numbers = [sources.number(slot) for slot in origin.slots]
        effect = ""
        if origin.correction is not None:
            effect = arc_in_words(model.corrections[origin.correction], model.gates, model.labels)
        arcs.append(Arc(parent, child, other, model.labels[other], sources.origin(origin), numbers, effect))
    return arcs


def own_numbers(model: Model, node: Node) -> Numbers | None:
    """The numbers of an imported or corrected node. None for the experts' numbers, which are shown by slot."""
    if isinstance(node, Decision):
        return None
    corrected = {id_ for each in model.corrections for id_ in (*each.rewritten, *(to for _, to in each.added_arcs))}
    if model.analysis and node.id not in corrected:
        return None
    if isinstance(node, Variable) and isinstance(node.distribution, Gate):
        return _gate_numbers(model.gates, node, node.distribution)
    return _table_numbers(model.gates, node)


def written_table(model: Model, table: TableCorrection, former_labels: StateLabels) -> Numbers:
    """A correction's own numbers, whether or not they still fit the network."""
    conditions = row_conditions(table, model.gates, former_labels)
    headings = [model.labels.get(id_, id_) for id_ in table.parents] if conditions else ["Row"]
    conditions = conditions or [(str(number),) for number in range(1, len(table.rows) + 1)]
    width = len(table.rows[0])
    node = model.gates.variables.get(table.ids[0])
    labels = state_labels(node) if node else former_labels.get(table.ids[0], {})
    columns = [labels.get(state, state) for state in table.states.get(table.ids[0], tuple(labels))]
    if len(columns) != width:
        columns = ["Utility"] if width == 1 else [f"State {number}" for number in range(1, width + 1)]
    rows = [
        (list(given), [f"{value:.12g}" for value in row]) for given, row in zip(conditions, table.rows, strict=True)
    ]
    return Numbers(headings, columns, rows[:MAX_TYPED_NUMBERS], len(rows[MAX_TYPED_NUMBERS:]))


def labelled_states(network: Network, id_: str) -> list[str]:
    node = settable(network, id_)
    assert node
    return list(state_labels(node).values())


def _table_numbers(network: Network, node: Variable | Utility) -> Numbers | None:
    conditions = [label_of(node_in(network, parent)) for parent in node.parents]
    combinations = islice(product(*(labelled_states(network, parent) for parent in node.parents)), MAX_SHOWN_ROWS)
    if isinstance(node, Variable):
        columns = list(state_labels(node).values())
        show = _chance
        table = node.distribution.arrays[0].reshape(-1, len(columns))
    elif isinstance(node.values, Product):
        return None
    else:
        columns = ["Utility"]
        show = amount
        table = node.values.reshape(-1, 1)
    rows = [(list(given), [show(value) for value in row]) for given, row in zip(combinations, table, strict=False)]
    return Numbers(conditions, columns, rows, len(table) - len(rows))


def _gate_numbers(network: Network, variable: Variable, gate: Gate) -> Numbers:
    rows = [(["By itself"], gate.leak)]
    for parent, effect in zip(variable.parents, gate.effects, strict=True):
        name = label_of(node_in(network, parent))
        lowest = -1 if gate.descending else 0
        named = zip(labelled_states(network, parent), effect, strict=True)
        rows += [([f"{name}: {state}"], row) for state, row in named if row[lowest] < 1]
    shown = [(given, [_chance(value) for value in row]) for given, row in rows[:MAX_SHOWN_ROWS]]
    return Numbers(["Draw"], list(state_labels(variable).values()), shown, len(rows) - len(shown))


def _chance(value: float) -> str:
    return f"{value:.6g}"


def question_places(model: Model, node: Node) -> dict[str, str]:
    """The threads in which the experts can be asked about a node, as `subject:column`, each with its name."""
    analysis = model.analysis
    if analysis is None:
        return {}
    into, out_of = arc_ends(model.gates, node)
    origins: list[Origin] = [model.origins.of_node(node.id), *(model.origins.of_arc(*arc) for arc in into + out_of)]
    return {
        f"{origin.subject}:{origin.role}": analysis.names[origin.subject]
        + (f" › {_COLUMNS[origin.role]}" if origin.role else "")
        for origin in origins
        if origin.subject
    }
