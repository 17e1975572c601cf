"""What a differential guide can put on the screen next: a question, or those that are seen together."""

from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple

import numpy as np

from acquisition.knowledge.conditions import Conditions, both, may_hold, still_open
from consultation.control.limits import MAX_SCREEN_OUTCOMES
from consultation.control.questions import Questions
from networks.diagnostic_model import Model
from networks.engine.network import Answers, Floats


class Screen(NamedTuple):
    """`names` can be asked once `conditions` hold. `first` is what to ask now: one of them, or of the conditions."""

    names: list[str]
    conditions: Conditions
    first: str


class Screens:
    """Screens are numbered. `of_question` holds each question's, in the order of the guide's questions."""

    def __init__(self, model: Model, questions: Questions) -> None:
        analysis = model.analysis
        self._variables = model.gates.variables
        self._costs = questions.costs
        groups = analysis.groups.values() if analysis else ()
        members = [[name for name in group if name in self._costs] for group in groups]
        grouped = {name for names in members for name in names}
        self._members = [*filter(None, members), *([name] for name in questions.names if name not in grouped)]
        self.number = {name: number for number, names in enumerate(self._members) for name in names}
        self.of_question = np.array([self.number[name] for name in questions.names], np.int64)
        self.costs = np.array([max(self._costs[name] for name in names) for names in self._members])
        self._conditions: Mapping[str, Conditions] = analysis.conditions if analysis else {}
        self.contexts = [name for name in analysis.contexts if name in self._costs] if analysis else []
        self._deciding = [name for name in self.contexts if analysis and _matters(name, model)]

    def opening(self, answers: Answers) -> list[str]:
        """The contexts that anything depends on, and that are still to be chosen. They share the first screen."""
        return [name for name in self._deciding if name not in answers and self._waits_for(name, answers) == {}]

    def together(self, question: str, answers: Answers) -> list[str]:
        if question in self.contexts:
            return list(dict.fromkeys((*self.opening(answers), question)))
        names = self._members[self.number[question]]
        return [name for name in names if name == question or self._waits_for(name, answers) == {}]

    def remaining(self, answers: Answers) -> list[str]:
        """The questions that can still be asked, now or after some other answers."""
        return [name for name in self._costs if self._waits_for(name, answers) is not None]

    def way_to(self, name: str, answers: Answers) -> str | None:
        """The question itself, or one that must be answered first. None if it cannot be asked."""
        conditions = self._waits_for(name, answers)
        return None if conditions is None else self._first_of(conditions, answers) or name

    def open_screen(self, number: int, answers: Answers, information: Callable[[str], float]) -> Screen | None:
        """Its members that can be asked now, or else those that could be after the same few answers.

        The most telling comes first.
        """
        waiting = {name: self._waits_for(name, answers) for name in self._members[number]}
        possible = {name: conditions for name, conditions in waiting.items() if conditions is not None}
        if not possible:
            return None
        conditions = min(possible.values(), key=len)
        names = sorted((name for name in possible if possible[name] == conditions), key=information, reverse=True)
        return Screen(names, conditions, self._first_of(conditions, answers) or names[0])

    def outcomes(self, screen: Screen, chances: Mapping[str, Floats], weights: Floats) -> Floats:
        """Axes: outcome, explanation. The likeliest combinations of answers, with all others as one.

        Under conditions, the last outcome is that they do not hold.
        """
        outcomes = chances[screen.names[0]]
        for name in screen.names[1:]:
            outcomes = (outcomes[:, np.newaxis] * chances[name]).reshape(-1, len(weights))
            if len(outcomes) > MAX_SCREEN_OUTCOMES:
                outcomes = outcomes[np.argsort(-(outcomes @ weights), kind="stable")]
                outcomes[MAX_SCREEN_OUTCOMES - 1] += outcomes[MAX_SCREEN_OUTCOMES:].sum(axis=0)
                outcomes = outcomes[:MAX_SCREEN_OUTCOMES]
        if not screen.conditions:
            return outcomes
        unlocked = np.ones(len(weights))
        for name, allowed in screen.conditions.items():
            unlocked *= chances[name][[state in allowed for state in self._variables[name].states]].sum(axis=0)
        return np.vstack((outcomes * unlocked, (1 - unlocked).clip(0)))

    def cost(self, names: Collection[str]) -> float:
        return max(self._costs[name] for name in names)

    def count(self, names: Collection[str]) -> int:
        """How many screens these questions took."""
        return len({-1 if name in self.contexts else self.number[name] for name in names if name in self.number})

    def _first_of(self, conditions: Conditions, answers: Answers) -> str | None:
        return next((name for name in conditions if self._waits_for(name, answers) == {}), None)

    def _waits_for(self, name: str, answers: Answers) -> Conditions | None:
        """The answers that must come first. None if it has been asked, or never can be."""
        conditions = self._conditions.get(name, {})
        if name in answers or name not in self._costs or (conditions and not may_hold(conditions, answers)):
            return None
        waiting = still_open(conditions, answers)
        for other in list(waiting):
            further = self._waits_for(other, answers)
            if further is None:
                return None
            waiting = both(waiting, further)
        return waiting


def _matters(context: str, model: Model) -> bool:
    assert model.analysis
    return context in model.analysis.deciding or bool(model.analysis.influences.out_of[context])
