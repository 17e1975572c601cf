"""All that follows from a piece of knowledge. Each part is worked out when first needed, and once."""

from collections.abc import Collection
from functools import cached_property

from acquisition.knowledge.guesses import Guesser, Guesses, Number
from acquisition.knowledge.hierarchy import Hierarchy
from acquisition.knowledge.influences import Influences
from acquisition.knowledge.look_alikes import Signs, find_candidates, find_signs
from acquisition.knowledge.schema import NO, YES, Knowledge
from acquisition.knowledge.slots import Slot


class Analysis:
    """Expects knowledge that `rules.validate` accepts."""

    def __init__(self, knowledge: Knowledge, earlier_guesses: Guesses | None = None) -> None:
        self.knowledge, self._earlier_guesses = knowledge, earlier_guesses
        self.causes = {cause.id: cause for cause in knowledge.causes}
        self.observations = {observation.id: observation for observation in knowledge.observations}
        self.actions = {action.id: action for action in knowledge.actions}
        self.names = {id_: entry.name for id_, entry in (self.causes | self.observations).items()}
        self.states: dict[str, tuple[str, ...]] = dict.fromkeys(self.causes, (NO, YES))
        self.states |= {id_: observation.states for id_, observation in self.observations.items()}
        self.askable = {*self.observations, *(cause.id for cause in knowledge.causes if cause.question)}

    @cached_property
    def hierarchy(self) -> Hierarchy:
        return Hierarchy(self.knowledge.causes)

    @cached_property
    def influences(self) -> Influences:
        return Influences(self.hierarchy, self.knowledge.links, self.names)

    @cached_property
    def opposites(self) -> dict[str, str]:
        """Both ways, though only one of a pair need name the other."""
        pairs = {id_: each.opposite for id_, each in self.observations.items() if each.opposite}
        return pairs | {second: first for first, second in pairs.items()}

    @cached_property
    def _guesser(self) -> Guesser:
        return Guesser(self.knowledge, self.hierarchy, self.influences, self.states, self._earlier_guesses)

    @property
    def numbers(self) -> dict[Slot, Number]:
        return self._guesser.numbers

    @property
    def guesses(self) -> Guesses:
        return self._guesser.guesses

    @property
    def priors(self) -> dict[str, float]:
        return self._guesser.priors

    @cached_property
    def success_slots(self) -> dict[str, dict[str, Slot]]:
        """For each cause and each action that fixes it or a heading above it, the slot of the nearest such fix."""
        slots: dict[str, dict[str, Slot]] = {cause: {} for cause in self.causes}
        for action in self.knowledge.actions:
            for fix in action.fixes:
                slots[fix.cause][action.id] = Slot("success", action.id, fix.cause)
        for cause in self.hierarchy.order:
            if (heading := self.hierarchy.parent[cause]) is not None:
                slots[cause] = slots[heading] | slots[cause]
        return slots

    @cached_property
    def fixes(self) -> dict[str, dict[str, float]]:
        """For each cause, the chance that each action works."""
        numbers = self.numbers
        return {
            cause: {action: numbers[slot].value for action, slot in slots.items()}
            for cause, slots in self.success_slots.items()
        }

    @cached_property
    def signs(self) -> dict[str, Signs]:
        return find_signs(self.hierarchy, self.influences, self.numbers, self.askable)

    @cached_property
    def candidates(self) -> list[tuple[str, ...]]:
        return find_candidates(self.hierarchy, self.influences, self.signs, self.priors, self.askable)

    def candidates_asking(self, askable: Collection[str]) -> list[tuple[str, ...]]:
        """The candidates of a guide that has other questions than the usual ones."""
        if (asked := set(askable)) == self.askable:
            return self.candidates
        signs = find_signs(self.hierarchy, self.influences, self.numbers, asked)
        return find_candidates(self.hierarchy, self.influences, signs, self.priors, asked)

    @property
    def look_alikes(self) -> list[tuple[str, ...]]:
        return [group for group in self.candidates if len(group) > 1]
