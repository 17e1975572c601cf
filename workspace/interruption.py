"""Stopping a computation from outside, without handing a monitor down through every call. It needs no Django."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_should_stop: ContextVar[Callable[[], bool]] = ContextVar("should_stop", default=lambda: False)


class Interrupted(Exception):
    """Nobody waits for the result any more."""


@contextmanager
def interruptible(should_stop: Callable[[], bool]) -> Iterator[None]:
    """Inside this block, each `checkpoint` asks `should_stop`."""
    token = _should_stop.set(should_stop)
    try:
        yield
    finally:
        _should_stop.reset(token)


def checkpoint() -> None:
    """Call this between the costly parts of a computation, where stopping leaves nothing half made."""
    if _should_stop.get()():
        raise Interrupted
