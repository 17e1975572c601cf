"""The time that a search may take."""

import time
from collections.abc import Callable

# Long searches call this now and then with the fraction of their time used; it returns True to cancel them.
Monitor = Callable[[float], bool]

REPORT_EVERY = 0.05  # seconds; a monitor may write to a database


class GaveUp(Exception):
    """The search ran out of time, memory or floating-point range, or was cancelled. It has shown nothing."""


class Budget:
    """Belongs to one search in one thread."""

    def __init__(self, seconds: float, monitor: Monitor | None = None) -> None:
        self._start = self._next_report = time.perf_counter()
        self._seconds, self._monitor = seconds, monitor
        self._cancelled = False

    def check(self) -> None:
        now = time.perf_counter()
        if self._cancelled or now - self._start >= self._seconds:
            raise GaveUp
        if self._monitor and now >= self._next_report:
            self._next_report = now + REPORT_EVERY
            self._cancelled = self._monitor((now - self._start) / self._seconds)
            self.check()

    def share(self, fraction: float) -> "Budget":
        """A part of the time that is left, which also ends when the whole is cancelled."""

        def check_whole(_: float) -> bool:
            self.check()
            return False

        return Budget(fraction * (self._start + self._seconds - time.perf_counter()), check_whole)
