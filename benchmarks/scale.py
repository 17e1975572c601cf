"""Large knowledge bases: one step of a consultation beside pyAgrum, and how time and memory grow with the faults.

    python -m benchmarks.scale

A step is every cause's belief and a ranking of every question. Each is timed on new findings, so planning is included.
"""

import multiprocessing
import random
import resource
import statistics
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor

import numpy as np

from acquisition.knowledge.schema import YES, Knowledge
from ascertain import Guide, Model
from benchmarks.harness import duration, print_table, seconds
from benchmarks.plants import ROOT, VAGUE, breakdown, flat_table, plant
from networks.engine.factors import factors_of
from networks.engine.inference import warm_up

CASES = 5
NORMAL_ANSWERS = 10
Answers = dict[str, str]


class Subject:
    def __init__(self, knowledge: Knowledge) -> None:
        self.knowledge = knowledge
        self.model = Model.from_knowledge(knowledge)
        self.causes = [cause.id for cause in knowledge.causes]
        self.guide = Guide(self.model, hypothesis=(self.causes[-1], YES), utility="linear")
        self.step({ROOT: YES})

    def step(self, answers: Answers) -> bool:
        """Take one step of a consultation, and say whether its beliefs were exact."""
        self.guide.rank(answers)
        return self.model.engine.beliefs(answers, self.causes).exact

    def cases(self, breakdowns: int, normal_answers: int | None = NORMAL_ANSWERS) -> Iterator[Answers]:
        """Every sign of several simultaneous breakdowns, and some normal answers (all of them, if None)."""
        rng = random.Random(breakdowns)
        observations = [observation.id for observation in self.knowledge.observations]
        symptoms = {link.item for link in self.knowledge.links if link.role != "background"}
        for _ in range(CASES):
            truths = [breakdown(self.knowledge, rng)[0] for _ in range(breakdowns)]
            shown = [name for name in observations if name in symptoms and any(truth[name] == YES for truth in truths)]
            others = observations if normal_answers is None else rng.sample(observations, normal_answers)
            yield {name: truths[0][name] for name in others} | dict.fromkeys([ROOT, *shown], YES)


def pyagrum_seconds(subject: Subject, answers: Answers) -> float:
    """The time that pyAgrum takes for the beliefs alone, without its set-up.

    It cannot hold the network as it is. So unasked symptoms are dropped, each "no" is split among its causes, and
    every other gate is written as a chain.
    """
    import pyagrum

    factors, sizes, names = factors_of(subject.model.network, answers, subject.causes)
    field = pyagrum.MarkovRandomField()
    known = set()
    for variable in sorted({variable for scope, _ in factors for variable in scope}):
        field.add(str(variable), sizes[variable])
    for scope, values in (factor for factor in factors if factor.scope):
        members = [str(variable) for variable in reversed(scope)]  # pyAgrum's first variable varies fastest
        if frozenset(scope) not in known:
            field.addFactor(members).fillWith(1)
            known.add(frozenset(scope))
        tensor = pyagrum.Tensor()
        for member in members:
            tensor.add(field.variable(member))
        field.factor(members).fillWith(field.factor(members) * tensor.fillWith(values.ravel().tolist()))
    causes = [cause for cause in subject.causes if cause not in answers]
    numbers = [str(names.index(cause)) for cause in causes]
    start = time.perf_counter()
    engine = pyagrum.ShaferShenoyMRFInference(field)
    posteriors = [engine.posterior(number) for number in numbers]
    taken = time.perf_counter() - start
    ours = subject.model.engine.beliefs(answers, causes).flat
    np.testing.assert_allclose(np.concatenate([posterior.toarray() for posterior in posteriors]), ours, atol=1e-6)
    return taken


def beside_pyagrum() -> Iterator[list[object]]:
    for knowledge, breakdowns in ((plant(50), (1, 3)), (plant(500), (1,)), (flat_table(330, 100), (1, 2))):
        subject = Subject(knowledge)
        for count in breakdowns:
            cases = list(subject.cases(count))
            times = [(seconds(subject.step, answers), pyagrum_seconds(subject, answers)) for answers in cases]
            ratio = statistics.geometric_mean(theirs / ours for ours, theirs in times)
            findings = statistics.median(list(answers.values()).count(YES) for answers in cases)
            medians = [duration(statistics.median(column)) for column in zip(*times, strict=True)]
            yield [knowledge.name, findings, *medians, f"{ratio:.0f}x"]


def growth(faults: int) -> list[object]:
    """Run in a process of its own, so that the peak memory is this plant's."""
    warm_up()
    knowledge = plant(faults)
    start = time.perf_counter()
    subject = Subject(knowledge)
    times = [time.perf_counter() - start]
    for cases in (subject.cases(1), subject.cases(2, None)):
        times.append(statistics.median(seconds(subject.step, answers) for answers in cases))
    times.append(seconds(subject.step, dict.fromkeys([ROOT, *VAGUE[:5]], YES)))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1 << 20 if sys.platform == "darwin" else 1 << 10)
    return [faults, *map(duration, times), f"{peak:.0f} MB"]


def shared_findings() -> Iterator[list[object]]:
    subject = Subject(plant(500))
    for count in (2, 4, 6, 8, 10, 12):
        answers = dict.fromkeys([ROOT, *VAGUE[:count]], YES)
        start = time.perf_counter()
        exact = subject.step(answers)
        yield [count, duration(time.perf_counter() - start), "exact" if exact else "sampled"]


def main() -> None:
    warm_up()
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
        header = [
            "Faults",
            "Translate and load",
            "Step",
            "Step, all answered",
            "Step, 5 shared findings",
            "Peak memory",
        ]
        print_table(header, pool.map(growth, (500, 1000, 2000, 5000)))
    print_table(
        ["Knowledge", "Findings", "Beliefs and ranking", "pyAgrum, beliefs alone", "Speed-up"], beside_pyagrum()
    )
    print_table(["Plant-wide findings, 500 faults", "Step", "Result"], shared_findings())


if __name__ == "__main__":
    main()
