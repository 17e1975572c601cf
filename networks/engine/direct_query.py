"""The shortest way from answers to beliefs, for the usual query on a small network."""

import numpy as np

from networks.engine.encoding import NO_LIKELIHOODS
from networks.engine.kernels.arrays import Request
from networks.engine.kernels.propagation import DONE, UP
from networks.engine.network import Answers, Floats
from networks.engine.planner import Planner
from networks.engine.plans import PROPAGATE, REUSED_NUMBERS, ReadyPlan


class DirectQuery:
    """One request on a planner's resident plan, with all but the answers worked out beforehand.

    On a small network the layers of a `Query` take as long as the kernel, so `run` calls no other Python function.
    """

    def __init__(self, planner: Planner, plan: ReadyPlan, request: Request) -> None:
        self._factors = plan.factors
        self._plan = plan.plan
        self._request = request
        self._code_of = planner.encoding.code_by_answer.__getitem__
        self._coupling = planner.coupling
        self._lanes = len(request.first_excluded) - 1
        self._beliefs_shape = (self._lanes, int(request.columns[-1]))
        self._work_shape = (UP + 2 * self._lanes, len(plan.plan.prior))
        self.usable = plan.status == DONE and self._work_shape[0] * self._work_shape[1] < REUSED_NUMBERS.start

    def run(self, answers: Answers) -> tuple[Floats, Floats] | None:
        """The `beliefs` and `chances` of `Lanes`. None if the answers need anything that only a `Query` does."""
        try:
            codes = list(map(self._code_of, answers.items()))
        except (KeyError, TypeError):  # a skipped question, or a mistake
            return None
        if self._coupling and not self._coupling.isdisjoint(codes):
            return None
        given = np.array(codes, np.int64)
        beliefs = np.empty(self._beliefs_shape)
        chances = np.empty(self._lanes)
        work = np.empty(self._work_shape)
        status, _ = PROPAGATE.call(
            self._factors, self._plan, self._request, given, NO_LIKELIHOODS, False, beliefs, chances, work
        )
        return (beliefs, chances[1:]) if status == DONE else None
