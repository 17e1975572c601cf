"""Diagnostic accuracy against how many numbers are given, in the queue's order and in random order.

Each plant starts with every number guessed. Its true numbers are then revealed, ten at a time as the page asks for
them. A diagnosis is right when, with the problem and all observations known, the likeliest cause is present. Costs and
harms cannot change that, so neither order spends a turn on them.
"""

import random
from collections.abc import Collection, Iterator
from typing import TypeVar

import numpy as np

from acquisition.knowledge.analysis import Analysis
from acquisition.knowledge.merging import given_numbers
from acquisition.knowledge.number_queue import NumberQueue
from acquisition.knowledge.schema import YES, CauseData, Knowledge, ObservationData
from acquisition.knowledge.slots import Slot, strength_slot
from benchmarks.harness import print_table
from benchmarks.plants import ROOT, breakdown, plant
from networks.diagnostic_model import Model

FAULTS = 50
PLANTS = 8
CASES = 1500
AT_A_TIME = 10
COUNTS = (0, 10, 20, 40, 80, 120, 160, 200, 240, 1000)  # the last is more than any plant has

E = TypeVar("E", CauseData, ObservationData)


class Trial:
    def __init__(self, seed: int) -> None:
        self.truth = plant(FAULTS, seed)
        self.rng = random.Random(seed)
        self.slots = [slot for slot in given_numbers(self.truth) if slot.quantity in ("base", "strength")]
        self.faults = Analysis(self.truth).hierarchy.leaves
        states = [breakdown(self.truth, self.rng)[0] for _ in range(CASES)]
        known = [ROOT, *(observation.id for observation in self.truth.observations)]
        self.cases = [({id_: state[id_] for id_ in known}, state) for state in states]

    def knowing(self, known: Collection[Slot]) -> Knowledge:
        def entry(true: E) -> E:
            return true if Slot("base", true.id) in known else true.model_copy(update={"base": None})

        truth = self.truth
        links = (
            link if strength_slot(link) in known else link.model_copy(update={"strength": None}) for link in truth.links
        )
        parts = {"causes": map(entry, truth.causes), "observations": map(entry, truth.observations), "links": links}
        return truth.model_copy(update={key: tuple(entries) for key, entries in parts.items()})

    def accuracy(self, known: Collection[Slot]) -> float:
        query = Model.from_knowledge(self.knowing(set(known))).engine.query(self.faults)
        named = (self.faults[query(answers).beliefs[0, 1::2].argmax()] for answers, _ in self.cases)
        return sum(state[fault] == YES for fault, (_, state) in zip(named, self.cases, strict=True)) / CASES

    def queue_order(self) -> list[Slot]:
        asked: list[Slot] = []
        left = set(self.slots)
        while left:
            order = NumberQueue(Analysis(self.knowing(set(asked))), {}).order
            asked += [slot for slot in order if slot in left][:AT_A_TIME]
            left.difference_update(asked)
        return asked

    def curves(self) -> list[list[float]]:
        orders = self.queue_order(), self.rng.sample(self.slots, len(self.slots))
        return [[self.accuracy(order[:count]) for count in COUNTS] for order in orders]


def rows(counts: list[int], queued: list[float], shuffled: list[float]) -> Iterator[list[object]]:
    for count, ours, theirs in zip(counts, queued, shuffled, strict=True):
        needed = next(
            fewer for fewer, reached in zip(counts, queued, strict=True) if reached >= min(theirs, max(queued))
        )
        yield [count, f"{ours:.1%}", f"{theirs:.1%}", needed]


def main() -> None:
    trials = [Trial(seed) for seed in range(PLANTS)]
    queued, shuffled = np.mean([trial.curves() for trial in trials], axis=0).tolist()
    counts = [*COUNTS[:-1], round(np.mean([len(trial.slots) for trial in trials]))]
    print(f"{PLANTS} plants of {FAULTS} faults, {CASES:,} breakdowns each. In the last row every number is given.\n")
    header = ["Numbers given", "Accuracy, queue order", "Accuracy, random order", "Numbers the queue needs to match it"]
    print_table(header, rows(counts, queued, shuffled))


if __name__ == "__main__":
    main()
