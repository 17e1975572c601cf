"""How long each repair takes, and how often it works."""

from collections import defaultdict

from acquisition.knowledge.slots import Slot
from consultation.control.learning.cases import CaseArrays
from consultation.control.learning.proposals import Proposal, proposal_for

# What the present number is worth in repairs, if an expert gave it and if it is a guess.
WORTH = {"action_cost": {False: 3.0, True: 0.1}, "success": {False: 10.0, True: 3.0}}


def learn_repairs(arrays: CaseArrays) -> list[Proposal]:
    """A repair's success counts only where there was one fault, and the action is meant to fix it."""
    analysis = arrays.analysis
    seen: dict[Slot, list[float]] = defaultdict(list)
    for case, position in zip(arrays.cases, arrays.fault_set_of.tolist(), strict=True):
        faults = arrays.fault_sets[position].faults
        fixes = analysis.success_slots[faults[0]] if len(faults) == 1 else {}
        for action, worked, cost in case.repairs:
            if cost is not None and cost > 0 and action in analysis.actions:
                seen[Slot("action_cost", action)].append(cost)
            if worked is not None and action in fixes:
                seen[fixes[action]].append(worked)
    proposals = []
    for slot, values in seen.items():
        number = analysis.numbers[slot]
        if number.value or number.guessed:
            worth = WORTH[slot.quantity][number.guessed]
            mean = (worth * number.value + sum(values)) / (worth + len(values))
            proposals.append(proposal_for(analysis, slot, [mean], len(values)))
    return proposals
