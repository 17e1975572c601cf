"""How one version of a model differs from another, in words."""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from acquisition.knowledge.analysis import Analysis
from acquisition.knowledge.guesses import Number
from acquisition.knowledge.name_lists import quoted_list
from acquisition.knowledge.schema import CONTINUE
from acquisition.knowledge.slots import Slot
from networks.engine.network import Decision, Floats, Gate, Network, Product, Utility, Variable
from networks.translation.correction_words import correction_changes
from networks.translation.decisions import is_lone_action
from networks.translation.editor import CorrectionResult
from networks.translation.knowledge_difference import describe_knowledge, missing_from
from networks.translation.nodes import Node, label_of, labels_of, nodes_of
from networks.translation.references import remembered_names, with_renamed_groups

_VARIABLE_FIELDS = {"kind": "kind", "question": "question", "fault_states": "fault states"}
_NUMBER_NAMES = {
    "base": "The base of {subject}",
    "harm": "The harm of {subject}",
    "cost": "The cost of asking about {subject}",
    "strength": "The strength from {subject} to {target}",
    "action_cost": "The cost of {subject}",
    "success": "The success of {subject} on {target}",
}
_SAME = 1e-9


class ComparedModel(NamedTuple):
    network: Network
    analysis: Analysis | None
    numbers: Mapping[Slot, Number]
    corrections: Sequence[CorrectionResult]


def describe_difference(old: ComparedModel, new: ComparedModel) -> list[str]:
    """One sentence for each change."""
    former = remembered_names(outcome.correction for outcome in (*old.corrections, *new.corrections))
    labels = former | labels_of(old.network) | labels_of(new.network)
    changes = list(correction_changes(old.corrections, new.corrections, (old.network, new.network), labels))
    if not (old.analysis and new.analysis):
        structure = _describe_structure(old.network, new.network)
        return [*changes, *structure, *_describe_tables(old.network, new.network, nodes_of(new.network))]
    outcomes = (*old.corrections, *new.corrections)
    explicit = {id_ for outcome in outcomes for id_ in outcome.rewritten}
    corrected = explicit | {child for outcome in outcomes for _, child in outcome.added_arcs}
    former_network = with_renamed_groups(old.network, new.network)
    implied = (_implied(former_network) | _implied(new.network)) - corrected
    return [
        *changes,
        *_describe_structure(former_network, new.network, implied, {*old.analysis.contexts, *new.analysis.contexts}),
        *describe_knowledge(old.analysis, new.analysis),
        *_describe_numbers(old.numbers, new.numbers, new.analysis),
        *_describe_tables(former_network, new.network, sorted(explicit)),
    ]


def _implied(network: Network) -> set[str]:
    lone_actions = (id_ for id_, each in network.decisions.items() if is_lone_action(each))
    return {*network.utilities, *lone_actions}


def _describe_structure(
    old: Network, new: Network, implied: Container[str] = (), contexts: Container[str] = ()
) -> Iterator[str]:
    """`implied` nodes only mirror the experts' actions and harms, whose changes are told in the experts' terms."""
    before = {id_: node for id_, node in nodes_of(old).items() if id_ not in implied}
    after = {id_: node for id_, node in nodes_of(new).items() if id_ not in implied}
    labels = labels_of(old) | labels_of(new)
    for id_, node in after.items():
        if id_ not in before or type(before[id_]) is not type(node):
            given = f", depending on {quoted_list(labels[parent] for parent in node.parents)}" if node.parents else ""
            among = f" among {_options(node)}" if isinstance(node, Decision) else ""
            yield f"Added the {_noun(node, contexts)} “{label_of(node)}”{among}{given}."
        else:
            yield from _node_changes(before[id_], node, labels)
    for id_, node in before.items():
        if id_ not in after or type(after[id_]) is not type(node):
            yield f"Removed the {_noun(node, contexts)} “{label_of(node)}”."


def _options(decision: Decision) -> str:
    return quoted_list(option for option in decision.state_labels or decision.states if option != CONTINUE)


def _noun(node: Node, contexts: Container[str]) -> str:
    if node.id in contexts:
        return "context"
    if isinstance(node, Variable):
        return {"auxiliary": "variable", "background": "background item"}.get(node.kind, node.kind)
    return "decision" if isinstance(node, Decision) else "utility"


def _node_changes(old: Node, new: Node, labels: Mapping[str, str]) -> Iterator[str]:
    name = f"“{label_of(new)}”"
    if label_of(old) != label_of(new):
        yield f"Renamed “{label_of(old)}” to {name}."
    gained = missing_from(old.parents, new.parents)
    if gained:
        yield f"{name} now depends on {quoted_list(labels[parent] for parent in gained)}."
    lost = missing_from(new.parents, old.parents)
    if lost:
        yield f"{name} no longer depends on {quoted_list(labels[parent] for parent in lost)}."
    if not isinstance(old, Utility) and not isinstance(new, Utility):
        was = old.state_labels or old.states
        now = new.state_labels or new.states
        if (was, old.states) != (now, new.states):
            word = "options" if isinstance(new, Decision) else "states"
            yield f"The {word} of {name} are now {quoted_list(now)}; they were {quoted_list(was)}."
    if isinstance(old, Variable) and isinstance(new, Variable):
        if old.observable != new.observable:
            yield f"{name} can {'now' if new.observable else 'no longer'} be asked."
        for field, word in _VARIABLE_FIELDS.items():
            was = getattr(old, field)
            now = getattr(new, field)
            if was != now:
                yield f"The {word} of {name} changed from {_shown(was)} to {_shown(now)}."


def _shown(value: str | Sequence[str]) -> str:
    return quoted_list([value] if isinstance(value, str) else value) if value else "none"


def _describe_tables(old: Network, new: Network, ids: Iterable[str]) -> Iterator[str]:
    """The changes in those nodes whose numbers have no slots: imported, or written by a correction."""
    before = nodes_of(old)
    after = nodes_of(new)
    for id_ in ids:
        was = before.get(id_)
        now = after.get(id_)
        if was is None or now is None or type(was) is not type(now):
            continue
        name = f"“{label_of(now)}”"
        first = _arrays(was)
        second = _arrays(now)
        if isinstance(was, Variable) and isinstance(now, Variable) and was.cost != now.cost:
            yield f"The cost of asking about {name} changed from {was.cost:g} to {now.cost:g}."
        if [array.shape for array in first] != [array.shape for array in second]:
            yield f"{name} has new numbers."
            continue
        most = max((np.abs(a - b).max() for a, b in zip(first, second, strict=True)), default=0)
        if most > _SAME:
            yield f"The numbers of {name} changed, by up to {most:.3g}."


def _arrays(node: Node) -> list[Floats]:
    """A node's numbers, with the parents sorted by id so that their order makes no difference."""
    if isinstance(node, Decision):
        return []
    order = sorted(range(len(node.parents)), key=node.parents.__getitem__)
    if isinstance(node, Utility):
        values = node.values
        return [values.factors[axis] for axis in order] if isinstance(values, Product) else [values.transpose(order)]
    distribution = node.distribution
    if isinstance(distribution, Gate):
        return [distribution.leak, *(distribution.effects[axis] for axis in order)]
    return [distribution.probabilities.transpose(*order, len(order))]


def _describe_numbers(old: Mapping[Slot, Number], new: Mapping[Slot, Number], analysis: Analysis) -> Iterator[str]:
    """Guesses follow other numbers, often by the hundred, so those that only moved are counted and not listed."""
    moved = 0
    for slot, now in new.items():
        was = old.get(slot)
        if was is None or was == now:
            continue
        same = len(was.values) == len(now.values) and np.allclose(was.values, now.values, rtol=_SAME, atol=0)
        if was.guessed and now.guessed:
            moved += not same
        elif not same:
            yield f"{number_name(slot, analysis)} changed {_change(slot, was, now)}."
        elif was.guessed != now.guessed:
            yield f"{number_name(slot, analysis)} is {'now' if now.guessed else 'no longer'} a guess."
    if moved:
        yield f"{moved:,} guessed {'number has' if moved == 1 else 'numbers have'} moved."


def number_name(slot: Slot, analysis: Analysis) -> str:
    of_action = slot.quantity in ("action_cost", "success")
    subject = analysis.actions[slot.subject].name if of_action else analysis.names[slot.subject]
    return _NUMBER_NAMES[slot.quantity].format(subject=f"“{subject}”", target=f"“{analysis.names.get(slot.target)}”")


def number_text(slot: Slot, values: Sequence[float], digits: int = 3) -> str:
    """Chances as percentages, never rounded up to 100%, and amounts in full."""
    if slot.quantity not in ("base", "strength", "success"):
        return " / ".join(f"{value:,.10g}" for value in values)
    rounded = (np.format_float_positional(100 * value, digits, fractional=False, trim="-") for value in values)
    return " / ".join(
        f"over 99.{'9' * (digits - 2)}%" if text == "100" and value < 1 else f"{text}%"
        for text, value in zip(rounded, values, strict=True)
    )


def _change(slot: Slot, was: Number, now: Number) -> str:
    digits = 12 if number_text(slot, was.values) == number_text(slot, now.values) else 3
    return f"from {_number_or_guess(slot, was, digits)} to {_number_or_guess(slot, now, digits)}"


def _number_or_guess(slot: Slot, number: Number, digits: int) -> str:
    text = number_text(slot, number.values, digits)
    return f"a guess of {text}" if number.guessed else text
