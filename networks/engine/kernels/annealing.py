"""Metropolis moves over whole cases, for evidence that no plan can hold.

A move sets one or two variables. Each descendant keeps its quantile and takes the state that this now falls on, so
headings and other deterministic variables never block a move. Each variable's distribution is a function of a few
integer *sums* over its parents, which a move updates and undoes exactly: the place of a table's row, or for each level
of a gate the log of the chance that no draw is above it.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from networks.engine.kernels import integer, kernel, subroutine
from networks.engine.kernels.arrays import NONE, TABLE, Factors, Ints, States
from networks.engine.network import Floats

UNIT = 2.0**36  # of a gate's sums
LOG_ZERO = -750.0
FLOOR = -70.0  # the log-likelihood of an impossible answer while the evidence is eased in
RESTLESS = 0.9  # the chance of proposing a change; were it 1, a fair coin would only alternate
EXCHANGES = 3  # tries in each sweep to hand a finding from one of its causes to another


class Arcs(NamedTuple):
    """Listed child by child. In state s, the parent adds `terms[offset + s * width + j]` to the child's sum j."""

    first: Ints  # by child
    parents: Ints
    children: Ints
    offsets: Ints
    terms: Ints
    constants: Ints  # by code: the sums before any parent's term


class Evidence(NamedTuple):
    relevant: Ints  # the variables that have evidence below them, in order
    answered: Ints  # by variable
    logs: Floats  # by code
    first_outgoing: Ints  # by parent
    outgoing: Ints  # the arcs into relevant variables


class Walker(NamedTuple):
    states: Ints
    sums: Ints
    old_states: Ints
    old_sums: Ints
    proposed: Ints  # by variable: the state that the move sets, or NONE
    queued: Ints  # by variable
    heap: Ints
    touched: Ints
    chances: Floats
    seed: NDArray[np.uint64]


@subroutine
def _log_term(values: Floats, first: int, step: int, size: int, level: int) -> int:
    """log Pr(draw <= level), in units of 1 / UNIT. The chance of draw d is `values[first + step * d]`."""
    above = 0.0
    for draw in range(level + 1, size):
        above += values[first + step * draw]
    return int(np.floor(UNIT * (np.log1p(-above) if above < 1 - 1e-15 else LOG_ZERO)))


@kernel
def list_arcs(factors: Factors, arcs: Arcs) -> None:
    """Fills all of `arcs` but `first`."""
    arc = 0
    used = 0
    starts = factors.starts
    for child in range(len(factors.lowest)):
        size = starts[child + 1] - starts[child]
        lowest = factors.lowest[child]
        first = factors.first_factor[child]
        stride = size
        arcs.constants[starts[child]] = factors.offsets[first]
        for level in range(0 if lowest == TABLE else size - 1):
            leak = factors.offsets[first] + lowest
            step = 1 if lowest == 0 else -1
            arcs.constants[starts[child] + level] = _log_term(factors.values, leak, step, size, level)
        for number in range(arcs.first[child + 1] - arcs.first[child] - 1, -1, -1):
            place = factors.first_slot[first] + number if lowest == TABLE else factors.first_slot[first + 1 + number]
            parent = factors.slots[place]
            arcs.parents[arc] = parent
            arcs.children[arc] = child
            arcs.offsets[arc] = used
            for state in range(starts[parent + 1] - starts[parent]):
                for level in range(1 if lowest == TABLE else size - 1):
                    arcs.terms[used] = state * stride
                    if lowest != TABLE:
                        row = factors.offsets[first + 1 + number] + state * size
                        arcs.terms[used] = _log_term(factors.values, row, integer(1), size, level)
                    used += 1
            arc += 1
            stride = stride * (starts[parent + 1] - starts[parent])


@subroutine
def _luck(seed: NDArray[np.uint64]) -> float:
    """Uniform on [0, 1), by SplitMix64."""
    seed[0] += np.uint64(0x9E3779B97F4A7C15)
    mixed = (seed[0] ^ seed[0] >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ mixed >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return np.int64((mixed ^ mixed >> np.uint64(31)) >> np.uint64(11)) * 2.0**-53


@subroutine
def _distribution(starts: Ints, values: Floats, lowest: int, variable: int, sums: Ints, chances: Floats) -> None:
    """Fills `chances[state]` from the variable's sums. For a gate, Pr(state <= level) = exp(sum / UNIT)."""
    first = starts[variable]
    size = starts[variable + 1] - starts[variable]
    below = 0.0
    for level in range(size):
        if lowest == TABLE:
            chances[level] = values[sums[first] + level]
            continue
        log = 0.0 if level == size - 1 else sums[first + level] / UNIT
        upto = 1.0 if log == 0 else 0.0 if log <= LOG_ZERO else np.exp(log)
        chances[abs(lowest - level)] = upto - below
        below = upto


@subroutine
def _state_at(chances: Floats, size: int, luck: float) -> int:
    picked = 0
    for state in range(size):
        if chances[state] > 0 and luck >= 0:
            picked = state
            luck = luck - chances[state]
    return picked


@subroutine
def _score(answer: int, chances: Floats, log: float) -> float:
    """One variable's part of the log-likelihood."""
    if answer == NONE:
        return FLOOR if log == -np.inf else log
    return np.log(chances[answer]) + log if chances[answer] > 0 and log > -np.inf else FLOOR


@subroutine
def _settle(factors: Factors, arcs: Arcs, variable: int, walker: Walker) -> None:
    """Computes a variable's sums and distribution from its parents' states."""
    first = factors.starts[variable]
    size = factors.starts[variable + 1] - factors.starts[variable]
    width = 1 if factors.lowest[variable] == TABLE else size - 1
    for level in range(width):
        total = arcs.constants[first + level]
        for arc in range(arcs.first[variable], arcs.first[variable + 1]):
            total += arcs.terms[arcs.offsets[arc] + walker.states[arcs.parents[arc]] * width + level]
        walker.sums[first + level] = total
    _distribution(factors.starts, factors.values, factors.lowest[variable], variable, walker.sums, walker.chances)


@kernel
def draw_forward(
    factors: Factors, arcs: Arcs, variables: Ints, walker: Walker, cases: States, columns: Ints, chances: Floats
) -> None:
    """Draws `cases[case, variable]` for these variables, given their parents.

    Where `columns[variable]` is not NONE, its distribution also goes into `chances[case, column + state]`.
    """
    for case in range(len(cases)):
        for variable in range(cases.shape[1]):
            walker.states[variable] = cases[case, variable]
        for variable in variables:
            size = factors.starts[variable + 1] - factors.starts[variable]
            _settle(factors, arcs, variable, walker)
            cases[case, variable] = walker.states[variable] = _state_at(walker.chances, size, _luck(walker.seed))
            for state in range(0 if columns[variable] == NONE else size):
                chances[case, columns[variable] + state] = walker.chances[state]


@subroutine
def _push(heap: Ints, length: int, variable: int) -> None:
    while length > 0 and heap[(length - 1) // 2] > variable:
        heap[length] = heap[(length - 1) // 2]
        length = (length - 1) // 2
    heap[length] = variable


@subroutine
def _pop(heap: Ints, length: int) -> int:
    """Takes the least variable off the heap. `length` is that of the heap afterwards."""
    least = heap[0]
    place = 0
    while 2 * place + 1 < length:
        child = 2 * place + 1 + (2 * place + 2 < length and heap[2 * place + 2] < heap[2 * place + 1])
        if heap[child] >= heap[length]:
            break
        heap[place] = heap[child]
        place = child
    heap[place] = heap[length]
    return least


@subroutine
def _move(factors: Factors, arcs: Arcs, evidence: Evidence, walker: Walker, waiting: int, heat: float) -> None:
    """Tries the proposed states of the first `waiting` variables of the heap.

    The move is kept with the chance min(1, prior ratio * likelihood ratio ** heat), and otherwise undone.
    """
    starts = factors.starts
    chances = walker.chances
    sums = walker.sums
    old_sums = walker.old_sums
    prior = 1.0
    likelihood = 0.0
    count = 0
    while waiting > 0:
        waiting -= 1
        variable = walker.touched[count] = _pop(walker.heap, waiting)
        count += 1
        first = starts[variable]
        size = starts[variable + 1] - starts[variable]
        lowest = factors.lowest[variable]
        answer = evidence.answered[variable]
        old = walker.states[variable]
        new = walker.proposed[variable]
        walker.old_states[variable] = old
        _distribution(starts, factors.values, lowest, variable, old_sums if walker.queued[variable] else sums, chances)
        likelihood -= _score(answer, chances, evidence.logs[first + old])
        chance = chances[old]
        luck = 0.0
        for state in range(old):
            luck += chances[state]
        if walker.queued[variable]:
            _distribution(starts, factors.values, lowest, variable, sums, chances)
        if new != NONE:
            prior *= chances[new] / chance if chances[new] > 0 else 0.0
        else:
            new = old if answer != NONE else _state_at(chances, size, luck + chance * _luck(walker.seed))
        likelihood += _score(answer, chances, evidence.logs[first + new])
        if new == old or prior == 0:
            continue
        walker.states[variable] = new
        for place in range(evidence.first_outgoing[variable], evidence.first_outgoing[variable + 1]):
            child = arcs.children[evidence.outgoing[place]]
            offset = arcs.offsets[evidence.outgoing[place]]
            width = 1 if factors.lowest[child] == TABLE else starts[child + 1] - starts[child] - 1
            for level in range(width):
                if not walker.queued[child]:
                    old_sums[starts[child] + level] = sums[starts[child] + level]
                change = arcs.terms[offset + new * width + level] - arcs.terms[offset + old * width + level]
                sums[starts[child] + level] += change
            if not walker.queued[child] and walker.proposed[child] == NONE:
                _push(walker.heap, waiting, child)
                waiting += 1
            walker.queued[child] = 1
    refused = prior == 0 or _luck(walker.seed) >= prior * np.exp(heat * likelihood)
    for place in range(count):
        variable = walker.touched[place]
        if refused:
            walker.states[variable] = walker.old_states[variable]
            for code in range(starts[variable], starts[variable + 1] if walker.queued[variable] else 0):
                sums[code] = old_sums[code]
        walker.queued[variable] = 0
        walker.proposed[variable] = NONE


@kernel
def sweep(
    factors: Factors,
    arcs: Arcs,
    evidence: Evidence,
    walker: Walker,
    heat: float,
    sweeps: int,
    cases: States,
    scores: Floats,
) -> None:
    """Moves each row of `cases[case, variable]` under prior * likelihood ** heat.

    `scores[case]` gets two numbers: its log-likelihood, and how many answers are impossible in it.
    """
    starts = factors.starts
    states = walker.states
    answered = evidence.answered
    for case in range(len(cases)):
        for variable in evidence.relevant:
            states[variable] = cases[case, variable]
            _settle(factors, arcs, variable, walker)
        for _ in range(sweeps):
            for variable in evidence.relevant:
                size = starts[variable + 1] - starts[variable]
                if answered[variable] == NONE:
                    step = int(1 + _luck(walker.seed) * (size - 1)) if _luck(walker.seed) < RESTLESS else 0
                    walker.proposed[variable] = (states[variable] + step) % size
                    walker.heap[0] = variable
                    _move(factors, arcs, evidence, walker, integer(1), heat)
                    continue
                first = arcs.first[variable]
                count = arcs.first[variable + 1] - arcs.first[variable]
                for attempt in range(EXCHANGES * count):
                    one = arcs.parents[first + attempt // EXCHANGES]
                    other = arcs.parents[first + int(_luck(walker.seed) * count)]
                    alike = starts[one + 1] - starts[one] == starts[other + 1] - starts[other]
                    if states[one] != states[other] and alike and answered[one] == answered[other] == NONE:
                        walker.proposed[one], walker.proposed[other] = states[other], states[one]
                        walker.heap[0] = min(one, other)
                        walker.heap[1] = max(one, other)
                        _move(factors, arcs, evidence, walker, integer(2), heat)
        scores[case, 0] = scores[case, 1] = 0.0
        for variable in evidence.relevant:
            cases[case, variable] = states[variable]
            _distribution(starts, factors.values, factors.lowest[variable], variable, walker.sums, walker.chances)
            score = _score(answered[variable], walker.chances, evidence.logs[starts[variable] + states[variable]])
            scores[case, 0] += score
            scores[case, 1] += score == FLOOR
