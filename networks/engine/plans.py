"""The second half of planning, and running the result: a layout becomes a list of entries with its prior messages."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from networks.engine.encoding import NO_LIKELIHOODS, integers
from networks.engine.kernels.arrays import ENTRY, NODE, NONE, Factors, Plan, Request
from networks.engine.kernels.conditioning import absorb
from networks.engine.kernels.propagation import DELICATE, DONE, UP, calibrate, propagate, weigh
from networks.engine.kernels.wiring import INNER, wire
from networks.engine.layout import Layout
from networks.engine.limits import MAX_PLAN_ENTRIES
from networks.engine.network import Floats


@dataclass(frozen=True, eq=False)
class ReadyPlan:
    factors: Factors
    plan: Plan
    status: int  # of the prior messages
    log_scale: float  # what rescaling took out of them
    widest: float

    @property
    def entries(self) -> int:
        return len(self.plan.values)

    @property
    def nbytes(self) -> int:
        return sum(array.nbytes for array in self.plan)

    @property
    def lane_bytes(self) -> int:
        """The most working memory that one lane needs."""
        return 16 * (len(self.plan.prior) + len(self.plan.nodes) + len(self.factors.owners))

    def run(self, request: Request, codes: Sequence[int], soft: Floats, beliefs: Floats, chances: Floats) -> float:
        """Fills the beliefs and chances of each lane. Returns the log of the evidence's chance, which may be -inf."""
        status, given = self.status, np.array(codes, np.int64)
        if status == DONE:
            status, log_evidence = propagate(self.factors, self.plan, request, given, soft, False, beliefs, chances)
            if status == DONE:
                return log_evidence + self.log_scale
        if status != DELICATE:
            return -np.inf
        posterior, log_evidence = self.posterior(codes, soft)
        if log_evidence > -np.inf:
            propagate(self.factors, posterior, request, given, NO_LIKELIHOODS, True, beliefs, chances)
        return log_evidence

    def posterior(self, codes: Sequence[int], soft: Floats) -> tuple[Plan, float]:
        """The same tree with conditional chances under the evidence as its values, and the evidence's log chance."""
        plan, logs = self.plan, soft.copy() if len(soft) else np.zeros(len(self.factors.owners))
        conditionals = np.empty_like(plan.values)
        log_evidence = weigh(self.factors, plan.homes, integers(codes), logs) + absorb(plan, logs, conditionals)
        ones = {"prior": np.ones_like(plan.prior), "scales": np.ones_like(plan.scales)}
        return plan._replace(values=conditionals, **ones), log_evidence


def room_for(layout: Layout) -> int:
    return int(min(layout.work, MAX_PLAN_ENTRIES))


def build_plan(factors: Factors, layout: Layout) -> ReadyPlan | None:
    """None if more entries than the limit are above zero."""
    plan = _wired(factors, layout)
    if plan is None:
        return None
    status = calibrate(plan, np.ones(len(factors.owners) + 1), np.empty((UP + 1, len(plan.prior))))
    return ReadyPlan(factors, plan, status, -float(np.log(plan.scales).sum()), layout.widest)


def _wired(factors: Factors, layout: Layout) -> Plan | None:
    nodes, room, largest = layout.products + 1, room_for(layout), int(layout.tree.sizes.max(initial=1))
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
    return plan._replace(prior=np.ones(rows))
