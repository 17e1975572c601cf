"""Running a kernel's own source in Python. That is a few hundred times slower, but needs no compiler."""

from collections.abc import Callable
from types import FunctionType
from typing import Any

import numpy as np
from numpy.typing import NDArray


def run_uncompiled(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    """`function` is a kernel as it was written. It fills the same arrays and returns the same as when compiled."""
    # Compiled code says nothing of an overflow or a logarithm of zero, and kernels rely on both.
    with np.errstate(all="ignore"):
        return _with_uncompiled_subroutines(function)(*map(_readable, arguments))


def bytes_in(argument: Any) -> int:
    """Of all the arrays in an argument, or in a tuple of arguments."""
    if isinstance(argument, tuple):
        return sum(map(bytes_in, argument))
    return argument.nbytes if isinstance(argument, np.ndarray) else 0


def _with_uncompiled_subroutines(function: Any) -> Callable[..., Any]:
    """A copy of the function, in a copy of its module in which each compiled function is its Python source again."""
    names = dict(function.__globals__)
    for name, value in function.__globals__.items():
        if hasattr(value, "py_func"):
            names[name] = FunctionType(value.py_func.__code__, names)
    return FunctionType(function.__code__, names)


def _readable(argument: Any) -> Any:
    """Numba reads a record's fields as attributes. NumPy's records do so too, but not for `fill`, `size` and such."""
    if isinstance(argument, tuple):
        return argument._make(map(_readable, argument))  # type: ignore[attr-defined]  # kernels take only named tuples
    if isinstance(argument, np.ndarray) and argument.dtype.names:
        return _RecordArray(argument)
    return argument


def _field(column: NDArray[Any]) -> property:
    def read(record: "_RecordView") -> Any:
        return column.item(record.index)  # a Python number, so that sums widen as they do when compiled

    def write(record: "_RecordView", value: Any) -> None:
        column[record.index] = value

    return property(read, write)


class _RecordView:
    def __init__(self, index: int) -> None:
        self.index = index

    def __getitem__(self, name: str) -> Any:
        return getattr(self, name)

    def __setitem__(self, name: str, value: Any) -> None:
        setattr(self, name, value)


class _RecordArray:
    def __init__(self, array: NDArray[Any]) -> None:
        self._length = len(array)
        self._record = type("Record", (_RecordView,), {name: _field(array[name]) for name in array.dtype.names or ()})

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, index: int) -> _RecordView:
        return self._record(index)
