"""The time that a search may take."""

import math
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
        self._seconds = seconds
        self._monitor = monitor
        self._cancelled = False

    @property
    def left(self) -> float:
        return 0.0 if self._cancelled else self._start + self._seconds - time.perf_counter()

    @property
    def spent(self) -> bool:
        return self.left <= 0

    def check(self, ahead: float = 0.0) -> None:
        """Report progress, and give up unless more than `ahead` seconds are left."""
        now = time.perf_counter()
        if self._monitor and now >= self._next_report and not self.spent:
            self._next_report = now + REPORT_EVERY
            self._cancelled = self._monitor(min((now - self._start) / self._seconds, 1.0))
        if self.left <= ahead:
            raise GaveUp

    def share(self, fraction: float, at_most: float = math.inf) -> "Budget":
        """A part of the time that is left, which also ends when the whole is cancelled."""

        def check_whole(_: float) -> bool:
            self.check()
            return False

        return Budget(min(fraction * self.left, at_most), check_whole)
