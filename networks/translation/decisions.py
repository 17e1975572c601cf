"""Decisions from groups of actions, and the utilities of costs and harms."""

from collections.abc import Mapping

import numpy as np

from acquisition.knowledge.analysis import Analysis
from acquisition.knowledge.groups import grouped
from acquisition.knowledge.identifiers import make_id, unused_id
from acquisition.knowledge.schema import CONTINUE, ActionData
from acquisition.knowledge.slots import Slot
from networks.engine.network import Decision, Product, Utility

WORKAROUND_SHARE = 0.5  # of the harm, which a workaround removes when it works


def cost_id(decision: str) -> str:
    return f"cost_{decision}"


def is_lone_action(decision: Decision) -> bool:
    """Whether the decision only stands for one action that is in no group."""
    return decision.state_labels[1:] == (decision.label,)


class ActionDecisions:
    """`groups` gives the group of every action."""

    def __init__(self, analysis: Analysis, groups: Mapping[str, str]) -> None:
        self.decisions: dict[str, Decision] = {}
        self.utilities: dict[str, Utility] = {}
        self.options: dict[str, str] = {}  # action -> its decision
        self.subjects: dict[str, str] = {}  # utility -> the decision or cause that it is about
        self._analysis = analysis
        self._taken = set(analysis.names)
        self._position: dict[str, int] = {}
        for group, actions in grouped(groups):
            self._add_decision(group, [analysis.actions[action] for action in actions])
        for cause in analysis.causes if self.decisions else ():
            self._add_harm(cause)

    def _claim(self, wanted: str) -> str:
        id_ = unused_id(wanted, self._taken)
        self._taken.add(id_)
        return id_

    def _decision_id(self, group: str, first: ActionData) -> str:
        """Corrections refer to it, so it must not be a serial number that a later edit hands to another decision."""
        if not group:
            return f"do_{first.id}"
        id_ = make_id(group)
        return id_ if group.isascii() and id_ not in self._taken else f"choose_{first.id}"

    def _add_decision(self, group: str, actions: list[ActionData]) -> None:
        id_ = self._claim(self._decision_id(group, actions[0]))
        label = group or actions[0].name
        states = (CONTINUE, *(a.id for a in actions))
        labels = (CONTINUE, *(a.name for a in actions))
        self.decisions[id_] = Decision(id_, states, label=label, state_labels=labels)
        for position, action in enumerate(actions, 1):
            self.options[action.id] = id_
            self._position[action.id] = position
        costs = [-self._analysis.numbers[Slot("action_cost", action.id)].value for action in actions]
        self._add_utility(Utility(self._claim(cost_id(id_)), (id_,), np.array([0.0, *costs]), f"Cost of {label}"), id_)

    def _add_harm(self, cause: str) -> None:
        """Minus the harm if the cause is present, times the share of it that each decision leaves."""
        harm = self._analysis.numbers[Slot("harm", cause)].value
        if not harm:
            return
        factors = {cause: np.array([0.0, -harm])}
        for action, success in self._analysis.fixes[cause].items():
            decision = self.options[action]
            if decision not in factors:
                factors[decision] = np.ones(len(self.decisions[decision].states))
            share = WORKAROUND_SHARE if self._analysis.actions[action].workaround else 1
            factors[decision][self._position[action]] = 1 - success * share
        id_ = self._claim(f"harm_{cause}")
        label = f"Harm of {self._analysis.names[cause]}"
        self._add_utility(Utility(id_, tuple(factors), Product(tuple(factors.values())), label), cause)

    def _add_utility(self, utility: Utility, subject: str) -> None:
        self.utilities[utility.id] = utility
        self.subjects[utility.id] = subject
