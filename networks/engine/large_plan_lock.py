"""One thread of a process at a time may hold a large plan, so that memory does not grow with the number of threads."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

_turn = threading.Lock()


class _Thread(threading.local):
    depth = 0
    has_turn = False


_thread = _Thread()


@contextmanager
def using_plans() -> Iterator[None]:
    """Surrounds each use of a planner. A turn that is taken inside lasts until the outermost of these ends."""
    _thread.depth += 1
    try:
        yield
    finally:
        _thread.depth -= 1
        if _thread.has_turn and not _thread.depth:
            _thread.has_turn = False
            _turn.release()


def needs_turn() -> bool:
    return _thread.depth > 0 and not _thread.has_turn


def take_turn() -> None:
    if needs_turn():
        _turn.acquire()
        _thread.has_turn = True
