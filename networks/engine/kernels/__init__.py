"""Pure Numba functions over flat arrays.

Numba's cache notices changes file by file, so a kernel calls only kernels of its own file.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np

Function = TypeVar("Function", bound=Callable[..., Any])

# Infinities and the order of sums are left alone: logarithms of zero and reproducible results depend on them.
_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True, "fastmath": {"nnan", "nsz", "contract"}}

# Wraps a constant argument, or Numba would compile the subroutine once more for that very number.
integer = cast(Callable[[int], int], np.int64)


def kernel(function: Function) -> Function:
    """Called from Python: cached on disk, and run without the interpreter lock."""
    return cast(Function, numba.njit(cache=True, nogil=True, **_OPTIONS)(function))


def subroutine(function: Function) -> Function:
    """Called only from kernels. It allocates nothing, and so needs no reference counts."""
    return cast(Function, numba.njit(no_cpython_wrapper=True, _nrt=False, **_OPTIONS)(function))


def undispatched(compiled: Function) -> Function:
    """Skips Numba's check of the argument types, which takes as long as a whole query on a small network.

    Every call must pass exactly the types of the first, with each array contiguous.
    """
    entry_points: list[Callable[..., Any]] = []

    def call(*arguments: Any) -> Any:
        if not entry_points:
            entry_points.append(cast(Any, compiled).compile(tuple(map(numba.typeof, arguments))))
        return entry_points[0](*arguments)

    return cast(Function, call)
