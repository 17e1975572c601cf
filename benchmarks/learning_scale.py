"""How the time and memory of learning grow from 10,000 records to 100,000. Each size runs in a process of its own."""

import csv
import resource
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np

import ascertain
from benchmarks.harness import duration, print_table, seconds

CAUSES = 40
WAYS = 2
SYMPTOMS = 30
READINGS = 5
VOCABULARY = 3000


def write_records(path: Path, count: int) -> None:
    """Made-up cases. Each cause shows in two ways, and has a few words of its own among many common ones."""
    rng = np.random.default_rng(0)
    chances = rng.beta(0.2, 1.5, (CAUSES * WAYS, SYMPTOMS))
    means = rng.normal(50, 10, (CAUSES * WAYS, READINGS))
    words = ["".join(rng.choice(list("abcdefghiklmnoprstu"), rng.integers(3, 9))) for _ in range(VOCABULARY)]
    own_words = rng.integers(VOCABULARY, size=(CAUSES, 10))
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["fault", "complaint", *(f"item{number}" for number in range(SYMPTOMS + READINGS))])
        for way in rng.choice(CAUSES * WAYS, count, p=rng.dirichlet(np.full(CAUSES * WAYS, 2))):
            cause = way // WAYS
            said = [rng.choice(own_words[cause]), *rng.zipf(1.3, 7) % VOCABULARY]
            shown = np.where(rng.random(SYMPTOMS) < chances[way], "yes", "no")
            readings = rng.normal(means[way], 8).round(1)
            writer.writerow([f"c{cause}", " ".join(words[word] for word in said), *shown, *readings])


def measure(warm_up: Path, path: Path) -> tuple[float, float]:
    """Seconds once everything is imported, and the process's peak memory in MB."""
    ascertain.learn(warm_up, "fault", "complaint")
    taken = seconds(ascertain.learn, path, "fault", "complaint")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return taken, peak / 2 ** (20 if sys.platform == "darwin" else 10)


def main(sizes: list[int]) -> None:
    figures = []
    with tempfile.TemporaryDirectory() as folder:
        warm_up = Path(folder) / "few.csv"
        path = Path(folder) / "records.csv"
        write_records(warm_up, 100)
        for size in sizes:
            write_records(path, size)
            with ProcessPoolExecutor(1, get_context("spawn")) as pool:
                figures.append((size, *pool.submit(measure, warm_up, path).result()))
    first = figures[0][1]
    print_table(
        [f"Records, of {CAUSES} causes and {SYMPTOMS + READINGS + 2} columns", "Time", "Ratio", "Peak memory (MB)"],
        ([f"{size:,}", duration(taken), f"{taken / first:.1f}", f"{peak:.0f}"] for size, taken, peak in figures),
    )


if __name__ == "__main__":
    main([int(size) for size in sys.argv[1:]] or [10_000, 100_000])
