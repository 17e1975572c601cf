"""The mean total cost of questions, tests and repairs until a plant runs again, beside two simpler ways to work.

Each breakdown has one fault, and the right repair always mends it. All three ways meet the same breakdowns.
"""

import random
import statistics
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from acquisition.knowledge.schema import YES, Knowledge
from benchmarks.harness import print_table
from benchmarks.plants import breakdown, plant
from consultation.control.guide import Guide
from consultation.control.results import Advice
from networks.diagnostic_model import Model

Way = Callable[[Advice], str | None]  # the repair to make now, or None to answer the question


@dataclass(frozen=True)
class Breakdown:
    truth: Mapping[str, str]
    noticed: str
    cure: str


def breakdowns(knowledge: Knowledge, count: int, seed: int = 0) -> Iterator[Breakdown]:
    rng, cures = random.Random(seed), {action.fixes[0].cause: action.id for action in knowledge.actions}
    while count:
        truth, noticed = breakdown(knowledge, rng)
        if len(needed := [cure for fault, cure in cures.items() if truth[fault] == YES]) == 1:
            count -= 1
            yield Breakdown(truth, noticed, needed[0])


def never_ask(advice: Advice) -> str | None:
    return advice.actions[0].action


def ask_first(advice: Advice) -> str | None:
    return None if advice.question else advice.actions[0].action


def as_advised(advice: Advice) -> str | None:
    return advice.try_first.action if advice.try_first else ask_first(advice)


def total_cost(guide: Guide, case: Breakdown, way: Way) -> float:
    answers, tried, spent = {case.noticed: YES}, [], 0.0
    while case.cure not in tried:
        advice = guide.advise(answers, tried=tried)
        if repair := way(advice):
            tried.append(repair)
            spent += next(each.cost for each in advice.actions if each.action == repair)
        elif advice.question:
            answers[advice.question] = case.truth[advice.question]
            spent += guide.questions.costs[advice.question]
    return spent


def _rows() -> Iterator[list[object]]:
    for knowledge, count in ((plant(25), 400), (plant(50), 400), (plant(200), 300), (plant(500), 150)):
        guide, cases = Guide(Model.from_knowledge(knowledge)), list(breakdowns(knowledge, count))
        blind, careful, ours = (
            [total_cost(guide, case, way) for case in cases] for way in (never_ask, ask_first, as_advised)
        )
        saved = [theirs - mine for theirs, mine in zip(careful, ours, strict=True)]
        error = statistics.stdev(saved) / count**0.5
        means = (f"{statistics.fmean(costs):.1f}" for costs in (blind, careful, ours))
        yield [knowledge.name, count, *means, f"{statistics.fmean(saved):.1f} ± {error:.1f}"]


def main() -> None:
    ways = ["No questions, by chance over cost", "Ask to the ending, then repair", "As advised"]
    print_table(["Knowledge", "Breakdowns", *ways, "Saved on asking first (± standard error)"], _rows())


if __name__ == "__main__":
    main()
