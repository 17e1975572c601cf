"""Which plan serves a pattern of evidence. Plans are shared between all the consultations of a process."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import NamedTuple

import numpy as np

from networks.engine.cache import ByteCache
from networks.engine.encoding import Encoding, integers
from networks.engine.kernels.arrays import FREE, LEFT_OUT, TABLE, Ints
from networks.engine.kernels.contraction import mark_ancestors
from networks.engine.layout import Layout, lay_out
from networks.engine.limits import PLAN_CACHE_BYTES
from networks.engine.plans import ReadyPlan, build_plan, room_for

# These only trade speed for speed: every plan gives the same numbers.
WHOLE_WORK = 10_000  # a network this small gets one plan with all its gates in it
RESIDENT_BYTES = 16 << 20  # a shared plan this small stays with its engine, outside the cache
GOOD_ENOUGH = 1_000  # entries per variable, below which looking for a narrower plan costs more than it saves
BUILD_COST = 3  # of an entry that has yet to be built, in entries that are ready
SHARED_PATIENCE, PATTERN_PATIENCE = 5, 300  # a plan that serves every consultation deserves a longer search
LARGE_BUILD = 2_000_000  # entries; such plans are built one at a time
ENTRY_BYTES = 24

NOTHING: frozenset[int] = frozenset()


class Pattern(NamedTuple):
    """All that a plan depends on, besides the network."""

    fixed: frozenset[int] = NOTHING  # codes that are built into the plan
    forced: frozenset[int] = NOTHING  # childless gates that are in the plan though unanswered
    kept: bytes = b""  # if given, a bit for each variable: the others are left out


@dataclass(frozen=True)
class Unfit:
    """A pattern whose plan would pass the limits."""

    work: float
    widest: float
    nbytes: int = 0


Candidate = ReadyPlan | Layout | Unfit

PLANS: ByteCache[Candidate] = ByteCache(PLAN_CACHE_BYTES)
_large_build = threading.Lock()
_serials = count()


def _price(candidate: Candidate) -> float:
    if isinstance(candidate, ReadyPlan):
        return candidate.entries
    return BUILD_COST * candidate.work if isinstance(candidate, Layout) else np.inf


class Planner:
    """A childless gate enters a plan only when it must: answered above its lowest state, or asked about as an event."""

    def __init__(self, encoding: Encoding) -> None:
        self.encoding, self._serial = encoding, next(_serials)
        self._resident: ReadyPlan | None = None
        factors = encoding.factors
        self._optional = encoding.childless & (factors.lowest != TABLE) & (encoding.sizes > 1)
        self._unfixed = np.where(encoding.sizes > 1, FREE, 0)
        if self._optional.any() and (whole := lay_out(encoding, self._unfixed, np.inf)) and whole.work <= WHOLE_WORK:
            self._optional[:] = False
        self.optional = frozenset(np.flatnonzero(self._optional).tolist())
        raised = np.arange(len(factors.owners)) != (factors.starts[:-1] + factors.lowest)[factors.owners]
        self._coupling = frozenset(np.flatnonzero(raised & self._optional[factors.owners]).tolist())

    def plan(self, codes: Sequence[int], forced: frozenset[int], needed: Ints) -> ReadyPlan | None:
        """A plan that takes these answers and has the needed variables, or None if none is within the limits."""
        if self._resident and not forced and self._coupling.isdisjoint(codes):
            return self._resident
        while True:
            pattern, candidate = self.choose(codes, forced, needed)
            if isinstance(candidate, Unfit):
                return None
            if isinstance(ready := self._build(pattern, candidate), ReadyPlan):
                return ready

    def choose(self, codes: Sequence[int], forced: frozenset[int], needed: Ints) -> tuple[Pattern, Candidate]:
        """The most widely useful pattern, unless a narrower one is at least twice as cheap."""
        patterns = self._patterns(codes, forced, needed)
        pattern = next(patterns)
        best = self._candidate(pattern)
        while _price(best) > GOOD_ENOUGH * len(self._unfixed) and (narrower := next(patterns, None)):
            candidate = self._candidate(narrower)
            if 2 * _price(candidate) < _price(best) or isinstance(best, Unfit):
                pattern, best = narrower, candidate
        return pattern, best

    def _patterns(self, codes: Sequence[int], forced: frozenset[int], needed: Ints) -> Iterator[Pattern]:
        coupled = self._coupling.intersection(codes)
        yield Pattern(coupled, forced)
        if slicing := self._slicing.intersection(codes):
            yield Pattern(coupled | slicing, forced)
        kept = np.zeros(len(self._unfixed), np.int64)
        kept[needed] = kept[self.encoding.factors.owners[integers(codes)]] = 1
        mark_ancestors(self.encoding.factors, kept)
        if not (kept | self._optional).all():
            yield Pattern(coupled | slicing, forced, np.packbits(kept).tobytes())

    @cached_property
    def _slicing(self) -> frozenset[int]:
        """Building in the answer of a childless variable would cut no loop."""
        return frozenset(np.flatnonzero(~self.encoding.childless[self.encoding.factors.owners]).tolist())

    def _candidate(self, pattern: Pattern) -> Candidate:
        if (known := PLANS.get((self._serial, pattern))) is not None:
            return known
        shared = pattern == Pattern()
        layout = lay_out(self.encoding, self._fixed_states(pattern), SHARED_PATIENCE if shared else PATTERN_PATIENCE)
        if layout and layout.fits and shared:
            return self._build(pattern, layout)
        candidate = (
            Unfit(np.inf, np.inf) if not layout else layout if layout.fits else Unfit(layout.work, layout.widest)
        )
        PLANS.put((self._serial, pattern), candidate)
        return candidate

    def _fixed_states(self, pattern: Pattern) -> Ints:
        fixed = np.where(self._optional, LEFT_OUT, self._unfixed)
        if pattern.kept:
            fixed[np.unpackbits(np.frombuffer(pattern.kept, np.uint8), count=len(fixed)) == 0] = LEFT_OUT
        fixed[integers(pattern.forced)] = FREE
        codes, factors = integers(pattern.fixed), self.encoding.factors
        fixed[factors.owners[codes]] = codes - factors.starts[factors.owners[codes]]
        return fixed

    def _build(self, pattern: Pattern, layout: ReadyPlan | Layout) -> ReadyPlan | Unfit:
        if isinstance(layout, ReadyPlan):
            return layout
        with _large_build if layout.work > LARGE_BUILD else nullcontext():
            if isinstance(meanwhile := PLANS.get((self._serial, pattern)), ReadyPlan | Unfit):
                return meanwhile
            PLANS.make_room(ENTRY_BYTES * room_for(layout))
            built = build_plan(self.encoding.factors, layout) or Unfit(layout.work, layout.widest)
            PLANS.put((self._serial, pattern), built)
        if pattern == Pattern() and isinstance(built, ReadyPlan) and built.nbytes <= RESIDENT_BYTES:
            self._resident = built
        return built
