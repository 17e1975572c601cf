"""What the page's script needs to draw a network, and the figures that it shows in the nodes."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from frontend.figures import percent
from networks.diagnostic_model import Model
from networks.engine.decisions import option_utilities
from networks.engine.graph import topological_order
from networks.engine.network import Decision, Utility, Variable
from networks.services.evidence import state_labels
from networks.translation.nodes import Node, label_of, nodes_of
from workspace.errors import InputError

Figures = dict[str, list[tuple[float, str]]]

KIND_NAMES = {
    "diagnosis": "Diagnosis",
    "background": "Background",
    "symptom": "Symptom",
    "test": "Test",
    "auxiliary": "Auxiliary",
    "decision": "Decision",
    "utility": "Utility",
}


def kind_of(node: Node) -> str:
    return node.kind if isinstance(node, Variable) else "decision" if isinstance(node, Decision) else "utility"


def described_nodes(model: Model) -> list[dict[str, Any]]:
    """Parents come before their children. A cause has its heading, and its place in the outline, counted from 1."""
    nodes = nodes_of(model.network)
    order = topological_order({id_: node.parents for id_, node in nodes.items()})
    described = {id_: _described(nodes[id_], model) for id_ in order}
    tree = model.analysis and model.analysis.hierarchy
    if tree:
        for place, cause in enumerate(tree.order, 1):
            described[cause] |= {"outline": place, "heading": tree.parent[cause]}
    return list(described.values())


def _described(node: Node, model: Model) -> dict[str, Any]:
    states = [] if isinstance(node, Utility) else list(state_labels(node).items())
    entry: dict[str, Any] = {
        "id": node.id,
        "label": label_of(node),
        "kind": kind_of(node),
        "parents": node.parents,
        "states": states,
    }
    if isinstance(node, Variable) and (node.fault_states or model.analysis):
        abnormal = node.fault_states or node.states[1:]
        entry["abnormal"] = [node.states.index(state) for state in abnormal]
    return entry


@dataclass(frozen=True)
class RankedOption:
    id: str
    label: str
    utility: float
    share: float  # of the way from the worst option to the best
    best: bool


def ranked_options(decision: Decision, utilities: Mapping[str, float]) -> list[RankedOption]:
    """In the decision's order. Of equally good options the first is the best, so that doing nothing wins a tie."""
    low = min(utilities.values())
    high = max(utilities.values())
    labels = state_labels(decision)
    best = next(option for option, value in utilities.items() if value >= high - 1e-12 * abs(high))
    return [
        RankedOption(option, labels[option], value, (value - low) / ((high - low) or 1), option == best)
        for option, value in utilities.items()
    ]


def amount(value: float) -> str:
    """A cost or a utility: about four digits, and never in scientific notation above 0.001."""
    text = f"{value:,.0f}" if abs(value) >= 1000 else f"{value + 0.0:.4g}"
    return text.replace("-", "−", 1) if value < 0 else text


def figures_under(model: Model, evidence: Mapping[str, str], ids: Collection[str]) -> tuple[Figures, bool]:
    """For each state of these nodes the share of its bar and its figure, and whether they are exact."""
    variables = [id_ for id_ in ids if id_ in model.network.variables]
    decisions = [id_ for id_ in ids if id_ in model.network.decisions]
    beliefs = model.engine.beliefs(evidence, variables)
    figures = {id_: [(round(p, 4), percent(p)) for p in beliefs[id_].tolist()] for id_ in variables}
    try:
        utilities = option_utilities(model.engine, evidence, decisions) if decisions else {}
    except InputError:  # the page on decisions says why
        utilities = {}
    for id_, found in utilities.items():
        decision = model.network.decisions[id_]
        shown = {each.id: (round(each.share, 4), amount(each.utility)) for each in ranked_options(decision, found)}
        figures[id_] = [shown.get(option, (0, "")) for option in decision.states]
    return figures, beliefs.exact
