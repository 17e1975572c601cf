"""Getting the kernels ready in the background, while small models are answered without them.

Compiling holds the interpreter lock for half a minute, so another process does it: this module, run as a program.
It fills Numba's cache on disk, and prints its progress.
"""

import os
import sys
import threading
from collections.abc import Callable
from subprocess import DEVNULL, PIPE, Popen
from typing import Any

from numba.core import event

from consultation.control.kernel_warm_up import warm_up
from networks.engine.kernels import KERNELS, Kernel

PROGRESS = "compiled:"


class KernelPreparer(threading.Thread):
    """From when one is made until its run ends, kernels that are not ready run uncompiled on small arrays.

    `report` gets the fraction done while kernels are compiled. It is not called if Numba's cache has them all.
    """

    def __init__(self, report: Callable[[float], None]) -> None:
        super().__init__(name="kernels", daemon=True)
        self._report = report
        self.progress: float | None = None  # None unless kernels are being compiled
        Kernel.preparer = self

    def run(self) -> None:
        try:
            if not _load_from_cache():
                self._compile_elsewhere()
                warm_up()  # if the other process failed, this compiles the rest or raises the same error
                self._report(1)
        finally:
            Kernel.preparer = None

    def _compile_elsewhere(self) -> None:
        command = [sys.executable, "-P", "-m", __name__]
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
        self._advance(0)
        with (
            Kernel.compiling_elsewhere,
            Popen(command, env=environment, stdout=PIPE, stderr=DEVNULL, text=True) as compiler,
        ):
            for line in compiler.stdout or ():
                if line.startswith(PROGRESS):  # Numba prints there too, when asked to
                    self._advance(float(line.removeprefix(PROGRESS)))

    def _advance(self, fraction: float) -> None:
        if fraction != self.progress:
            self.progress = fraction
            self._report(fraction)


def compiling_progress() -> float | None:
    """The fraction done, or None unless kernels are being compiled for this process."""
    preparer = Kernel.preparer
    return preparer.progress if isinstance(preparer, KernelPreparer) else None


class _NotCached(Exception):
    pass


class _BeforeCompiling(event.Listener):
    """Calls a function each time that this thread is about to compile something."""

    def __init__(self, call: Callable[[], None]) -> None:
        self._call = call
        self._thread = threading.current_thread()

    def on_start(self, details: Any) -> None:
        if threading.current_thread() is self._thread:
            self._call()

    def on_end(self, details: Any) -> None:
        pass


def _load_from_cache() -> bool:
    """False as soon as a kernel is missing from it."""

    def give_up() -> None:
        raise _NotCached

    try:
        with event.install_listener("numba:compile", _BeforeCompiling(give_up)):
            warm_up()
    except _NotCached:
        return False
    return True


def _print_progress() -> None:
    steps = len(KERNELS) + 1  # the last stands for the small kernels of proofs and ranking
    print(PROGRESS, sum(each.ready for each in KERNELS) / steps, flush=True)


if __name__ == "__main__":
    with event.install_listener("numba:compile", _BeforeCompiling(_print_progress)):
        warm_up()
