"""Differential guides with default settings: questions, accuracy and time, from one symptom to an ending."""

import random
import statistics
import time
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from acquisition.knowledge.schema import NO, YES, CauseData, Knowledge, LinkData, ObservationData
from benchmarks.harness import duration, print_table
from benchmarks.plants import ROOT, breakdown, flat_table, plant
from consultation.control.guide import Guide
from consultation.control.results import Advice
from networks.diagnostic_model import Model


class Consulted(NamedTuple):
    advice: Advice
    answers: dict[str, str]
    times: list[float]  # of each step


def consult(guide: Guide, noticed: str, truth: Mapping[str, str]) -> Consulted:
    answers = {noticed: YES}
    times = []
    while True:
        start = time.perf_counter()
        advice = guide.advise(answers)
        times.append(time.perf_counter() - start)
        if advice.question is None:
            return Consulted(advice, answers, times)
        answers[advice.question] = truth[advice.question]


def fmea(causes: int, seed: int = 0) -> Knowledge:
    """No numbers at all. Each failure mode has a few causes and one or two effects, of which some are very common."""
    rng = random.Random(seed)
    effects = [f"effect{number}" for number in range(causes // 4)]
    commonness = [1 / (rank + 1) for rank in range(len(effects))]
    entries = [CauseData(id=ROOT, name="The machine has failed", base=(0.001,))]
    links = []
    leaves = 0
    while leaves < causes:
        part = f"part{len(entries)}"
        entries.append(CauseData(id=part, name=part, parent=ROOT))
        for _ in range(rng.randint(2, 4)):
            shown = sorted(set(rng.choices(effects, commonness, k=rng.choice((1, 1, 2, 2, 3)))))
            for _ in range(min(rng.choice((1, 1, 2, 3)), causes - leaves)):
                cause = f"cause{leaves}"
                entries.append(CauseData(id=cause, name=cause, parent=part))
                links += [LinkData(cause=cause, item=effect) for effect in shown]
                leaves += 1
    observations = tuple(ObservationData(id=id_, name=id_) for id_ in dict.fromkeys(link.item for link in links))
    return Knowledge(
        name=f"FMEA of {causes} causes", causes=tuple(entries), observations=observations, links=tuple(links)
    )


def _figures(runs: list[Consulted]) -> list[object]:
    asked = sorted(len(run.answers) - 1 for run in runs)
    steps = sorted(step for run in runs for step in run.times)
    slow = steps[int(0.95 * len(steps))]
    return [
        f"{statistics.median(asked):g}",
        asked[int(0.9 * len(asked)) - 1],
        *map(duration, (statistics.median(steps), slow)),
    ]


def _noisy_rows() -> Iterator[list[object]]:
    for knowledge, cases in ((plant(50), 200), (plant(500), 200), (flat_table(300, 80), 60), (plant(5000), 30)):
        model = Model.from_knowledge(knowledge)
        rng = random.Random(0)
        guide = Guide(model)
        faults = [cause.id for cause in knowledge.causes if cause.mark == "+"]
        guide.advise({})
        runs = []
        right = 0
        right_with_all = 0
        for _ in range(cases):
            truth, noticed = breakdown(knowledge, rng)
            runs.append(consult(guide, noticed, truth))
            right += truth.get(runs[-1].advice.diagnoses[0][0]) == YES
            beliefs = model.engine.beliefs({ROOT: YES} | {name: truth[name] for name in guide.questions.names}, faults)
            right_with_all += truth[max(faults, key=lambda fault: beliefs[fault][1])] == YES
        yield [
            knowledge.name,
            len(guide.questions.names),
            *_figures(runs),
            f"{right}/{cases}",
            f"{right_with_all}/{cases}",
        ]


def textbook_cases(knowledge: Knowledge) -> Iterator[tuple[str, dict[str, str]]]:
    """Each cause of an FMEA, showing its listed effects and no others."""
    normal = dict.fromkeys((observation.id for observation in knowledge.observations), NO)
    for cause in dict.fromkeys(link.cause for link in knowledge.links):
        yield cause, normal | {link.item: YES for link in knowledge.links if link.cause == cause}


def _fmea_rows() -> Iterator[list[object]]:
    for knowledge in (fmea(60), fmea(330), fmea(1000)):
        model = Model.from_knowledge(knowledge)
        guide = Guide(model)
        cases = list(textbook_cases(knowledge))
        cases = random.Random(0).sample(cases, min(len(cases), 100))
        runs = [consult(guide, min(name for name in truth if truth[name] == YES), truth) for _, truth in cases]
        listed = sum(cause in run.advice.shortlist for (cause, _), run in zip(cases, runs, strict=True))
        length = statistics.median(len(run.advice.shortlist) for run in runs)
        yield [
            knowledge.name,
            sum(map(len, model.look_alikes)),
            *_figures(runs),
            f"{listed}/{len(runs)}",
            f"{length:g}",
        ]


def main() -> None:
    shared = ["Median asked", "90th percentile", "Step, median", "Step, 95th percentile"]
    print_table(["Knowledge", "Questions", *shared, "Leader right", "Right with every answer"], _noisy_rows())
    print_table(["Knowledge", "Look-alikes", *shared, "On the short list", "Its median length"], _fmea_rows())


if __name__ == "__main__":
    main()
