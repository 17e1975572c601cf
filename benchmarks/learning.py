"""How the numbers learnt from simulated consultations approach those that generated them."""

import math
import random
import statistics
from collections.abc import Iterator, Mapping
from functools import cache

import numpy as np

from acquisition.knowledge.schema import YES, Knowledge
from acquisition.knowledge.slots import Slot
from benchmarks.harness import print_table
from benchmarks.plants import ROOT, plant
from consultation.control.guide import Guide
from consultation.control.learning import Case, propose
from networks.diagnostic_model import Model


def misjudged(knowledge: Knowledge, seed: int = 0) -> Knowledge:
    """What experts might have said: each rate and strength is well off, but the rates add up to the same."""
    rng = random.Random(seed)
    rates = {cause.id: cause.base[0] for cause in knowledge.causes if cause.base}
    wrong = {id_: rate * rng.lognormvariate(0, 1) for id_, rate in rates.items()}
    scale = sum(rates.values()) / sum(wrong.values())
    causes = [c.model_copy(update={"base": (wrong[c.id] * scale,)}) if c.base else c for c in knowledge.causes]
    links = [
        link if link.role == "background" else link.model_copy(update={"strength": (rng.uniform(0.4, 0.98),)})
        for link in knowledge.links
    ]
    return knowledge.model_copy(update={"causes": tuple(causes), "links": tuple(links)})


def consultations(world: Model, believed: Model, count: int, seed: int = 0) -> Iterator[Case]:
    """Cases with the problem present. The user volunteers one symptom, and answers only what the guide asks."""
    rng = np.random.default_rng(seed)
    guide = Guide(believed)
    variables = world.network.variables

    @cache
    def question_after(answers: frozenset[tuple[str, str]]) -> str | None:
        return guide.advise(dict(sorted(answers)), 0).question

    samples = world.engine.sample({ROOT: YES}, count, rng)
    for truth in map(samples.case, range(count)):
        shown = [name for name, each in variables.items() if each.kind == "symptom" and truth[name] == YES]
        volunteered = [shown[rng.integers(len(shown))]] if shown else []
        answers = dict.fromkeys(volunteered, YES)
        question = question_after(frozenset(answers.items()))
        while question:
            answers[question] = truth[question]
            question = question_after(frozenset(answers.items()))
        faults = [name for name, each in variables.items() if each.kind == "diagnosis" and truth[name] == YES]
        yield Case(answers, faults, volunteered)


def errors(world: Model, believed: Model, cases: list[Case]) -> tuple[float, float, float]:
    """The typical factor by which a rate is off, and the mean absolute and the mean signed error of a strength."""
    learnt: Mapping[Slot, float] = {slot: number.value for slot, number in believed.numbers.items()} | {
        proposal.slot: sum(proposal.proposed) for proposal in propose(believed, cases)
    }
    kinds = {name: variable.kind for name, variable in world.network.variables.items()}
    true = {slot: number.value for slot, number in world.numbers.items()}
    rates = [slot for slot in true if slot.quantity == "base" and kinds[slot.subject] == "diagnosis"]
    gaps = [learnt[s] - true[s] for s in true if s.quantity == "strength" and kinds[s.target] in ("symptom", "test")]
    factor = math.exp(statistics.fmean(abs(math.log(learnt[slot] / true[slot])) for slot in rates))
    return factor, statistics.fmean(map(abs, gaps)), statistics.fmean(gaps)


def main() -> None:
    knowledge = plant(50)
    world = Model.from_knowledge(knowledge)
    believed = Model.from_knowledge(misjudged(knowledge))
    cases = list(consultations(world, believed, 5000))
    rows = ((count, *errors(world, believed, cases[:count])) for count in (0, 50, 200, 1000, 5000))
    print_table(
        ["Outcomes, on a plant of 50 faults", "Rates: off by a factor of", "Strengths: mean error", "Strengths: bias"],
        ([count, f"{factor:.2f}", f"{error:.3f}", f"{bias:+.3f}"] for count, factor, error, bias in rows),
    )


if __name__ == "__main__":
    main()
