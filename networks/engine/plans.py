"""The second half of planning, and running the result: a layout becomes a list of entries with its prior messages."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from networks.engine.encoding import NO_LIKELIHOODS, integers
from networks.engine.kernels import Undispatched
from networks.engine.kernels.arrays import ENTRY, NODE, NONE, Factors, Ints, Plan, Request, States
from networks.engine.kernels.conditioning import absorb, draw
from networks.engine.kernels.propagation import DELICATE, DONE, IMPOSSIBLE, UP, calibrate, propagate, weigh
from networks.engine.kernels.wiring import INNER, wire
from networks.engine.layout import Layout
from networks.engine.limits import LANE_BYTES, MAX_PLAN_BYTES, MAX_PLAN_ENTRIES
from networks.engine.network import Floats

ENTRY_BYTES = ENTRY.itemsize + 8
REUSED_NUMBERS = range(1 << 18, 1 << 23)  # fresh memory of such a size costs more in page faults than the query itself

PROPAGATE = Undispatched(propagate)
_spare: list[Floats] = []  # at most one block, which a thread takes out while it uses it


def _workspace(planes: int, rows: int) -> Floats:
    if planes * rows not in REUSED_NUMBERS:
        return np.empty((planes, rows))
    with suppress(IndexError):
        block = _spare.pop()
        if len(block) >= planes * rows:
            return block[: planes * rows].reshape(planes, rows)
    return np.empty(planes * rows).reshape(planes, rows)


@dataclass(frozen=True, eq=False)
class ReadyPlan:
    factors: Factors
    plan: Plan
    status: int  # of the prior messages
    log_scale: float  # what rescaling took out of them
    widest: float

    @property
    def work(self) -> int:
        """Its number of entries."""
        return len(self.plan.values)

    @property
    def nbytes(self) -> int:
        return _bytes_in_use(self.plan)

    @property
    def lane_bytes(self) -> int:
        return 16 * (len(self.plan.prior) + len(self.plan.nodes) + len(self.factors.owners))

    def run(self, request: Request, codes: Sequence[int], soft: Floats) -> tuple[Floats, Floats, float]:
        """`beliefs[lane, column]`, `chances[lane]`, and the log of the evidence's chance (may be minus infinity)."""
        lanes = len(request.first_excluded) - 1
        given = np.array(codes, np.int64)
        beliefs = np.empty((lanes, request.columns[-1]))
        chances = np.empty(lanes)
        batch = max(LANE_BYTES // self.lane_bytes, 1)
        if lanes <= max(batch, 2):
            return beliefs, chances, self._fill(request, given, soft, beliefs, chances)
        # Each batch writes its plain lane over the lane just before it, so the last batch goes first.
        for last in range(lanes, 1, -batch):
            first = max(last - batch, 1) - 1
            part = request._replace(first_excluded=request.first_excluded[first : last + 1])
            log_evidence = self._fill(part, given, soft, beliefs[first:last], chances[first:last])
        return beliefs, chances, log_evidence

    def _fill(self, request: Request, codes: Ints, soft: Floats, beliefs: Floats, chances: Floats) -> float:
        status = self.status
        work = _workspace(UP + 2 * len(chances), len(self.plan.prior))
        if status == DONE:
            status, log_evidence = PROPAGATE.call(
                self.factors, self.plan, request, codes, soft, False, beliefs, chances, work
            )
            log_evidence += self.log_scale
        if status == DELICATE:
            posterior, log_evidence = self._posterior(codes, soft)
            if log_evidence > -np.inf:
                PROPAGATE.call(self.factors, posterior, request, codes, NO_LIKELIHOODS, True, beliefs, chances, work)
        if work.base is not None:
            _spare[:] = [work.base]
        return -np.inf if status == IMPOSSIBLE else log_evidence

    def cases(
        self, targets: Ints, answered: Ints, codes: Sequence[int], soft: Floats, count: int, rng: np.random.Generator
    ) -> States | None:
        """Draws from the posterior, or None if the evidence is impossible."""
        posterior, log_evidence = self._posterior(codes, soft)
        if log_evidence == -np.inf:
            return None
        cases = np.empty((count, len(targets)), np.int16)
        draw(self.factors, posterior, answered, targets, rng, cases)
        return cases

    def _posterior(self, codes: Sequence[int] | Ints, soft: Floats) -> tuple[Plan, float]:
        """The same tree with conditional chances under the evidence as its values, and the evidence's log chance."""
        plan = self.plan
        logs = soft.copy() if len(soft) else np.zeros(len(self.factors.owners))
        conditionals = np.empty_like(plan.values)
        log_evidence = weigh(self.factors, plan.homes, integers(codes), logs) + absorb(plan, logs, conditionals)
        prior, scales = np.ones_like(plan.prior), np.ones_like(plan.scales)
        return plan._replace(values=conditionals, prior=prior, scales=scales), log_evidence


def building_bytes(layout: Layout) -> int:
    return int(ENTRY_BYTES * min(layout.work, MAX_PLAN_ENTRIES) + 4 * layout.cells)


def build_plan(factors: Factors, layout: Layout) -> ReadyPlan | None:
    """None if the entries above zero pass the limits."""
    plan = _wired(factors, layout)
    if plan is None or _bytes_in_use(plan) > MAX_PLAN_BYTES:
        return None
    plan.prior.fill(1)
    status = calibrate(plan, np.ones(len(factors.owners) + 1), np.empty((UP + 1, len(plan.prior))))
    return ReadyPlan(factors, plan, status, -float(np.log(plan.scales).sum()), layout.widest)


def _bytes_in_use(plan: Plan) -> int:
    """With the messages of a query of two lanes, so that the cache leaves room for those too."""
    return sum(array.nbytes for array in plan) + 6 * plan.prior.nbytes


def _wired(factors: Factors, layout: Layout) -> Plan | None:
    nodes = layout.products + 1
    room = int(min(layout.work, MAX_PLAN_ENTRIES))
    largest = int(layout.tree.sizes.max(initial=1))
    plan = Plan(
        nodes=np.zeros(nodes, NODE),
        segments=np.empty(nodes + len(factors.owners), np.uint32),
        entries=np.empty(room, ENTRY),
        values=np.empty(room),
        homes=np.zeros(len(factors.lowest), np.int64),
        prior=np.empty(0),
        scales=np.ones(nodes),
    )
    marks = np.zeros(len(factors.values) + int(layout.cells), np.uint32)
    inner = np.empty(3 * int(min(layout.widest, INNER * largest**2)), np.int64)
    outer = np.empty(3 * int(layout.widest // INNER + 1), np.int64)
    count, rows = wire(factors, layout.tree, marks, inner, outer, plan)
    if count == NONE:
        return None
    for array in (plan.entries, plan.values):
        array.resize(count, refcheck=False)  # hands the unused room back without a copy
    return plan._replace(prior=np.empty(rows))
