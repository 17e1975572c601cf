"""What the benchmarks share: public networks, timing and Markdown tables."""

import gc
import gzip
import statistics
import tempfile
import time
import timeit
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

from networks.engine.network import Network
from networks.formats import read_network


def public_path(name: str) -> Path:
    """A network of the bnlearn repository, as the pgmpy package ships it. Importing pgmpy would take seconds."""
    spec = find_spec("pgmpy")
    assert spec and spec.origin
    return Path(spec.origin).parent / "utils" / "example_models" / f"{name}.bif.gz"


def public_network(name: str) -> Network:
    path = public_path(name)
    return read_network(path.read_bytes(), path.name)[0]


@contextmanager
def unpacked(name: str) -> Iterator[Path]:
    """A public network as a plain BIF file, for other tools."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / f"{name}.bif"
        path.write_bytes(gzip.decompress(public_path(name).read_bytes()))
        yield path


def seconds(function: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - start


def median_seconds(function: Callable[[], object], repeats: int = 5) -> float:
    return statistics.median(seconds(function) for _ in range(repeats))


def least_cpu_seconds(function: Callable[[], object], repeats: int) -> float:
    """The processor's time for the quickest call, which other programs on the machine hardly change."""
    return min(timeit.repeat(function, gc.enable, time.thread_time, repeats, number=1))


def duration(time_taken: float) -> str:
    """Seconds, in the unit that suits them."""
    scale, unit = (1, "s") if time_taken >= 0.9995 else (1e3, "ms") if time_taken >= 0.9995e-3 else (1e6, "µs")
    return f"{time_taken * scale:.3g} {unit}"


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Each row is printed as soon as it is ready."""
    print("| " + " | ".join(header) + " |")
    print("|" + "---|" * len(header))
    for row in rows:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
    print()
