"""Message passing over a plan.

Messages live in the planes of one array, `work[plane, row]`. Lane k keeps its upward messages in plane UP + 2k
and its downward ones in the next. A lane after the first holds upward messages only where its event changes them.
"""

import numpy as np
from numpy.typing import NDArray

from networks.engine.kernels import integer, kernel, subroutine
from networks.engine.kernels.arrays import Factors, Ints, Plan, Request
from networks.engine.network import Floats

Flags = NDArray[np.int64]

DONE, IMPOSSIBLE, DELICATE = range(3)
# A product of four numbers above this cannot underflow. Anything smaller sends the query to the logarithmic path.
TINY = 1e-70
ZEROS, BELOW, LANE_BELOW, UP = 0, 1, 3, 5  # each "below" plane is followed by its "above" plane


@subroutine
def _weigh(factors: Factors, homes: Ints, codes: Ints, logs: Floats) -> float:
    """Adds the answers to the log-likelihood of each code, and returns the part that is common to all.

    An answered gate that the plan leaves out is at its lowest state, which splits into one factor per parent.
    """
    common, starts = 0.0, factors.starts
    for code in codes:
        variable = factors.owners[code]
        size, first = starts[variable + 1] - starts[variable], factors.first_factor[variable]
        if homes[variable] != 0:
            for other in range(starts[variable], starts[variable + 1]):
                if other != code:
                    logs[other] = -np.inf
            continue
        common += np.log(factors.values[factors.offsets[first] + factors.lowest[variable]])
        for factor in range(first + 1, factors.first_factor[variable + 1]):
            parent = factors.slots[factors.first_slot[factor]]
            for state in range(starts[parent + 1] - starts[parent]):
                quiet = factors.values[factors.offsets[factor] + state * size]
                if quiet != 1:
                    logs[starts[parent] + state] += np.log(quiet)
    return common


@kernel
def weigh(factors: Factors, homes: Ints, codes: Ints, logs: Floats) -> float:
    return _weigh(factors, homes, codes, logs)


@subroutine
def _mark_path(plan: Plan, marks: Flags, node: int, mark: int) -> None:
    while node != 0 and marks[node] != mark:
        marks[node] = mark
        node = plan.nodes[node].parent


@subroutine
def _collect(
    plan: Plan, weights: Floats, planes: Flags, plane: int, work: Floats, scales: Floats
) -> tuple[bool, float]:
    """Recomputes the upward messages that `planes` places in `plane`.

    Returns whether a number was too small to keep, and the change in log scale: minus infinity if nothing is left.
    """
    delicate, shift, entries, out = False, 0.0, plan.entries, work[plane]
    for number in range(len(plan.nodes) - 1, 0, -1):
        if planes[number] != plane:
            continue
        node = plan.nodes[number]
        left, right = work[max(planes[node.left], UP)], work[max(planes[node.right], UP)]
        for row in range(node.first_row, node.last_row):
            out[row] = 0.0
        for state in range(node.states):
            weight = weights[node.code + state]
            if weight != 0:
                for place in range(plan.segments[node.segment + state], plan.segments[node.segment + state + 1]):
                    entry = entries[place]
                    out[entry.row] += weight * plan.values[place] * left[entry.left] * right[entry.right]
        largest, small = 0.0, False
        for row in range(node.first_row, node.last_row):
            largest = out[row] if out[row] > largest else largest
            small |= (out[row] < TINY * 1e3) & (out[row] > 0)
        if largest == 0:
            return delicate, -np.inf
        scale = 1.0
        if small or not 1e-9 < largest < 1e3:
            scale = 1 / largest
            for row in range(node.first_row, node.last_row):
                out[row] *= scale
                if 0 < out[row] < TINY:
                    delicate, out[row] = True, 0.0
        if scale != scales[number]:
            shift += np.log(scales[number]) - np.log(scale)
            scales[number] = scale
    return delicate, shift


@kernel
def calibrate(plan: Plan, weights: Floats, work: Floats) -> int:
    """Fills the plan's prior messages and scales, which start as ones. `weights` are ones too."""
    for value in plan.values:
        if value < TINY:
            return DELICATE
    planes = np.zeros(len(plan.nodes), np.int64)
    for number in range(len(planes)):
        planes[number] = UP
    work[UP, 0] = 1.0
    delicate, shift = _collect(plan, weights, planes, integer(UP), work, plan.scales)
    for row in range(len(plan.prior)):
        plan.prior[row] = work[UP, row]
    return DELICATE if delicate else IMPOSSIBLE if shift == -np.inf else DONE


@subroutine
def _distribute(
    plan: Plan, weights: Floats, planes: Flags, plane: int, work: Floats, scales: Floats, wanted: Flags, sums: Floats
) -> None:
    """Sends messages down to the wanted nodes, and leaves in `sums` the posterior of each code that they sum out."""
    entries, down = plan.entries, work[plane + 1]
    down[1] = 1 / work[max(planes[1], UP), 1]
    for number in range(1, len(plan.nodes)):
        if not wanted[number]:
            continue
        node = plan.nodes[number]
        left, right = work[max(planes[node.left], UP)], work[max(planes[node.right], UP)]
        up, scale = work[max(planes[number], UP)], scales[number]
        for row in range(node.first_row, node.last_row):
            down[row] = down[row] if up[row] > 0 else 0.0  # such a row does not count, and could overflow
        for child in (node.left, node.right):
            if wanted[child]:
                for row in range(plan.nodes[child].first_row, plan.nodes[child].last_row):
                    down[row] = 0.0
        to_left, to_right = wanted[node.left] != 0, wanted[node.right] != 0
        for state in range(node.states):
            weight, total = weights[node.code + state] * scale, 0.0
            if weight != 0:
                for place in range(plan.segments[node.segment + state], plan.segments[node.segment + state + 1]):
                    entry = entries[place]
                    share, one, other = (
                        weight * plan.values[place] * down[entry.row],
                        left[entry.left],
                        right[entry.right],
                    )
                    if to_left:
                        down[entry.left] += share * other
                    if to_right:
                        down[entry.right] += share * one
                    total += share * one * other
            sums[node.code + state] = total


@subroutine
def _span(factors: Factors, plan: Plan, gate: int, visit: int, visits: Flags, effects: Flags, span: Ints) -> int:
    """Lists, parents first, the smallest subtree that holds the homes of the gate's parents. Returns its size."""
    for factor in range(factors.first_factor[gate] + 1, factors.first_factor[gate + 1]):
        home = plan.homes[factors.slots[factors.first_slot[factor]]]
        effects[home] = factor
        _mark_path(plan, visits, home, visit)
    span[0], count, place = 1, 1, 0
    while place < count:
        number = span[place]
        node = plan.nodes[number]
        passes = (visits[node.left] == visit) != (visits[node.right] == visit)
        if count == 1 and passes and effects[number] == 0:
            span[0] = node.left if visits[node.left] == visit else node.right
            continue
        for child in (node.left, node.right):
            if visits[child] == visit:
                span[count] = child
                count += 1
        place += 1
    return count


@subroutine
def _split_message(
    plan: Plan, number: int, weights: Floats, scale: float, draws: Floats, sources: tuple[int, int, int], work: Floats
) -> None:
    """Splits a node's upward message by whether every draw under it is at or below a level, or some draw is above.

    `draws` holds those two chances for each of the node's states. `sources` are its plane and its children's.
    """
    node, entries = plan.nodes[number], plan.entries
    below, above = work[sources[0]], work[sources[0] + 1]
    left_below, left_above = work[sources[1]], work[sources[1] + 1 if sources[1] < UP else ZEROS]
    right_below, right_above = work[sources[2]], work[sources[2] + 1 if sources[2] < UP else ZEROS]
    for row in range(node.first_row, node.last_row):
        below[row] = above[row] = 0.0
    for state in range(node.states):
        weight, quiet, loud = weights[node.code + state] * scale, draws[2 * state], draws[2 * state + 1]
        if weight != 0:
            for place in range(plan.segments[node.segment + state], plan.segments[node.segment + state + 1]):
                entry = entries[place]
                share, one, other = weight * plan.values[place], left_below[entry.left], right_below[entry.right]
                louder = right_above[entry.right]
                below[entry.row] += share * quiet * (one * other)
                above[entry.row] += share * (left_above[entry.left] * (other + louder) + one * (louder + loud * other))


@subroutine
def _split_draw(values: Floats, offset: int, step: int, size: int, level: int) -> tuple[float, float]:
    below = above = 0.0
    for draw in range(size):
        below += values[offset + step * draw] if draw <= level else 0.0
        above += values[offset + step * draw] if draw > level else 0.0
    return below, above


@subroutine
def _predict_gate(
    factors: Factors,
    plan: Plan,
    gate: int,
    lanes: tuple[Floats, Flags, Floats, Floats],
    scratch: tuple[Flags, Flags, Ints, Floats],
    work: Floats,
    beliefs: Floats,
    column: int,
) -> None:
    """The posterior of a gate outside the plan: for each level, the expectation of a product over its parents."""
    weights, planes, scales, chances = lanes
    visits, effects, span, draws = scratch
    visit = column + 1
    count, size = (
        _span(factors, plan, gate, visit, visits, effects, span),
        factors.starts[gate + 1] - factors.starts[gate],
    )
    lowest, top = factors.lowest[gate], plan.nodes[span[0]]
    step, leak = 1 if lowest == 0 else -1, factors.offsets[factors.first_factor[gate]] + lowest
    for level in range(size - 1):
        quiet, loud = _split_draw(factors.values, leak, step, size, level)
        for lane in range(len(chances)):
            if chances[lane] == 0:
                continue
            own, out = UP + 2 * lane, BELOW if lane == 0 else LANE_BELOW
            for place in range(count - 1, -1, -1):
                number = span[place]
                if lane > 0 and planes[lane, number] != own:
                    continue
                node, effect = plan.nodes[number], effects[number]
                for state in range(node.states):
                    draws[2 * state], draws[2 * state + 1] = 1.0, 0.0
                    if effect != 0:
                        row = factors.offsets[effect] + state * size
                        draws[2 * state], draws[2 * state + 1] = _split_draw(
                            factors.values, row, integer(1), size, level
                        )
                left, right = max(planes[lane, node.left], UP), max(planes[lane, node.right], UP)
                if visits[node.left] == visit:
                    left = out if left == own else BELOW
                if visits[node.right] == visit:
                    right = out if right == own else BELOW
                _split_message(plan, number, weights[lane], scales[lane, number], draws, (out, left, right), work)
            below = above = 0.0
            out = out if planes[lane, span[0]] == own else BELOW
            for row in range(top.first_row, top.last_row):
                below += work[own + 1, row] * work[out, row]
                above += work[own + 1, row] * work[out + 1, row]
            higher, here = (above + below * loud) / (below + above), column + lowest + step * level
            beliefs[lane, here] = (
                below * quiet / (below + above) if level == 0 else max(beliefs[lane, here] - higher, 0)
            )
            beliefs[lane, here + step] = higher
    for place in range(count):
        effects[span[place]] = 0


@subroutine
def _exponentiate(factors: Factors, plan: Plan, weights: Floats, planes: Flags) -> tuple[int, float]:
    """Turns log-likelihoods into weights of at most one, and marks the nodes whose prior messages they change."""
    status, common = DONE, 0.0
    for variable in range(len(plan.homes)):
        largest, informative = -np.inf, False
        for code in range(factors.starts[variable], factors.starts[variable + 1]):
            largest, informative = max(largest, weights[code]), informative or weights[code] != 0
        if largest == -np.inf:
            return IMPOSSIBLE, 0.0
        for code in range(factors.starts[variable], factors.starts[variable + 1]):
            if weights[code] == largest or weights[code] == -np.inf:
                weights[code] = weights[code] == largest
            else:
                weights[code] = np.exp(weights[code] - largest)
                status = DELICATE if weights[code] < TINY else status
        if informative:
            common += largest
            _mark_path(plan, planes, plan.homes[variable], integer(UP))
    weights[len(weights) - 1] = 1.0
    return status, common


@kernel
def propagate(
    factors: Factors,
    plan: Plan,
    request: Request,
    codes: Ints,
    soft: Floats,
    absorbed: bool,
    beliefs: Floats,
    chances: Floats,
    work: Floats,
) -> tuple[int, float]:
    """Fills `beliefs[lane]` with the targets' posteriors, and `chances[lane]` with its event's chance.

    Returns a status and the log of the evidence's chance, less the plan's own scales. `soft` holds log-likelihoods
    by code, or is empty. With `absorbed`, the plan already holds the evidence.
    """
    lanes, nodes, states, rows = len(beliefs), len(plan.nodes), len(factors.owners) + 1, len(plan.prior)
    weights, scales = np.empty((lanes + 1, states), np.float64), np.empty((lanes, nodes), np.float64)
    flags = np.zeros((lanes + 5, max(nodes, len(plan.homes))), np.int64)
    sums = weights[lanes]
    wanted, answered = flags[lanes], flags[lanes + 1]
    draws = np.empty(2 * states, np.float64)
    for code in range(states):
        weights[0, code] = soft[code] if code < len(soft) else 0.0
    common = 0.0 if absorbed else _weigh(factors, plan.homes, codes, weights[0])
    status, largest = _exponentiate(factors, plan, weights[0], flags[0])
    if status != DONE or common == -np.inf:
        return status if status != DONE else IMPOSSIBLE, 0.0
    for row in range(rows):
        work[UP, row] = plan.prior[row]
    for number in range(nodes):
        scales[0, number] = plan.scales[number]
    delicate, shift = _collect(plan, weights[0], flags[0], integer(UP), work, scales[0])
    if delicate or shift == -np.inf:
        return DELICATE if delicate else IMPOSSIBLE, 0.0

    for code in codes:
        answered[factors.owners[code]] = code + 1
    predicted = False
    for target in request.targets:
        if answered[target] == 0 and plan.homes[target] != 0:
            _mark_path(plan, wanted, plan.homes[target], integer(1))
        elif answered[target] == 0:
            predicted = True
            for factor in range(factors.first_factor[target] + 1, factors.first_factor[target + 1]):
                _mark_path(plan, wanted, plan.homes[factors.slots[factors.first_slot[factor]]], integer(1))

    for lane in range(lanes):
        plane, chances[lane] = UP + 2 * lane, 1.0
        if lane > 0:
            for code in range(states):
                weights[lane, code] = weights[0, code]
            for number in range(nodes):
                scales[lane, number] = scales[0, number]
            for place in range(request.first_excluded[lane], request.first_excluded[lane + 1]):
                weights[lane, request.excluded[place]] = 0.0
                _mark_path(plan, flags[lane], plan.homes[factors.owners[request.excluded[place]]], plane)
            _mark_path(plan, flags[lane], integer(1), plane)
            delicate, change = _collect(plan, weights[lane], flags[lane], plane, work, scales[lane])
            if delicate and not absorbed:
                return DELICATE, 0.0
            chances[lane] = min(work[plane, 1] / work[UP, 1] * np.exp(change), 1.0) if change > -np.inf else 0.0
        if chances[lane] == 0:
            continue
        _distribute(plan, weights[lane], flags[lane], plane, work, scales[lane], wanted, sums)
        for place in range(len(request.targets)):
            target, column = request.targets[place], request.columns[place]
            first, size = factors.starts[target], factors.starts[target + 1] - factors.starts[target]
            if answered[target] != 0:
                for state in range(size):
                    beliefs[lane, column + state] = first + state + 1 == answered[target]
            elif plan.homes[target] != 0:
                total = 0.0
                for state in range(size):
                    total += sums[first + state]
                for state in range(size):
                    beliefs[lane, column + state] = sums[first + state] / total

    if predicted:
        for row in range(rows):
            work[ZEROS, row] = 0.0
        state_of_lanes, scratch = (
            (weights, flags, scales, chances),
            (flags[lanes + 2], flags[lanes + 3], flags[lanes + 4], draws),
        )
        for place in range(len(request.targets)):
            target = request.targets[place]
            if answered[target] == 0 and plan.homes[target] == 0:
                _predict_gate(factors, plan, target, state_of_lanes, scratch, work, beliefs, request.columns[place])
    for lane in range(lanes):
        for column in range(beliefs.shape[1] if chances[lane] == 0 else 0):
            beliefs[lane, column] = beliefs[0, column]
    return DONE, common + largest + shift + np.log(work[UP, 1])
