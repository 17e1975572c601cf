"""The mean total cost of questions, tests and repairs until a plant runs again, beside two simpler ways to work.

Each breakdown has one fault, and the right repair always mends it. All three ways meet the same breakdowns.
Nobody can be called in here: where the guide has no more advice, the work goes on with a guide that has no doubt,
and then with the remaining repairs by chance over cost.
"""

import random
import statistics
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from acquisition.knowledge.schema import YES, Knowledge
from benchmarks.harness import print_table
from benchmarks.plants import ROOT, breakdown, plant
from consultation.control.guide import Guide
from consultation.control.repairs import Repairs
from consultation.control.results import Advice, Recommendation
from networks.diagnostic_model import Model

DEAR = 10  # times the plant's own costs of questions and tests

Way = Callable[[Advice], Recommendation | None]  # the repair to make now, or None to answer the question


@dataclass(frozen=True)
class Breakdown:
    truth: Mapping[str, str]
    noticed: str
    cure: str


def breakdowns(knowledge: Knowledge, count: int, seed: int = 0) -> Iterator[Breakdown]:
    rng = random.Random(seed)
    cures = {action.fixes[0].cause: action.id for action in knowledge.actions}
    while count:
        truth, noticed = breakdown(knowledge, rng)
        needed = [cure for fault, cure in cures.items() if truth[fault] == YES]
        if len(needed) == 1:
            count -= 1
            yield Breakdown(truth, noticed, needed[0])


def guides_for(knowledge: Knowledge, factor: float = 1) -> list[Guide]:
    """The usual guide and one with no doubt, with each question's cost multiplied by the factor."""
    model = Model.from_knowledge(knowledge)
    costs = {name: factor * each.cost for name, each in model.network.variables.items() if each.observable}
    return [Guide(model, costs=costs), Guide(model, costs=costs, doubt=0)]


def never_ask(advice: Advice) -> Recommendation | None:
    return next(iter(advice.actions), None)


def ask_first(advice: Advice) -> Recommendation | None:
    return None if advice.question else never_ask(advice)


def as_advised(advice: Advice) -> Recommendation | None:
    return advice.try_first or ask_first(advice)


def total_cost(guides: Sequence[Guide], case: Breakdown, way: Way) -> float:
    answers = {case.noticed: YES}
    tried: list[str] = []
    spent = 0.0
    for guide in guides:
        while case.cure not in tried:
            advice = guide.advise(answers, tried=tried)
            repair = way(advice)
            if repair:
                tried.append(repair.action)
                spent += repair.cost
            elif advice.question and (way is not never_ask or guide is guides[-1]):
                answers[advice.question] = case.truth[advice.question]
                spent += guide.questions.costs[advice.question]
            else:
                break
    while case.cure not in tried:
        repair = Repairs(guides[-1].model).recommend({**answers, ROOT: YES}, tried)[0]
        tried.append(repair.action)
        spent += repair.cost
    return spent


def _rows() -> Iterator[list[object]]:
    for knowledge, count in ((plant(25), 400), (plant(50), 400), (plant(200), 300), (plant(500), 150)):
        cases = list(breakdowns(knowledge, count))
        for factor in (1, DEAR):
            guides = guides_for(knowledge, factor)
            blind, careful, ours = (
                [total_cost(guides, case, way) for case in cases] for way in (never_ask, ask_first, as_advised)
            )
            error = statistics.stdev(ours) / count**0.5
            means = (f"{statistics.fmean(costs):.1f}" for costs in (blind, careful))
            yield [knowledge.name, f"× {factor}", count, *means, f"{statistics.fmean(ours):.1f} ± {error:.1f}"]


def main() -> None:
    ways = ["Repairs by chance over cost", "Ask to the ending, then repair", "As advised (± standard error)"]
    print_table(["Knowledge", "Cost of questions", "Breakdowns", *ways], _rows())


if __name__ == "__main__":
    main()
