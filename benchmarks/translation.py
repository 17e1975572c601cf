"""How the time to read, translate and review knowledge grows with its size."""

from collections.abc import Callable
from time import process_time

from acquisition.knowledge.analysis import Analysis
from acquisition.knowledge.file import read_knowledge, write_knowledge
from acquisition.knowledge.gaps import find_gaps
from acquisition.knowledge.schema import Knowledge, LinkData, ObservationData
from benchmarks.harness import duration, print_table
from benchmarks.plants import plant
from networks.diagnostic_model import Model

SIZES = (500, 1_500, 5_000)
REPEATS = 3


def without_numbers(knowledge: Knowledge) -> Knowledge:
    """Every chance has to be guessed."""
    blanks = {"causes": "base", "observations": "base", "links": "strength"}
    entries = {
        key: tuple(e.model_copy(update={field: None}) for e in getattr(knowledge, key)) for key, field in blanks.items()
    }
    return knowledge.model_copy(update=entries)


def with_cycles(knowledge: Knowledge) -> Knowledge:
    """One fault in ten has, as background, a new symptom of its own heading."""
    faults = [cause for cause in knowledge.causes if cause.mark == "+"][::10]
    readings = [ObservationData(id=f"{fault.id}_reading", name="Reading") for fault in faults]
    links = list(knowledge.links)
    for fault, reading in zip(faults, readings, strict=True):
        links += [
            LinkData(cause=str(fault.parent), item=reading.id),
            LinkData(cause=fault.id, item=reading.id, role="background"),
        ]
    return knowledge.model_copy(update={"observations": (*knowledge.observations, *readings), "links": tuple(links)})


def steps(knowledge: Knowledge) -> dict[str, Callable[[], object]]:
    data = write_knowledge(knowledge)
    guessed = without_numbers(knowledge)
    cyclic = with_cycles(knowledge)
    return {
        "Read and check the file": lambda: read_knowledge(data),
        "Translate": lambda: Model.from_knowledge(knowledge),
        "Translate, guessing every chance": lambda: Model.from_knowledge(guessed),
        "Translate, breaking a cycle for one fault in ten": lambda: Model.from_knowledge(cyclic),
        "Find gaps and look-alikes": lambda: find_gaps(Analysis(knowledge)),
    }


def least_processor_time(step: Callable[[], object]) -> float:
    times = []
    for _ in range(REPEATS):
        start = process_time()
        step()
        times.append(process_time() - start)
    return min(times)


def main() -> None:
    times: dict[str, list[float]] = {}
    for size in SIZES:
        for name, step in steps(plant(size)).items():
            times.setdefault(name, []).append(least_processor_time(step))
    growth = SIZES[-1] / SIZES[0]
    header = ["Step", *(f"{size:,} faults" for size in SIZES), f"Time per fault, {SIZES[-1]:,} against {SIZES[0]}"]
    print_table(
        header, ([name, *map(duration, row), f"{row[-1] / row[0] / growth:.2f}x"] for name, row in times.items())
    )


if __name__ == "__main__":
    main()
