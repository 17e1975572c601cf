"""Which numbers to ask whom, and in what order."""

from collections.abc import Mapping, Sequence

from acquisition.knowledge.analysis import Analysis
from acquisition.knowledge.garbage_collection import collector_paused
from acquisition.knowledge.number_importance import stakes_of
from acquisition.knowledge.pooling import ANSWERS, FILE, LEARNT, Opinion, Pool, SlotShapes, counted, pool
from acquisition.knowledge.slots import Slot, ends_of

# How much of a number's stake is still open, when a guess leaves all of it.
ONE_VOICE = 0.1
DISPUTED = 0.5


def disputed_slots(analysis: Analysis, opinions: Mapping[str, Sequence[Opinion]]) -> set[Slot]:
    """The numbers whose answers lie far apart."""
    shapes = SlotShapes.in_knowledge(analysis.knowledge)
    shared = (Slot.parse(name) for name, given in opinions.items() if len(given) > 1)
    pools = {slot: pool(opinions[str(slot)], shapes.of(slot)) for slot in shared if slot in analysis.numbers}
    return {slot for slot, pooled in pools.items() if pooled and pooled.disputed}


class NumberQueue:
    @collector_paused()
    def __init__(self, analysis: Analysis, opinions: Mapping[str, Sequence[Opinion]]) -> None:
        self._analysis = analysis
        self._by_name = opinions
        self._opinions = {slot: opinions.get(str(slot), ()) for slot in analysis.numbers}
        self._shapes = SlotShapes.in_knowledge(analysis.knowledge)
        self._doubts = {slot: self._doubt(slot) for slot in analysis.numbers}
        weighed = {
            slot: (stake.diagnosis * self._doubts[slot], stake.advice * self._doubts[slot])
            for slot, stake in stakes_of(analysis).items()
        }
        self.order = sorted(weighed, key=weighed.__getitem__, reverse=True)

    def waiting_for(self, person: int) -> list[Slot]:
        return [slot for slot in self.order if self._doubts[slot] and not self._has_answered(slot, person)]

    def answered_by(self, person: int) -> list[Slot]:
        return [slot for slot in self.order if self._own(slot, person)]

    def disputed(self, person: int | None = None) -> list[Slot]:
        """All of them, or those that the person has given a number for."""
        disputed = disputed_slots(self._analysis, self._by_name)
        slots = [slot for slot in self.order if slot in disputed]
        return [slot for slot in slots if person is None or any(own.values for own in self._own(slot, person))]

    def about(self, id_: str, *, of_action: bool) -> list[Slot]:
        return [slot for slot in self.order if id_ in ends_of(slot, action=of_action).values()]

    def _own(self, slot: Slot, person: int) -> list[Opinion]:
        return [opinion for opinion in self._opinions[slot] if opinion.person == person and opinion.source in ANSWERS]

    def _has_answered(self, slot: Slot, person: int) -> bool:
        """An answer from before the observation gained a state has to be given again."""
        own = self._own(slot, person)
        if not own:
            return False
        return not own[-1].values or own[-1].values.keys() >= set(self._shapes.of(slot).states)

    def _pool(self, slot: Slot) -> Pool | None:
        return pool(self._opinions[slot], self._shapes.of(slot))

    def _doubt(self, slot: Slot) -> float:
        if self._analysis.numbers[slot].guessed:
            return 1
        if all(opinion.source == FILE for opinion in self._opinions[slot]):
            return ONE_VOICE
        pooled = self._pool(slot)
        if not pooled:
            return ONE_VOICE
        if pooled.settled or self._opinions[slot][-1].source == LEARNT:
            return 0
        return DISPUTED if pooled.disputed else ONE_VOICE / len(counted(self._opinions[slot]))
