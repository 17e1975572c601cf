"""Sampled estimates, for when exact inference would pass the memory limit.

A population of cases is drawn from the prior. The evidence is eased in by steps, each followed by resampling and
Metropolis moves (annealed sequential Monte Carlo). The seed is fixed, so the same answers give the same estimate.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count, pairwise

import numpy as np

from networks.engine.encoding import Encoding, integers, running_total
from networks.engine.kernels.annealing import Arcs, Evidence, Walker, draw_forward, list_arcs, sweep
from networks.engine.kernels.arrays import NONE, TABLE, Ints, Request, States
from networks.engine.kernels.contraction import mark_ancestors
from networks.engine.kernels.propagation import weigh
from networks.engine.limits import ESTIMATE_CACHE_BYTES, MAX_ESTIMATE_CELLS
from networks.engine.network import Floats
from networks.engine.results import Lanes
from workspace.caches import ByteCache

EFFORT = 150_000  # walkers times relevant variables and arcs
FEWEST_WALKERS = 24
MOST_WALKERS = 1000
KEPT_SWEEPS = 24
SURVIVAL = 0.6  # the share of the population that each step leaves effective
LONGEST_STEP = 0.1
SHORTEST_STEP = 0.005
DOUBT = 1e-6  # spread over every state, since an estimate must not claim certainty
CHUNK = 1 << 21  # numbers held at once while cases are averaged


@dataclass(frozen=True)
class Population:
    cases: States  # only the answers and the settled variables are filled in
    settled: np.ndarray
    log_evidence: float

    @property
    def nbytes(self) -> int:
        return self.cases.nbytes


# One step of a consultation makes several queries under the same answers.
_POPULATIONS: ByteCache[Population] = ByteCache(ESTIMATE_CACHE_BYTES, lambda population: population.nbytes)
_serials = count()


class Estimator:
    """Its methods give None when no case is found that fits the evidence."""

    def __init__(self, encoding: Encoding) -> None:
        self._encoding = encoding
        self._factors = encoding.factors
        self._serial = next(_serials)

    def cases(
        self, targets: Ints, codes: Sequence[int], soft: Floats, number: int, rng: np.random.Generator
    ) -> States | None:
        population = self._population(codes, soft)
        chosen = np.empty((number, len(targets)), np.int16)
        if not len(population.cases):
            return None
        rest = np.flatnonzero(~population.settled)
        walker = self._walker(rng)
        step = CHUNK // len(population.settled)
        for first in range(0, number, step):
            cases = rng.choice(population.cases, min(step, number - first))
            self._draw(rest, walker, cases)
            chosen[first : first + step] = cases[:, targets]
        return chosen

    def lanes(self, request: Request, unions: Sequence[int], codes: Sequence[int], soft: Floats) -> Lanes | None:
        """As an exact query gives them. The lanes of the events numbered in `unions` are turned into their opposite."""
        population = self._population(codes, soft)
        factors = self._factors
        if not len(population.cases):
            return None
        owners = factors.owners[request.excluded]
        wanted = self._encoding.codes_of(request.targets)
        subjects = factors.owners[wanted]
        states = wanted - factors.starts[factors.owners[wanted]]
        columns = np.full(len(population.settled), NONE)
        columns[request.targets] = request.columns[:-1]
        # Averaging a variable's distribution given its parents is less noisy than counting its draws.
        # That is wrong under an event at or below the variable, so there the draws are counted.
        informed = np.zeros(len(columns), np.int64)
        informed[owners] = 1
        mark_ancestors(factors, informed)
        columns[informed == 1] = NONE
        rest = np.flatnonzero(~population.settled)
        walker = self._walker(np.random.default_rng(1))
        ends = list(pairwise(request.first_excluded))
        sums = np.zeros((len(ends), len(wanted)))
        totals = np.zeros(len(ends))
        for cases in np.array_split(population.cases.copy(), 1 + len(population.cases) * len(wanted) // CHUNK):
            chances = np.full((len(cases), len(wanted)), -1.0)
            draw_forward(factors, self._arcs, rest, walker, cases, columns, chances)
            chances = np.where(chances < 0, cases[:, subjects] == states, chances)
            excluded = cases[:, owners] == request.excluded - factors.starts[owners]
            holds = np.array([~excluded[:, first:last].any(axis=1) for first, last in ends])
            holds[1 + integers(unions)] ^= True
            sums = sums + holds @ chances
            totals = totals + holds.sum(axis=1)
        sums[totals == 0] = sums[0] / totals[0]
        beliefs = sums / np.maximum(totals, 1)[:, np.newaxis]
        shares = totals[1:] / totals[0]
        open_ = self._encoding.answered(codes)[subjects] == NONE
        beliefs += open_ * DOUBT * (1 / self._encoding.sizes[subjects] - beliefs)
        return Lanes(beliefs, shares + DOUBT * (0.5 - shares), population.log_evidence, exact=False)

    def _population(self, codes: Sequence[int], soft: Floats) -> Population:
        key = (self._serial, frozenset(codes), soft.tobytes())
        return _POPULATIONS.fetch(key, lambda: self._anneal(sorted(codes), soft))

    def _anneal(self, codes: Sequence[int], soft: Floats) -> Population:
        evidence, log_evidence = self._evidence(codes, soft)
        rng = np.random.default_rng(0)
        total = len(evidence.answered)
        effort = len(evidence.relevant) + len(evidence.outgoing)
        size = max(
            min(EFFORT // (effort + 1), MOST_WALKERS, MAX_ESTIMATE_CELLS // (KEPT_SWEEPS * total)), FEWEST_WALKERS
        )
        cases = np.tile(np.maximum(evidence.answered, 0).astype(np.int16), (size, 1))
        walker = self._walker(rng)
        self._draw(evidence.relevant[evidence.answered[evidence.relevant] == NONE], walker, cases)
        scores = np.empty((size, 2))
        heat = 0.0
        sweep(self._factors, self._arcs, evidence, walker, heat, 0, cases, scores)
        while heat < 1:
            step = min(_step(scores[:, 0]), 1 - heat)
            weights = np.exp(step * (scores[:, 0] - scores[:, 0].max()))
            log_evidence += step * scores[:, 0].max() + np.log(weights.mean())
            cases = cases[_resampled(weights, rng)]
            heat = min(heat + step + 1e-12, 1.0)
            sweep(self._factors, self._arcs, evidence, walker, heat, 1, cases, scores)
        kept = []
        for _ in range(KEPT_SWEEPS):
            sweep(self._factors, self._arcs, evidence, walker, heat, 1, cases, scores)
            kept.append(cases[scores[:, 1] == 0])
        possible = np.concatenate(kept) if log_evidence > -np.inf else cases[:0]
        settled = evidence.answered != NONE
        settled[evidence.relevant] = True
        return Population(possible, settled, float(log_evidence + np.log(max(len(possible), 1) / (size * KEPT_SWEEPS))))

    def _evidence(self, codes: Sequence[int], soft: Floats) -> tuple[Evidence, float]:
        """Childless gates at their lowest state become likelihoods of their parents, and a constant."""
        factors = self._factors
        arcs = self._arcs
        answered = self._encoding.answered(codes)
        logs = soft.copy() if len(soft) else np.zeros(len(factors.owners))
        weighed = np.logical_or.reduceat(logs != 0, factors.starts[:-1])
        split = self._encoding.childless & (factors.lowest != TABLE) & (answered == factors.lowest) & ~weighed
        constant = weigh(factors, (~split).astype(np.int64), integers(codes), logs)
        peaks = np.nan_to_num(np.maximum.reduceat(logs, factors.starts[:-1]), neginf=0)
        logs -= peaks[factors.owners]  # so that each variable's likeliest state stays above the impossible ones
        marks = (np.logical_or.reduceat(logs != 0, factors.starts[:-1]) | (answered != NONE) & ~split).astype(np.int64)
        mark_ancestors(factors, marks)
        outgoing = np.flatnonzero(marks[arcs.children])
        outgoing = outgoing[np.argsort(arcs.parents[outgoing], kind="stable")]
        first_outgoing = running_total(np.bincount(arcs.parents[outgoing], minlength=len(marks)))
        return Evidence(np.flatnonzero(marks), answered, logs, first_outgoing, outgoing), constant + peaks.sum()

    def _draw(self, variables: Ints, walker: Walker, cases: States) -> None:
        no_columns = np.full(cases.shape[1], NONE)
        draw_forward(self._factors, self._arcs, variables, walker, cases, no_columns, np.empty((0, 0)))

    def _walker(self, rng: np.random.Generator) -> Walker:
        states, old_states, queued, heap, touched = np.zeros((5, len(self._factors.lowest) + 2), np.int64)
        sums, old_sums = np.zeros((2, len(self._factors.owners)), np.int64)
        proposed = np.full(len(states), NONE)
        seed = rng.integers(2**63, size=1, dtype=np.uint64)
        return Walker(states, sums, old_states, old_sums, proposed, queued, heap, touched, np.empty(len(sums)), seed)

    @cached_property
    def _arcs(self) -> Arcs:
        factors = self._factors
        slots = np.diff(factors.first_slot[factors.first_factor])
        first = running_total(np.where(factors.lowest == TABLE, slots - 1, slots // 2 - 1))
        parents, children, offsets = np.empty((3, first[-1]), np.int64)
        terms = np.empty(len(factors.values) + first[-1], np.int64)
        arcs = Arcs(first, parents, children, offsets, terms, np.zeros(len(factors.owners), np.int64))
        list_arcs(factors, arcs)
        return arcs


def _step(scores: Floats) -> float:
    """The longest rise in heat that leaves enough of the population effective."""
    step = LONGEST_STEP
    while step > SHORTEST_STEP:
        weights = np.exp(step * (scores - scores.max()))
        if weights.sum() ** 2 >= SURVIVAL * len(scores) * (weights**2).sum():
            break
        step *= 0.8
    return step


def _resampled(weights: Floats, rng: np.random.Generator) -> Ints:
    """Indices drawn in proportion to the weights, at even spaces from one random start (systematic resampling)."""
    totals = weights.cumsum()
    return np.searchsorted(totals, (rng.random() + np.arange(len(weights))) * totals[-1] / len(weights) * (1 - 1e-12))
