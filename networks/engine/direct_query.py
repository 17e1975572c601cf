"""The shortest way from answers to beliefs, for the usual query on a small network."""

import numpy as np

from networks.engine.encoding import NO_LIKELIHOODS
from networks.engine.kernels.arrays import Request
from networks.engine.kernels.propagation import DONE, UP
from networks.engine.network import Answers
from networks.engine.planner import Planner
from networks.engine.plans import PROPAGATE, REUSED_NUMBERS, ReadyPlan


class DirectQuery:
    """One request on a small resident plan, with all but the answers prepared. For one thread at a time.

    On a small network the layers of a `Query` and its new arrays take as long as the kernel. So `run` calls no other
    Python function, and overwrites `beliefs` and `chances`, which are as in `Lanes`.
    """

    def __init__(self, planner: Planner, plan: ReadyPlan, request: Request) -> None:
        lanes = len(request.first_excluded) - 1
        self._factors = plan.factors
        self._plan = plan.plan
        self._request = request
        self._code_by_answer = planner.encoding.code_by_answer
        self._coupling = planner.coupling
        self._codes = np.empty(len(planner.encoding.names), np.int64)
        self._code_cells = self._codes.data  # a memoryview takes single numbers faster than an array does
        self._work = np.empty((UP + 2 * lanes, len(plan.plan.prior)))
        self._lane_chances = np.empty(lanes)
        self.beliefs = np.empty((lanes, request.columns[-1]))
        self.chances = self._lane_chances[1:]

    @staticmethod
    def suits(plan: ReadyPlan, request: Request) -> bool:
        planes = UP + 2 * (len(request.first_excluded) - 1)
        return plan.status == DONE and planes * len(plan.plan.prior) < REUSED_NUMBERS.start

    def run(self, answers: Answers) -> bool:
        """False if the answers need anything that only a `Query` does."""
        count = 0
        for answer in answers.items():
            try:
                code = self._code_by_answer[answer]
            except (KeyError, TypeError):  # a skipped question, or a mistake
                return False
            if code in self._coupling:
                return False
            self._code_cells[count] = code
            count += 1
        status, _ = PROPAGATE.call(
            self._factors,
            self._plan,
            self._request,
            self._codes[:count],
            NO_LIKELIHOODS,
            False,
            self.beliefs,
            self._lane_chances,
            self._work,
        )
        return status == DONE
