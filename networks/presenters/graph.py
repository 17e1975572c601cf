"""What the page's script needs to draw a network, and the figures that it shows in the nodes."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from frontend.figures import percent
from networks.diagnostic_model import Model
from networks.engine.decisions import option_utilities
from networks.engine.graph import topological_order
from networks.engine.network import Decision, Utility, Variable
from networks.services.evidence import Evidence, answer_labels, answer_text, state_label, state_labels, states_in
from networks.translation.nodes import Node, label_of, nodes_of
from workspace.errors import InputError

Figures = dict[str, list[tuple[float, str]]]

KIND_NAMES = {
    "diagnosis": "Diagnosis",
    "context": "Context",
    "background": "Background",
    "symptom": "Symptom",
    "test": "Test",
    "auxiliary": "Auxiliary",
    "decision": "Decision",
    "utility": "Utility",
}


def kind_of(node: Node, model: Model) -> str:
    if not isinstance(node, Variable):
        return "decision" if isinstance(node, Decision) else "utility"
    return "context" if model.analysis and node.id in model.analysis.contexts else node.kind


def abnormal_states(variable: Variable, model: Model) -> tuple[str, ...]:
    """Empty for a context, and where an imported network does not say."""
    if variable.fault_states or not model.analysis or variable.id in model.analysis.contexts:
        return variable.fault_states
    return variable.states[1:]


def deciding_contexts(node: Node, model: Model) -> list[str]:
    """The contexts that a cause's own conditions name, or those of a decision's actions."""
    analysis = model.analysis
    if analysis and node.id in analysis.causes:
        return list(analysis.causes[node.id].only_when)
    if analysis and isinstance(node, Decision):
        return list(dict.fromkeys(id_ for action in node.states[1:] for id_ in analysis.action_conditions[action]))
    return []


def described_nodes(model: Model) -> list[dict[str, Any]]:
    """Parents come before their children. A cause has its heading, and its place in the outline, counted from 1.

    A condition is drawn as an arc from its context, in place of the exact network's helper variables.
    """
    entries = {id_: _described(node, model) for id_, node in nodes_of(model.gates).items()}
    order = topological_order({id_: entry["parents"] for id_, entry in entries.items()})
    described = {id_: entries[id_] for id_ in order}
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
        "kind": kind_of(node, model),
        "parents": node.parents,
        "states": states,
    }
    conditions = [id_ for id_ in deciding_contexts(node, model) if id_ not in node.parents]
    if conditions:
        entry |= {"parents": (*node.parents, *conditions), "conditions": conditions}
    abnormal = abnormal_states(node, model) if isinstance(node, Variable) else ()
    if isinstance(node, Variable) and abnormal:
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


def described_evidence(model: Model, evidence: Evidence) -> list[dict[str, str]]:
    """Each finding as it was given, with the state that it stands for."""
    states = states_in(model, evidence)
    labels = answer_labels(model, evidence)
    return [
        {
            "id": id_,
            "answer": answer_text(answer),
            "state": states[id_],
            "stateLabel": state_label(model.gates, id_, states[id_]),
            "label": labels[id_],
        }
        for id_, answer in evidence.items()
    ]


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
