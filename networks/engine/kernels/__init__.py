"""Pure Numba functions over flat arrays.

Numba's cache notices changes file by file, so a kernel calls only subroutines of its own file.
"""

import threading
from collections.abc import Callable
from typing import Any, Generic, TypeVar, cast

import numba
import numpy as np

from networks.engine.kernels.uncompiled import bytes_in, run_uncompiled
from networks.engine.limits import MAX_UNCOMPILED_BYTES

Function = TypeVar("Function", bound=Callable[..., Any])

# Infinities and the order of sums are left alone: logarithms of zero and reproducible results depend on them.
_OPTIONS = {"error_model": "numpy", "fastmath": {"nnan", "nsz", "contract"}}

# Wraps a constant argument, or Numba would compile the subroutine once more for that very number.
integer = cast(Callable[[int], int], np.int64)


class Kernel:
    """A function that is called from Python. Compiled, it is cached on disk and runs without the interpreter lock."""

    # While this thread is there to compile the kernels, calls from other threads on small arrays run uncompiled.
    preparer: threading.Thread | None = None
    # Held while another process fills Numba's cache, so that no thread of this one compiles the same again.
    compiling_elsewhere = threading.Lock()

    def __init__(self, function: Callable[..., Any]) -> None:
        self.compiled = numba.njit(cache=True, nogil=True, **_OPTIONS)(function)
        KERNELS.append(self)

    @property
    def ready(self) -> bool:
        return bool(self.compiled.signatures)

    def __call__(self, *arguments: Any) -> Any:
        if Kernel.preparer and Kernel.preparer is not threading.current_thread() and not self.ready:
            if bytes_in(arguments) <= MAX_UNCOMPILED_BYTES:
                return run_uncompiled(self.compiled.py_func, arguments)
            with Kernel.compiling_elsewhere:
                pass  # only waits
        return self.compiled(*arguments)


KERNELS: list[Kernel] = []


def kernel(function: Function) -> Function:
    return cast(Function, Kernel(function))


def subroutine(function: Function) -> Function:
    """Called only from kernels, and allocates nothing.

    So it needs no wrapper for Python and no reference counts. `benchmarks.shortcuts` shows what leaving each out saves.
    """
    return cast(Function, numba.njit(no_cpython_wrapper=True, _nrt=False, **_OPTIONS)(function))


class Undispatched(Generic[Function]):
    """`call` runs a kernel without Numba's check of the argument types, whose cost `benchmarks.shortcuts` shows.

    Every call must pass exactly the types of the first, with each array contiguous.
    """

    def __init__(self, function: Function) -> None:
        self.kernel = cast(Kernel, function)
        self.call = cast(Function, self._call_with_check)

    def _call_with_check(self, *arguments: Any) -> Any:
        """Once the kernel is compiled, its entry point takes the place of this method."""
        result = self.kernel(*arguments)
        if self.kernel.ready:
            self.call = self.kernel.compiled.compile(tuple(map(numba.typeof, arguments)))
        return result
