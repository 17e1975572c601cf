"""Metropolis moves over whole cases, for evidence that no plan can hold.

A move sets one or two variables and lets their descendants follow with their own luck unchanged, so that headings
and other deterministic variables never block it. Each variable's distribution is a function of a few integer *sums*
over its parents, which a move updates and undoes exactly: a table's row, or a gate's log chance of each level.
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
    above = 0.0
    for draw in range(level + 1, size):
        above += values[first + step * draw]
    return int(np.floor(UNIT * (np.log1p(-above) if above < 1 - 1e-15 else LOG_ZERO)))


@kernel
def list_arcs(factors: Factors, arcs: Arcs) -> None:
    arc, used, starts = 0, 0, factors.starts
    for child in range(len(factors.lowest)):
        size, lowest, first = starts[child + 1] - starts[child], factors.lowest[child], factors.first_factor[child]
        stride, arcs.constants[starts[child]] = size, factors.offsets[first]
        for level in range(0 if lowest == TABLE else size - 1):
            leak, step = factors.offsets[first] + lowest, 1 if lowest == 0 else -1
            arcs.constants[starts[child] + level] = _log_term(factors.values, leak, step, size, level)
        for number in range(arcs.first[child + 1] - arcs.first[child] - 1, -1, -1):
            place = factors.first_slot[first] + number if lowest == TABLE else factors.first_slot[first + 1 + number]
            parent = factors.slots[place]
            arcs.parents[arc], arcs.children[arc], arcs.offsets[arc] = parent, child, used
            for state in range(starts[parent + 1] - starts[parent]):
                for level in range(1 if lowest == TABLE else size - 1):
                    arcs.terms[used] = state * stride
                    if lowest != TABLE:
                        row = factors.offsets[first + 1 + number] + state * size
                        arcs.terms[used] = _log_term(factors.values, row, integer(1), size, level)
                    used += 1
            arc, stride = arc + 1, stride * (starts[parent + 1] - starts[parent])


@subroutine
def _luck(seed: NDArray[np.uint64]) -> float:
    """Uniform on [0, 1), by SplitMix64."""
    seed[0] += np.uint64(0x9E3779B97F4A7C15)
    mixed = (seed[0] ^ seed[0] >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ mixed >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return np.int64((mixed ^ mixed >> np.uint64(31)) >> np.uint64(11)) * 2.0**-53


@subroutine
def _distribution(starts: Ints, values: Floats, lowest: int, variable: int, sums: Ints, chances: Floats) -> None:
    first, size, below = starts[variable], starts[variable + 1] - starts[variable], 0.0
    for level in range(size):
        if lowest == TABLE:
            chances[level] = values[sums[first] + level]
            continue
        log = 0.0 if level == size - 1 else sums[first + level] / UNIT
        upto = 1.0 if log == 0 else 0.0 if log <= LOG_ZERO else np.exp(log)
        chances[abs(lowest - level)], below = upto - below, upto


@subroutine
def _state_at(chances: Floats, size: int, luck: float) -> int:
    picked = 0
    for state in range(size):
        if chances[state] > 0 and luck >= 0:
            picked, luck = state, luck - chances[state]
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
    first, size = factors.starts[variable], factors.starts[variable + 1] - factors.starts[variable]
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
    """Draws these variables given their parents. If one has a column, its distribution also goes into `chances`."""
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
        heap[length], length = heap[(length - 1) // 2], (length - 1) // 2
    heap[length] = variable


@subroutine
def _pop(heap: Ints, length: int) -> int:
    """`length` is what remains."""
    least, place = heap[0], 0
    while 2 * place + 1 < length:
        child = 2 * place + 1 + (2 * place + 2 < length and heap[2 * place + 2] < heap[2 * place + 1])
        if heap[child] >= heap[length]:
            break
        heap[place], place = heap[child], child
    heap[place] = heap[length]
    return least


@subroutine
def _move(factors: Factors, arcs: Arcs, evidence: Evidence, walker: Walker, waiting: int, heat: float) -> None:
    """Tries the proposed states of the first `waiting` variables of the heap."""
    starts, chances, sums, old_sums = factors.starts, walker.chances, walker.sums, walker.old_sums
    prior, likelihood, count = 1.0, 0.0, 0
    while waiting > 0:
        waiting -= 1
        variable = walker.touched[count] = _pop(walker.heap, waiting)
        count += 1
        first, size, lowest = starts[variable], starts[variable + 1] - starts[variable], factors.lowest[variable]
        answer, old, new = evidence.answered[variable], walker.states[variable], walker.proposed[variable]
        walker.old_states[variable] = old
        _distribution(starts, factors.values, lowest, variable, old_sums if walker.queued[variable] else sums, chances)
        likelihood -= _score(answer, chances, evidence.logs[first + old])
        chance, luck = chances[old], 0.0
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
            child, offset = arcs.children[evidence.outgoing[place]], arcs.offsets[evidence.outgoing[place]]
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
        walker.queued[variable], walker.proposed[variable] = 0, NONE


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
    """Moves each case under prior * likelihood ** heat. `scores[case]` gets its log-likelihood and its number of
    impossible answers."""
    starts, states, answered = factors.starts, walker.states, evidence.answered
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
                first, count = arcs.first[variable], arcs.first[variable + 1] - arcs.first[variable]
                for attempt in range(EXCHANGES * count):
                    one = arcs.parents[first + attempt // EXCHANGES]
                    other = arcs.parents[first + int(_luck(walker.seed) * count)]
                    alike = starts[one + 1] - starts[one] == starts[other + 1] - starts[other]
                    if states[one] != states[other] and alike and answered[one] == answered[other] == NONE:
                        walker.proposed[one], walker.proposed[other] = states[other], states[one]
                        walker.heap[0], walker.heap[1] = min(one, other), max(one, other)
                        _move(factors, arcs, evidence, walker, integer(2), heat)
        scores[case, 0] = scores[case, 1] = 0.0
        for variable in evidence.relevant:
            cases[case, variable] = states[variable]
            _distribution(starts, factors.values, factors.lowest[variable], variable, walker.sums, walker.chances)
            score = _score(answered[variable], walker.chances, evidence.logs[starts[variable] + states[variable]])
            scores[case, 0] += score
            scores[case, 1] += score == FLOOR
