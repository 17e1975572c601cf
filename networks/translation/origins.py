"""The way back from each variable, arc and number to the expert's cell or the engineer's correction."""

from dataclasses import dataclass, replace
from typing import Literal

from acquisition.knowledge.analysis import Analysis
from acquisition.knowledge.condition_words import conditions_in_words
from acquisition.knowledge.guesses import Number
from acquisition.knowledge.schema import LinkData
from acquisition.knowledge.slots import Slot, strength_slot
from networks.translation.helper_tables import IF_APPLIES, ONE_FAULT, served_by
from networks.translation.nodes import nodes_of
from networks.translation.translator import Translation

Source = Literal["cause", "observation", "hierarchy", "link", "action", "condition", "correction", "file"]


@dataclass(frozen=True)
class Origin:
    """The cell is in the row of `subject` and the column `role`, and holds `item`. `slots` are the numbers in force."""

    source: Source
    text: str
    subject: str = ""
    item: str = ""
    role: str = ""
    slots: tuple[Slot, ...] = ()
    correction: int | None = None  # its position among the model's corrections


_FILE = Origin("file", "From the imported file.")


class Origins:
    """Answers for the gates, and for the helper variables and arcs that the exact network adds."""

    def __init__(self, translation: Translation, analysis: Analysis | None) -> None:
        self._translation = translation
        self._analysis = analysis
        self._nodes = nodes_of(translation.network)
        outcomes = list(enumerate(translation.outcomes))
        self._added_nodes = {node: position for position, outcome in outcomes for node in outcome.added_nodes}
        self._added_arcs = {arc: position for position, outcome in outcomes for arc in outcome.added_arcs}
        self._rewritten = {node: position for position, outcome in outcomes for node in outcome.rewritten}
        influences = [each for into in analysis.influences.into.values() for each in into] if analysis else []
        self._links = {(source, target): link for source, target, link in influences}

    def of_node(self, id_: str) -> Origin:
        if id_ in self._added_nodes:
            return self._of_correction(self._added_nodes[id_])
        analysis = self._analysis
        if analysis is None:
            return _FILE
        if id_ not in self._nodes:
            return self._of_helper(id_, analysis)
        if id_ in analysis.names:
            slots = (*self._own_slots(id_), *([Slot("cost", id_)] if id_ in analysis.askable else []))
            source: Source = "cause" if id_ in analysis.causes else "observation"
            return Origin(source, f"The {source} “{analysis.names[id_]}”.", id_, slots=slots)
        subject = self._translation.subjects.get(id_, id_)
        if subject in analysis.causes:
            return Origin("cause", f"The harm of “{analysis.names[subject]}”.", subject, slots=self._own_slots(id_))
        decision = self._translation.network.decisions[subject]
        text = f"The {'actions in the group' if len(decision.states) > 2 else 'action'} “{decision.label}”."
        return Origin("action", text, item=decision.states[1], role="action", slots=self._own_slots(id_))

    def of_arc(self, parent: str, child: str) -> Origin:
        if self._analysis is None:
            return self._of_arc_between_gates(parent, child)
        if parent.endswith(ONE_FAULT):
            return self._of_arc_from_one_fault(parent, child)
        if child.endswith(ONE_FAULT):
            return self._of_arc_into_one_fault(parent, self._analysis)
        source = served_by(parent)
        target = served_by(child)
        if source in self._nodes[target].parents:
            return self._of_arc_between_gates(source, target)
        return self._of_helper(target + IF_APPLIES, self._analysis)

    def _of_arc_between_gates(self, parent: str, child: str) -> Origin:
        if (parent, child) in self._added_arcs:
            return self._of_correction(self._added_arcs[parent, child])
        analysis = self._analysis
        if analysis is None:
            return _FILE
        if (parent, child) not in self._links:
            return self._of_arc_into_utility(parent, child, analysis)
        link = self._links[parent, child]
        if link:
            return self._of_link(link, analysis, in_force=child not in self._rewritten)
        text = f"“{analysis.names[parent]}” is a cause under “{analysis.names[child]}”."
        return Origin("hierarchy", text, parent, child)

    def of_numbers(self, id_: str) -> Origin:
        """Of all that makes up the distribution of a variable, or the values of a utility."""
        if self._analysis and id_ not in self._nodes:
            return self._of_helper_numbers(id_, self._analysis)
        if id_ in self._rewritten:
            return self._of_correction(self._rewritten[id_])
        if self._analysis is None:
            return _FILE
        node = self.of_node(id_)
        arcs = [slot for parent in self._nodes[id_].parents for slot in self.of_arc(parent, id_).slots]
        return Origin(node.source, node.text, node.subject, node.item, node.role, (*self._own_slots(id_), *arcs))

    def numbers(self) -> dict[Slot, Number]:
        """The experts' numbers and the guesses, without those that a correction has replaced."""
        analysis = self._analysis
        if analysis is None:
            return {}
        if not self._translation.outcomes:
            return analysis.numbers
        in_force = {slot for id_ in self._nodes for slot in self.of_numbers(id_).slots}
        had_utility = set(self._translation.subjects.values())
        # Guides read these from the knowledge, whatever the network says.
        in_force |= {
            slot
            for slot in analysis.numbers
            if slot.quantity in ("cost", "success") or (slot.quantity == "harm" and slot.subject not in had_utility)
        }
        return {slot: number for slot, number in analysis.numbers.items() if slot in in_force}

    def _own_slots(self, id_: str) -> tuple[Slot, ...]:
        assert self._analysis is not None
        if id_ in self._rewritten or id_ in self._translation.network.decisions or id_ in self._analysis.contexts:
            return ()
        if id_ in self._analysis.names:
            return (Slot("base", id_),)
        subject = self._translation.subjects[id_]
        if subject in self._analysis.causes:
            return (Slot("harm", subject),)
        return tuple(Slot("action_cost", action) for action in self._translation.network.decisions[subject].states[1:])

    def _of_helper(self, id_: str, analysis: Analysis) -> Origin:
        served = served_by(id_)
        if id_.endswith(ONE_FAULT):
            return Origin("condition", f"“{analysis.names[served]}” has exactly one cause at a time.", served)
        if served in analysis.causes:
            where = conditions_in_words(analysis.conditions[served], analysis)
            return Origin("condition", f"“{analysis.names[served]}” applies {where}.", served)
        options = self._translation.network.decisions[served].states[1:]
        limited = [action for action in options if analysis.action_conditions[action]]
        sentences = []
        for action in limited:
            where = conditions_in_words(analysis.action_conditions[action], analysis)
            sentences.append(f"“{analysis.actions[action].name}” applies {where}.")
        return Origin("condition", " ".join(sentences), item=limited[0], role="action")

    def _of_helper_numbers(self, id_: str, analysis: Analysis) -> Origin:
        served = served_by(id_)
        if id_.endswith(ONE_FAULT):
            slots = tuple(slot for cause in analysis.causes for slot in self.of_numbers(cause).slots)
            return replace(self._of_helper(id_, analysis), slots=slots)
        return self.of_numbers(served) if served in analysis.causes else self._of_helper(id_, analysis)

    def _of_arc_from_one_fault(self, helper: str, child: str) -> Origin:
        """Into an observation, this one arc stands for the links from all its causes."""
        assert self._analysis is not None
        causes = [parent for parent in self._nodes[child].parents if parent in self._analysis.causes]
        slots = tuple(slot for cause in causes for slot in self._of_arc_between_gates(cause, child).slots)
        return replace(self._of_helper(helper, self._analysis), slots=slots)

    def _of_arc_into_one_fault(self, parent: str, analysis: Analysis) -> Origin:
        slots = tuple(
            each.slot for each in analysis.influences.out_of[parent] if each.slot and each.target in analysis.causes
        )
        return Origin("condition", f"Which cause it is depends on “{analysis.names[parent]}”.", parent, slots=slots)

    def _of_arc_into_utility(self, parent: str, utility: str, analysis: Analysis) -> Origin:
        cause = self._translation.subjects[utility]
        if parent == cause:
            node = self.of_node(utility)
            return Origin(node.source, node.text, node.subject, node.item, node.role)
        fixes = analysis.success_slots[cause]
        slots = tuple(slot for action, slot in fixes.items() if self._translation.options[action] == parent)
        action = slots[0].subject
        row = slots[0].target
        text = f"“{analysis.actions[action].name}” is an action for “{analysis.names[row]}”."
        return Origin("action", text, row, action, "action", () if utility in self._rewritten else slots)

    def _of_link(self, link: LinkData, analysis: Analysis, *, in_force: bool) -> Origin:
        role = "background" if link.role == "background" else f"a {link.role}"
        state = "" if link.shows is None else f": {analysis.state_label(link.item, link.shows)}"
        text = f"“{analysis.names[link.item]}{state}” is listed as {role} of “{analysis.names[link.cause]}”."
        return Origin("link", text, link.cause, link.item, link.role, (strength_slot(link),) if in_force else ())

    def _of_correction(self, position: int) -> Origin:
        reason = self._translation.outcomes[position].correction.reason
        return Origin("correction", f"An engineer's correction: {reason}", correction=position)
