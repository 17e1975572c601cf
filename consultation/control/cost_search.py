"""The expected cost of being rid of the problem, after each step that could come next. The search is bounded by work.

A node of the search is the explanations' weights after some steps. Weights are never normalised, so a node's cost
includes the chance of reaching it. A set of steps, remedies or set-ups is the bits of an integer.
"""

import math
from typing import NamedTuple

import numpy as np

from networks.engine.kernels import kernel, subroutine
from networks.engine.network import Floats, Indices

MOST_BITS = 62
ROUNDING = 1e-9
COMPARED_LEVELS = 4  # a node compares only so many steps that this many levels of the search can do the same
USED, TRIED, PAID = range(3)  # what a node has behind it: steps, remedies and set-ups


class StepTable(NamedTuple):
    """Questions and repairs. Step j has the outcomes `starts[j]:starts[j + 1]`; a repair's first ends the problem."""

    starts: Indices
    # Axes: explanation, column. Each outcome's chance; then, for each step, the entropy of those chances.
    columns: Floats
    costs: Floats
    needs: Indices  # its set-ups
    uses: Indices  # the steps that it makes pointless, itself included
    remedies: Indices  # the remedy that it is, or -1 for a question


class RemedyTable(NamedTuple):
    """Remedy r removes the fault `faults[i]` with the chance `successes[i]`, for i in `starts[r]:starts[r + 1]`."""

    starts: Indices
    faults: Indices
    successes: Floats
    costs: Floats
    needs: Indices
    setup_costs: Floats
    escalation_cost: float


class _Tree(NamedTuple):
    """Nodes in breadth-first order. Node n has the branches `first_branches[n]:first_branches[n + 1]`."""

    weights: Floats  # axes: node, explanation
    budgets: Floats  # how many nodes each may grow into, itself included
    done: Indices  # axes: node; USED, TRIED or PAID
    above: Indices  # the branch that leads to each node
    first_branches: Indices
    branch_steps: Indices
    branch_costs: Floats


@kernel
def expected_costs(
    weights: Floats, faults: Indices, steps: StepTable, remedies: RemedyTable, most_nodes: int
) -> tuple[Floats, float]:
    """The expected cost of beginning with each step (infinite if it was not searched), and that of asking no more.

    Explanation i has the weight `weights[i]`, and is mended by removing the fault `faults[i]`.
    cost(node) = min(cost of the remedies alone, min over its branches of (the step's cost + sum of cost(child))).
    Step 0 is always searched.
    """
    nodes = np.zeros((most_nodes, len(weights)))
    done = np.zeros((most_nodes, 3), np.int64)
    links = np.zeros((3, most_nodes + 1), np.int64)
    tree = _Tree(nodes, np.zeros(most_nodes), done, links[0], links[1], links[2], np.zeros(most_nodes))
    costs = np.zeros(most_nodes)
    merits = np.zeros(len(steps.costs))
    odds = np.zeros(steps.columns.shape[1])
    masses = np.zeros(len(weights))
    for row in range(len(weights)):
        nodes[0, row] = weights[row]
    tree.budgets[0] = most_nodes
    node = 0
    count = 1
    while node < count:
        costs[node] = _cost_of_remedies(nodes[node], faults, remedies, done[node, TRIED], done[node, PAID], masses)
        tree.first_branches[node + 1] = tree.first_branches[node]
        if tree.budgets[node] >= 2:
            _rate_steps(nodes[node], steps, remedies, done[node], merits, odds)
            count = _branch(tree, node, count, steps, remedies, merits, odds)
        node += 1
    for node in range(count - 1, 0, -1):
        for branch in range(tree.first_branches[node], tree.first_branches[node + 1]):
            costs[node] = min(costs[node], tree.branch_costs[branch])
        tree.branch_costs[tree.above[node]] += costs[node]
    firsts = np.full(len(steps.costs), np.inf)
    for branch in range(tree.first_branches[1]):
        firsts[tree.branch_steps[branch]] = tree.branch_costs[branch]
    return firsts, costs[0]


@subroutine
def _rate_steps(
    weights: Floats, steps: StepTable, remedies: RemedyTable, done: Indices, merits: Floats, odds: Floats
) -> None:
    """Fills in `odds`, the mean of each column, and each step's merit: its information over its wasted cost.

    A question's cost is all waste. A repair's is waste only if it fails, and ending the problem counts as one bit.
    """
    mass = _total(weights)
    for column in range(len(odds)):
        odds[column] = 0
    for row in range(len(weights)):
        share = weights[row] / mass
        for column in range(len(odds)):
            odds[column] += share * steps.columns[row, column]
    for step in range(len(merits)):
        merits[step] = 0
        if done[USED] >> step & 1:
            continue
        information = -odds[steps.starts[-1] + step]
        for outcome in range(steps.starts[step], steps.starts[step + 1]):
            if odds[outcome] > 0:
                information -= odds[outcome] * math.log(odds[outcome])
        waste = _price(steps.costs[step], steps.needs[step], done[PAID], remedies)
        if steps.remedies[step] >= 0:
            waste *= odds[steps.starts[step] + 1]
            information += math.log(2) * odds[steps.starts[step]]
        if information > ROUNDING:
            merits[step] = information / (waste + ROUNDING)


@subroutine
def _branch(
    tree: _Tree, node: int, count: int, steps: StepTable, remedies: RemedyTable, merits: Floats, odds: Floats
) -> int:
    """Adds a branch for each of the node's best steps, and a node for each outcome. Returns the new count of nodes.

    Following one step to the end takes nodes in proportion to the explanations in play. What the budget leaves over
    goes into comparing steps. Children share the node's budget by their chances.
    """
    weights = tree.weights[node]
    mass = _total(weights)
    in_play = mass * mass / _dot(weights, weights)
    spare = tree.budgets[node] - 1
    reach = 0.0
    branch = tree.first_branches[node]
    breadth = max(2 if node == 0 else 1, int((spare / in_play) ** (1 / COMPARED_LEVELS)))
    for rank in range(min(len(merits), breadth)):
        step = 0 if node == 0 and rank == 0 else _best(merits)
        outcomes = odds[steps.starts[step] + (steps.remedies[step] >= 0) : steps.starts[step + 1]]
        if (merits[step] <= 0 and node + rank > 0) or len(outcomes) > spare:
            break
        merits[step] = 0
        spare -= len(outcomes)
        reach += _total(outcomes)
        tree.branch_steps[branch] = step
        tree.branch_costs[branch] = mass * _price(steps.costs[step], steps.needs[step], tree.done[node, PAID], remedies)
        branch += 1
    tree.first_branches[node + 1] = branch
    for branch in range(tree.first_branches[node], tree.first_branches[node + 1]):
        step = tree.branch_steps[branch]
        remedy = steps.remedies[step]
        for outcome in range(steps.starts[step] + (remedy >= 0), steps.starts[step + 1]):
            if odds[outcome] > ROUNDING:
                for row in range(len(weights)):
                    tree.weights[count, row] = weights[row] * steps.columns[row, outcome]
                tree.budgets[count] = 1 + spare * odds[outcome] / reach
                tree.done[count, USED] = tree.done[node, USED] | steps.uses[step]
                tree.done[count, TRIED] = tree.done[node, TRIED] | (1 << remedy if remedy >= 0 else 0)
                tree.done[count, PAID] = tree.done[node, PAID] | steps.needs[step]
                tree.above[count] = branch
                count += 1
    return count


@subroutine
def _cost_of_remedies(
    weights: Floats, faults: Indices, remedies: RemedyTable, tried: int, paid: int, masses: Floats
) -> float:
    """Of trying remedies in order of chance over cost, and escalating at the best moment.

    Whoever is called in still has to make the right repair, so escalating saves only the remedies that would fail.
    """
    for fault in range(len(masses)):
        masses[fault] = 0
    for row in range(len(weights)):
        masses[faults[row]] += weights[row]
    left = _total(weights)
    needed = 0.0
    waste = 0.0  # of trying every remedy so far
    least_waste = 0.0  # of trying the first few, and escalating what the others would have mended
    while True:
        best = -1
        best_cured = 0.0
        best_price = 0.0
        for remedy in range(len(remedies.costs)):
            if not tried >> remedy & 1:
                cured = 0.0
                for entry in range(remedies.starts[remedy], remedies.starts[remedy + 1]):
                    cured += masses[remedies.faults[entry]] * remedies.successes[entry]
                price = _price(remedies.costs[remedy], remedies.needs[remedy], paid, remedies)
                if cured > 0 and (best < 0 or cured * best_price > best_cured * price):
                    best = remedy
                    best_cured = cured
                    best_price = price
        if best < 0:
            return needed + least_waste
        left -= best_cured
        needed += best_cured * best_price
        waste += left * best_price
        least_waste = min(least_waste + best_cured * remedies.escalation_cost, waste)
        tried |= 1 << best
        paid |= remedies.needs[best]
        for entry in range(remedies.starts[best], remedies.starts[best + 1]):
            masses[remedies.faults[entry]] *= 1 - remedies.successes[entry]


@subroutine
def _price(cost: float, needs: int, paid: int, remedies: RemedyTable) -> float:
    unpaid = needs & ~paid
    setup = 0
    while unpaid >> setup:
        cost += remedies.setup_costs[setup] * (unpaid >> setup & 1)
        setup += 1
    return cost


@subroutine
def _best(values: Floats) -> int:
    best = 0
    for index in range(len(values)):
        if values[index] > values[best]:
            best = index
    return best


@subroutine
def _total(values: Floats) -> float:
    total = 0.0
    for value in values:
        total += value
    return total


@subroutine
def _dot(first: Floats, second: Floats) -> float:
    total = 0.0
    for index in range(len(first)):
        total += first[index] * second[index]
    return total
