"""A plan's posterior as a chain of conditional distributions, and draws from it."""

import numpy as np

from networks.engine.kernels import integer, kernel, subroutine
from networks.engine.kernels.arrays import NONE, Factors, Ints, Plan, States
from networks.engine.network import Floats

NEGLIGIBLE = 1e-150  # a posterior chance below this counts as zero, which keeps later products in range


@kernel
def absorb(plan: Plan, logs: Floats, conditionals: Floats) -> float:
    """Fills `conditionals[entry]`, its posterior chance given its row. Returns the log of the evidence's chance.

        term = logs[code] + log(value) + message[left] + message[right]
        message[row] = log(sum of exp(term) over the row's entries)
        conditional = exp(term - message[row])

    It works in logarithms throughout, so no evidence can underflow. `logs[code]` are log-likelihoods.
    """
    messages = np.zeros(len(plan.prior), np.float64)
    totals = np.zeros(len(plan.prior), np.float64)
    for number in range(len(plan.nodes) - 1, 0, -1):
        node = plan.nodes[number]
        for row in range(node.first_row, node.last_row):
            messages[row] = -np.inf
        for state in range(node.states):
            weight = 0.0 if node.variable == NONE else logs[node.code + state]
            for place in range(plan.segments[node.segment + state], plan.segments[node.segment + state + 1]):
                entry = plan.entries[place]
                value = plan.values[place]
                term = weight + messages[entry.left] + messages[entry.right] + (0.0 if value == 1 else np.log(value))
                conditionals[place] = term
                messages[entry.row] = max(messages[entry.row], term)
        places = range(plan.segments[node.segment], plan.segments[node.segment + node.states])
        for place in places:
            row = plan.entries[place].row
            term = conditionals[place]
            conditionals[place] = 0.0 if term == -np.inf else np.exp(term - messages[row])
            totals[row] += conditionals[place]
        for place in places:
            chance = conditionals[place]
            conditionals[place] = 0.0 if chance < NEGLIGIBLE else chance / totals[plan.entries[place].row]
        for row in range(node.first_row, node.last_row):
            if totals[row] > 1:
                messages[row] += np.log(totals[row])
    return messages[1]


@subroutine
def _pick(values: Floats, first: int, step: int, size: int, luck: float) -> int:
    """The state that `luck`, from 0 to 1, falls on. Never one of chance zero, whatever the rounding."""
    picked = 0
    for state in range(size):
        if values[first + step * state] > 0 and luck >= 0:
            picked = state
            luck = luck - values[first + step * state]
    return picked


@kernel
def draw(factors: Factors, plan: Plan, answered: Ints, targets: Ints, rng: np.random.Generator, cases: States) -> None:
    """Fills `cases[case, target]` with states. The plan's values must be conditionals, from `absorb`.

    From the root down, each node draws an entry of its row, which gives its state and its children's rows.
    """
    heads = np.zeros(len(plan.prior), np.uint32)
    following = np.zeros(len(plan.values) + 1, np.uint32)
    for place in range(len(plan.values), 0, -1):  # each row's entries as a linked list, counted from one
        if plan.values[place - 1] > 0:
            following[place] = heads[plan.entries[place - 1].row]
            heads[plan.entries[place - 1].row] = place
    rows = np.zeros(len(plan.nodes), np.int64)
    states = np.zeros(len(plan.homes), np.int64)
    for case in range(len(cases)):
        rows[1] = 1
        for number in range(1, len(plan.nodes)):
            node = plan.nodes[number]
            link = heads[rows[number]]
            if following[link] != 0:
                luck = rng.random() - plan.values[link - 1]
                while luck >= 0 and following[link] != 0:
                    link = following[link]
                    luck -= plan.values[link - 1]
            rows[node.left] = plan.entries[link - 1].left
            rows[node.right] = plan.entries[link - 1].right
            if node.variable != NONE:
                state = 0
                while link > plan.segments[node.segment + state + 1]:
                    state += 1
                states[node.variable] = state
        for column in range(len(targets)):
            target = targets[column]
            if answered[target] != NONE or plan.homes[target] != 0:
                cases[case, column] = states[target] if answered[target] == NONE else answered[target]
                continue
            size = factors.starts[target + 1] - factors.starts[target]
            lowest = factors.lowest[target]
            step = 1 if lowest == 0 else -1
            closing = factors.first_factor[target]
            highest = _pick(factors.values, factors.offsets[closing] + lowest, step, size, rng.random())
            for factor in range(closing + 1, factors.first_factor[target + 1]):
                first = factors.offsets[factor] + size * states[factors.slots[factors.first_slot[factor]]]
                if factors.values[first] < 1:
                    highest = max(highest, _pick(factors.values, first, integer(1), size, rng.random()))
            cases[case, column] = lowest + step * highest
