"""Saying why evidence was refused."""

from collections.abc import Callable
from itertools import chain
from typing import TypeVar

import numpy as np

from networks.engine.large_plan_lock import using_plans
from networks.engine.planner import NO_VARIABLES, Given, Planner
from workspace.errors import ImpossibleEvidence, InputError, TooLarge

Item = TypeVar("Item")


@using_plans()
def refusal(planner: Planner, given: Given) -> InputError:
    """For evidence that no case fits: it names answers that conflict, none of which can be left out.

    Findings that need a plan of their own are tried alone before together, since together they may have none.
    """
    encoding = planner.encoding
    request = planner.encoding.request(NO_VARIABLES)

    def conflict(codes: list[int]) -> bool:
        plan = planner.plan(given._replace(codes=codes))
        return plan is not None and plan.run(request, codes, given.soft)[2] == -np.inf

    plain = [code for code in given.codes if code not in planner.coupling]
    singly = ([*plain, code] for code in given.codes if code in planner.coupling)
    found = next(filter(conflict, chain([plain], singly, [given.codes])), None)
    if found is None:
        return TooLarge("These answers are too entangled for exact inference, and sampling found no case that fits")
    codes = fewest(found, conflict)
    if codes:
        return ImpossibleEvidence(dict(encoding.answers[code] for code in codes))
    weighed = np.unique(encoding.factors.owners[given.soft == -np.inf])
    return InputError(f"The soft evidence on {', '.join(encoding.names[number] for number in weighed)} cannot be true")


def fewest(items: list[Item], enough: Callable[[list[Item]], bool]) -> list[Item]:
    """Some of the items that are enough, none of which can be left out. It drops halves, then ever shorter runs."""
    span = len(items)
    while span:
        for start in reversed(range(0, len(items), span)):
            fewer = items[:start] + items[start + span :]
            if enough(fewer):
                items = fewer
        span = 0 if span == 1 else (span + 1) // 2
    return items
