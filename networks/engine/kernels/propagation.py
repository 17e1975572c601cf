"""Message passing over a plan.

Each entry of a node is one term of its upward message. With w the weight that the evidence gives the entry's state:

    up[row]     = sum of  w * value * up[left] * up[right]      over the node's entries with that row
    down[left]  = sum of  w * value * down[row] * up[right]     over those with that left row, and likewise down[right]
    Pr(state)   = sum of  w * value * down[row] * up[left] * up[right]     over the entries of that state

Messages live in the planes of one array, `work[plane, row]`. Lane k keeps its upward messages in plane UP + 2k
and its downward ones in the next. A lane after the first holds upward messages only where its event changes them.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from networks.engine.kernels import integer, kernel, subroutine
from networks.engine.kernels.arrays import Factors, Ints, Plan, Request
from networks.engine.network import Floats

Flags = NDArray[np.int64]
# weights[lane, code], planes[lane, node] (which holds its upward message), scales[lane, node], chances[lane]
LaneArrays = tuple[Floats, Flags, Floats, Floats]

DONE, IMPOSSIBLE, DELICATE = range(3)
# A product of four numbers above this cannot underflow. Anything smaller sends the query to the logarithmic path.
TINY = 1e-70
# The planes before UP serve gates outside the plan. Each "below" plane is followed by its "above" plane.
ZEROS = 0
BELOW = 1
LANE_BELOW = 3
UP = 5


@subroutine
def _weigh(factors: Factors, homes: Ints, codes: Ints, logs: Floats) -> float:
    """Adds the answers to `logs[code]`, the log-likelihoods. Returns the part that is the same for every code.

    An answered gate that the plan leaves out is at its lowest state, which splits into one factor per parent:
    Pr(lowest | parents) = leak[lowest] * product of effect[parent's state, lowest].
    """
    common = 0.0
    starts = factors.starts
    for code in codes:
        variable = factors.owners[code]
        size = starts[variable + 1] - starts[variable]
        first = factors.first_factor[variable]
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
    """Marks the node and those above it, up to the first that has the mark already."""
    while node != 0 and marks[node] != mark:
        marks[node] = mark
        node = plan.nodes[node].parent


@subroutine
def _collect(
    plan: Plan, weights: Floats, planes: Flags, plane: int, work: Floats, scales: Floats
) -> tuple[bool, float]:
    """Recomputes the upward messages of the nodes with `planes[node] == plane`, children first.

    A message whose numbers drift far from one is multiplied by `scales[node]`. Returns whether a number was too small
    to keep, and the log of what the new scales took out beyond the old: minus infinity if a message is all zeros.
    """
    delicate = False
    shift = 0.0
    entries = plan.entries
    out = work[plane]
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
        largest = 0.0
        small = False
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
                    delicate = True
                    out[row] = 0.0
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
def _prepare_to_send(plan: Plan, number: int, up: Floats, down: Floats, wanted: Flags) -> None:
    """Clears the wanted children's downward messages, and the node's own at impossible rows, which could overflow."""
    node = plan.nodes[number]
    for row in range(node.first_row, node.last_row):
        down[row] = down[row] if up[row] > 0 else 0.0
    for child in (node.left, node.right):
        if wanted[child]:
            for row in range(plan.nodes[child].first_row, plan.nodes[child].last_row):
                down[row] = 0.0


@subroutine
def _messages_at(node: Any, planes: Flags, lane: int, work: Floats) -> tuple[Floats, Floats, Floats]:
    """A lane's downward messages, and the upward ones of the node's left and right child. Each is by row."""
    return work[UP + 2 * lane + 1], work[max(planes[lane, node.left], UP)], work[max(planes[lane, node.right], UP)]


@subroutine
def _send_entry(
    entry: Any, factor: float, messages: tuple[Floats, Floats, Floats], to_left: bool, to_right: bool
) -> float:
    """Adds one entry's terms to its children's downward messages. Returns its term of the posterior."""
    down, left, right = messages
    share = factor * down[entry.row]
    from_left = left[entry.left]
    from_right = right[entry.right]
    if to_left:
        down[entry.left] += share * from_right
    if to_right:
        down[entry.right] += share * from_left
    return share * from_left * from_right


@subroutine
def _distribute(
    plan: Plan, lanes: LaneArrays, first: int, last: int, wanted: Flags, work: Floats, sums: Floats
) -> None:
    """Sends messages down to the wanted nodes, and fills `sums[lane, code]` with the posteriors that they sum out.

    It serves one lane, or two at once: the entries are then read once, and the processor overlaps the two sums.
    """
    weights, planes, scales, _ = lanes
    entries = plan.entries
    values = plan.values
    paired = last != first
    for lane in range(first, last + 1):
        work[UP + 2 * lane + 1, 1] = 1 / work[max(planes[lane, 1], UP), 1]
    for number in range(1, len(plan.nodes)):
        if not wanted[number]:
            continue
        for lane in range(first, last + 1):
            _prepare_to_send(plan, number, work[max(planes[lane, number], UP)], work[UP + 2 * lane + 1], wanted)
        node = plan.nodes[number]
        first_messages = _messages_at(node, planes, first, work)
        last_messages = _messages_at(node, planes, last, work)
        to_left = wanted[node.left] != 0
        to_right = wanted[node.right] != 0
        for state in range(node.states):
            first_weight = weights[first, node.code + state] * scales[first, number]
            last_weight = weights[last, node.code + state] * scales[last, number]
            places = range(plan.segments[node.segment + state], plan.segments[node.segment + state + 1])
            first_total = last_total = 0.0
            if paired and first_weight != 0 and last_weight != 0:
                for place in places:
                    entry = entries[place]
                    value = values[place]
                    first_total += _send_entry(entry, first_weight * value, first_messages, to_left, to_right)
                    last_total += _send_entry(entry, last_weight * value, last_messages, to_left, to_right)
            elif first_weight != 0:
                for place in places:
                    factor = first_weight * values[place]
                    first_total += _send_entry(entries[place], factor, first_messages, to_left, to_right)
            elif last_weight != 0:
                for place in places:
                    factor = last_weight * values[place]
                    last_total += _send_entry(entries[place], factor, last_messages, to_left, to_right)
            sums[last, node.code + state] = last_total
            sums[first, node.code + state] = first_total  # written second, since with one lane both are the same cell


@subroutine
def _span(factors: Factors, plan: Plan, gate: int, visit: int, visits: Flags, effects: Flags, span: Ints) -> int:
    """Lists, parents first, the smallest subtree that holds the homes of the gate's parents. Returns its size."""
    for factor in range(factors.first_factor[gate] + 1, factors.first_factor[gate + 1]):
        home = plan.homes[factors.slots[factors.first_slot[factor]]]
        effects[home] = factor
        _mark_path(plan, visits, home, visit)
    span[0] = 1
    count = 1
    place = 0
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
    """Splits a node's upward message in two: every draw under it is at or below a level, or some draw is above.

    `draws[2 * state]` is the chance that the node's own draw is at or below, and the next that it is above.
    `sources` are the "below" planes of the node, its left child and its right child. Nothing is subtracted:

        below = quiet * left below * right below
        above = left above * (right below + right above) + left below * (right above + loud * right below)
    """
    node = plan.nodes[number]
    entries = plan.entries
    below = work[sources[0]]
    above = work[sources[0] + 1]
    left_below = work[sources[1]]
    left_above = work[sources[1] + 1 if sources[1] < UP else ZEROS]
    right_below = work[sources[2]]
    right_above = work[sources[2] + 1 if sources[2] < UP else ZEROS]
    for row in range(node.first_row, node.last_row):
        below[row] = above[row] = 0.0
    for state in range(node.states):
        weight = weights[node.code + state] * scale
        quiet = draws[2 * state]
        loud = draws[2 * state + 1]
        if weight != 0:
            for place in range(plan.segments[node.segment + state], plan.segments[node.segment + state + 1]):
                entry = entries[place]
                share = weight * plan.values[place]
                one = left_below[entry.left]
                other = right_below[entry.right]
                louder = right_above[entry.right]
                below[entry.row] += share * quiet * (one * other)
                above[entry.row] += share * (left_above[entry.left] * (other + louder) + one * (louder + loud * other))


@subroutine
def _split_draw(values: Floats, offset: int, step: int, size: int, level: int) -> tuple[float, float]:
    """The chances that a draw is at or below the level, and above it. Draw d is at `offset + step * d`."""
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
    lanes: LaneArrays,
    scratch: tuple[Flags, Flags, Ints, Floats],
    work: Floats,
    beliefs: Floats,
    column: int,
) -> None:
    """Fills `beliefs[lane, column + state]` for a gate outside the plan.

    For each level, Pr(gate <= level) = Pr(leak <= level) * E[product over parents of Pr(draw <= level | parent)].
    The expectation takes one upward pass over the subtree that joins the parents.
    """
    weights, planes, scales, chances = lanes
    visits, effects, span, draws = scratch
    visit = column + 1
    count = _span(factors, plan, gate, visit, visits, effects, span)
    size = factors.starts[gate + 1] - factors.starts[gate]
    lowest = factors.lowest[gate]
    top = plan.nodes[span[0]]
    step = 1 if lowest == 0 else -1
    leak = factors.offsets[factors.first_factor[gate]] + lowest
    for level in range(size - 1):
        quiet, loud = _split_draw(factors.values, leak, step, size, level)
        for lane in range(len(chances)):
            if chances[lane] == 0:
                continue
            own = UP + 2 * lane
            out = BELOW if lane == 0 else LANE_BELOW
            for place in range(count - 1, -1, -1):
                number = span[place]
                if lane > 0 and planes[lane, number] != own:
                    continue
                node = plan.nodes[number]
                effect = effects[number]
                for state in range(node.states):
                    draws[2 * state] = 1.0
                    draws[2 * state + 1] = 0.0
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
            higher = (above + below * loud) / (below + above)
            here = column + lowest + step * level
            beliefs[lane, here] = (
                below * quiet / (below + above) if level == 0 else max(beliefs[lane, here] - higher, 0)
            )
            beliefs[lane, here + step] = higher
    for place in range(count):
        effects[span[place]] = 0


@subroutine
def _exponentiate(factors: Factors, plan: Plan, weights: Floats, planes: Flags) -> tuple[int, float]:
    """Turns `weights[code]` from log-likelihoods into exp(log - its variable's largest log).

    Marks the nodes whose prior messages that changes. Returns a status, and the sum of those largest logs.
    """
    status = DONE
    common = 0.0
    for variable in range(len(plan.homes)):
        largest = -np.inf
        informative = False
        for code in range(factors.starts[variable], factors.starts[variable + 1]):
            largest = max(largest, weights[code])
            informative = informative or weights[code] != 0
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


@subroutine
def _start_from_prior(plan: Plan, planes: Flags, up: Floats, scales: Floats) -> None:
    """Copies the prior messages of the nodes that no evidence reaches. The others are about to be recomputed."""
    for number in range(len(plan.nodes)):
        scales[number] = plan.scales[number]
        if planes[number] == 0:
            for row in range(plan.nodes[number].first_row, plan.nodes[number].last_row):
                up[row] = plan.prior[row]


@subroutine
def _mark_wanted(factors: Factors, plan: Plan, targets: Ints, answered: Flags, wanted: Flags) -> bool:
    """Marks the nodes that the targets need downward messages at. Returns whether one is a gate outside the plan."""
    outside = False
    for target in targets:
        if answered[target] == 0 and plan.homes[target] != 0:
            _mark_path(plan, wanted, plan.homes[target], integer(1))
        elif answered[target] == 0:
            outside = True
            for factor in range(factors.first_factor[target] + 1, factors.first_factor[target + 1]):
                _mark_path(plan, wanted, plan.homes[factors.slots[factors.first_slot[factor]]], integer(1))
    return outside


@subroutine
def _collect_event(factors: Factors, plan: Plan, request: Request, lanes: LaneArrays, lane: int, work: Floats) -> bool:
    """Lane 0 without the codes that the lane's event rules out. Returns whether a number was too small to keep.

    Fills `chances[lane]` = Pr(event, evidence) / Pr(evidence), which are the two lanes' messages at the root.
    """
    weights, planes, scales, chances = lanes
    plane = UP + 2 * lane
    for code in range(weights.shape[1]):
        weights[lane, code] = weights[0, code]
    for number in range(len(plan.nodes)):
        scales[lane, number] = scales[0, number]
    for place in range(request.first_excluded[lane], request.first_excluded[lane + 1]):
        weights[lane, request.excluded[place]] = 0.0
        _mark_path(plan, planes[lane], plan.homes[factors.owners[request.excluded[place]]], plane)
    _mark_path(plan, planes[lane], integer(1), plane)
    delicate, change = _collect(plan, weights[lane], planes[lane], plane, work, scales[lane])
    chances[lane] = min(work[plane, 1] / work[UP, 1] * np.exp(change), 1.0) if change > -np.inf else 0.0
    return delicate


@subroutine
def _read_beliefs(
    factors: Factors, plan: Plan, request: Request, answered: Flags, sums: Floats, beliefs: Floats
) -> None:
    """Fills one lane's `beliefs[column]` from `sums[code]`, for the targets that are answered or in the plan."""
    for place in range(len(request.targets)):
        target = request.targets[place]
        column = request.columns[place]
        first = factors.starts[target]
        size = factors.starts[target + 1] - first
        if answered[target] != 0:
            for state in range(size):
                beliefs[column + state] = first + state + 1 == answered[target]
        elif plan.homes[target] != 0:
            total = 0.0
            for state in range(size):
                total += sums[first + state]
            for state in range(size):
                beliefs[column + state] = sums[first + state] / total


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
    """Fills `beliefs[lane, column]` with the targets' posteriors, and `chances[lane]` with its event's chance.

    Returns a status and the log of the evidence's chance, less the plan's own scales. `codes` are the answers, and
    `soft[code]` holds log-likelihoods, or is empty. With `absorbed`, the plan already holds the evidence.
    """
    lane_count = len(beliefs)
    code_count = len(factors.owners) + 1  # the last is the one state of the nodes that sum nothing out
    weights = np.empty((lane_count, code_count), np.float64)
    sums = np.empty((lane_count, code_count), np.float64)
    scales = np.empty((lane_count, len(plan.nodes)), np.float64)
    flags = np.zeros((lane_count + 5, max(len(plan.nodes), len(plan.homes))), np.int64)  # each lane's planes come first
    wanted = flags[lane_count]  # by node
    answered = flags[lane_count + 1]  # by variable: its answer's code plus one
    lanes = (weights, flags, scales, chances)

    for code in range(code_count):
        weights[0, code] = soft[code] if code < len(soft) else 0.0
    common = 0.0 if absorbed else _weigh(factors, plan.homes, codes, weights[0])
    status, largest = _exponentiate(factors, plan, weights[0], flags[0])
    if status != DONE or common == -np.inf:
        return status if status != DONE else IMPOSSIBLE, 0.0
    _start_from_prior(plan, flags[0], work[UP], scales[0])
    delicate, shift = _collect(plan, weights[0], flags[0], integer(UP), work, scales[0])
    if delicate or shift == -np.inf:
        return DELICATE if delicate else IMPOSSIBLE, 0.0
    chances[0] = 1.0

    for code in codes:
        answered[factors.owners[code]] = code + 1
    any_outside = _mark_wanted(factors, plan, request.targets, answered, wanted)
    for pair in range(0, lane_count, 2):
        end = min(pair + 2, lane_count)
        for lane in range(max(pair, 1), end):
            if _collect_event(factors, plan, request, lanes, lane, work) and not absorbed:
                return DELICATE, 0.0
        # A lane whose event is impossible has nothing to send down.
        first = pair if chances[pair] > 0 else pair + 1
        last = end - 1 if chances[end - 1] > 0 else end - 2
        if first <= last:
            _distribute(plan, lanes, first, last, wanted, work, sums)
        for lane in range(first, last + 1):
            _read_beliefs(factors, plan, request, answered, sums[lane], beliefs[lane])

    if any_outside:
        for row in range(len(plan.prior)):
            work[ZEROS, row] = 0.0
        draws = np.empty(2 * code_count, np.float64)
        scratch = (flags[lane_count + 2], flags[lane_count + 3], flags[lane_count + 4], draws)
        for place in range(len(request.targets)):
            target = request.targets[place]
            if answered[target] == 0 and plan.homes[target] == 0:
                _predict_gate(factors, plan, target, lanes, scratch, work, beliefs, request.columns[place])
    for lane in range(lane_count):
        if chances[lane] == 0:
            for column in range(beliefs.shape[1]):
                beliefs[lane, column] = beliefs[0, column]
    return DONE, common + largest + shift + np.log(work[UP, 1])
