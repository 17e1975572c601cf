"""Compiles message passing afresh without one of Numba's options, for `benchmarks.shortcuts`.

    python -m benchmarks.kernel_options [OPTION]

It prints the processor's seconds for compiling, and for one query on a plant. The option must be taken out before the
kernels are imported, so each needs a process of its own.
"""

import sys
import time
from typing import Any

import numba

MODULE = "networks.engine.kernels.propagation"


def leave_out(option: str) -> None:
    njit = numba.njit

    def changed(*arguments: Any, **options: Any) -> Any:
        if arguments:  # Numba's own modules use it too
            return njit(*arguments, **options)
        fewer = {name: value for name, value in options.items() if name not in (option, "cache")}
        return lambda function: njit(**fewer if function.__module__ == MODULE else options)(function)

    numba.njit = changed


def measure() -> tuple[float, float]:
    from benchmarks.harness import least_cpu_seconds
    from benchmarks.plants import plant
    from networks.diagnostic_model import Model
    from networks.engine.inference import warm_up

    start = time.process_time()
    warm_up()
    compiling = time.process_time() - start
    model = Model.from_knowledge(plant(500))
    return compiling, least_cpu_seconds(lambda: model.engine.beliefs({}), 30)


if __name__ == "__main__":
    leave_out(sys.argv[1] if len(sys.argv) > 1 else "")
    print(*measure())
