"""What applies to which model, and the filter that shows one model. Any other context works as a model does."""

import re
from collections import defaultdict
from typing import NamedTuple

from acquisition.knowledge.conditions import Conditions, conditions_of, may_hold
from acquisition.knowledge.hierarchy import Hierarchy
from acquisition.knowledge.scope import within_reach
from acquisition.models import Action, Cause, Named, Observation
from acquisition.models.queries import contexts_of, live
from workspace.models import Project


class ModelChoice(NamedTuple):
    value: str
    label: str


def choice_value(context: str, state: str) -> str:
    return f"{context}:{state}"


class ModelFilter:
    """`chosen` is a choice's value. One that the project does not have, or no longer, shows everything."""

    def __init__(self, project: Project, chosen: str = "") -> None:
        self._contexts = {context.key: context for context in contexts_of(project)}
        self._short_labels = {key: _short_labels(context) for key, context in self._contexts.items()}
        self._own: dict[type[Named], dict[str, Conditions]] = {
            model: _conditions_in(model, project) if self._contexts else {} for model in (Cause, Observation, Action)
        }
        key, _, state = chosen.partition(":")
        self.label = self._contexts[key].labels_by_state.get(state, "") if key in self._contexts else ""
        self.chosen = chosen if self.label else ""
        self.context = {key: state} if self.label else {}
        conditions: dict[str, Conditions] = defaultdict(dict, self._own[Observation])
        conditional = set(conditions)
        self._unasked = conditional - within_reach(conditional, conditions, self.context) if self.context else set()

    @property
    def choices(self) -> list[tuple[str, list[ModelChoice]]]:
        return [(context.name, _choices_of(context)) for context in self._contexts.values()]

    def applies_to(self, model: type[Named], key: str) -> str:
        """Such as "AW-40 or AW-60". Empty for what applies to all."""
        conditions = self._own[model].get(key, {})
        return ", ".join(
            " or ".join(label for state, label in labels.items() if state in conditions[context])
            for context, labels in self._short_labels.items()
            if context in conditions
        )

    def hides(self, model: type[Named], key: str) -> bool:
        if model is Observation:
            return key in self._unasked
        return bool(self.context) and not may_hold(self._own[model].get(key, {}), self.context)

    def hidden_causes(self, tree: Hierarchy) -> set[str]:
        """A heading takes all that is under it along."""
        hidden: set[str] = set()
        for key in tree.order if self.context else ():
            if key != tree.root and (tree.parent[key] in hidden or self.hides(Cause, key)):
                hidden.add(key)
        return hidden


def _short_labels(context: Observation) -> dict[str, str]:
    """A cell has no room for "C5: air-cooled, 230 V". "C5" will do, as long as such beginnings all differ."""
    labels = context.labels_by_state
    short = {state: re.split(r"[:,] | \(", label)[0] or label for state, label in labels.items()}
    return short if len(set(short.values())) == len(short) else labels


def _choices_of(context: Observation) -> list[ModelChoice]:
    return [ModelChoice(choice_value(context.key, state), label) for state, label in context.labels_by_state.items()]


def _conditions_in(model: type[Cause | Observation | Action], project: Project) -> dict[str, Conditions]:
    rows = live(model, project).exclude(only_when={}).values_list("key", "only_when")
    return {key: conditions_of(only_when) for key, only_when in rows}
