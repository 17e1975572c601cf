"""Building very many small objects at once."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    """The objects all stay alive, yet Python's cycle collector would scan the heap again and again as it grows.

    That doubles the time per fault on large knowledge. Whoever paused it resumes it, so threads may overlap.
    """
    if not gc.isenabled():
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
