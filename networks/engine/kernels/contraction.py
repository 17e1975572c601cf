"""From an elimination order to a binary tree of products. Only shapes are read here, never numbers."""

import numpy as np

from networks.engine.kernels import integer, kernel, subroutine
from networks.engine.kernels.arrays import FREE, HOT, LEFT_OUT, NONE, TABLE, Factors, Ints, Records, Tree

MOST_AXES = 64
PARTNERS = 8  # how many of the next smallest operands are tried as a partner


@kernel
def mark_ancestors(factors: Factors, marks: Ints) -> None:
    """Sets `marks[variable]` for every variable above a marked one."""
    for variable in range(len(marks) - 1, -1, -1):
        if marks[variable]:
            first = factors.first_factor[variable]
            last = factors.first_factor[variable + 1]
            for place in range(factors.first_slot[first], factors.first_slot[last]):
                if factors.slots[place] < len(marks):
                    marks[factors.slots[place]] = 1


@kernel
def select(factors: Factors, fixed: Ints, first_axis: Ints, slots: Ints, strides: Ints, offsets: Ints) -> int:
    """Lists the factors of the variables not left out, sliced at `fixed[variable]`, and returns their number.

    Factor f has the axes `first_axis[f]` up to `first_axis[f + 1]` of `slots` and `strides`. Its numbers begin at
    `abs(offsets[f])`; a minus sign marks a gate's closing factor. A fixed variable keeps a one-hot factor, so that
    the rest of the engine can treat it like any other.
    """
    count = 1
    used = 0
    total = len(fixed)
    first_axis[0] = 0
    first_axis[1] = 0
    offsets[0] = HOT
    for variable in range(total):
        if fixed[variable] == LEFT_OUT:
            continue
        for factor in range(factors.first_factor[variable], factors.first_factor[variable + 1]):
            offset = factors.offsets[factor]
            stride = 1
            for place in range(factors.first_slot[factor + 1] - 1, factors.first_slot[factor] - 1, -1):
                slot = factors.slots[place]
                owner = slot if slot < total else variable
                if slot < total and fixed[slot] != FREE:
                    offset += stride * fixed[slot]
                elif slot < total or fixed[variable] != factors.lowest[variable]:  # else every draw is the lowest
                    slots[used] = slot
                    strides[used] = stride
                    used += 1
                stride *= factors.starts[owner + 1] - factors.starts[owner]
            closing = factors.lowest[variable] != TABLE and factor == factors.first_factor[variable]
            offsets[count] = -offset if closing else offset
            first_axis[count + 1] = used
            count += 1
        if fixed[variable] != FREE:
            slots[used] = variable
            strides[used] = 1
            used += 1
            offsets[count] = HOT - fixed[variable]
            first_axis[count + 1] = used
            count += 1
    return count


@subroutine
def _measure(tree: Tree, operand: Records) -> None:
    """Fills the operand's size, and a key that sorts by size and puts operands with the same slots side by side."""
    size = 1.0
    digest = 0
    for place in range(operand["first"], operand["last"]):
        size *= tree.sizes[tree.axes[place].slot]
        digest = (digest * 31 + tree.axes[place].slot * 40503) & 0xFFFFF
    operand["size"] = size
    operand["key"] = size + digest / 0x100000


@subroutine
def _multiply(tree: Tree, made: int, left: int, right: int, summed: int) -> None:
    """Makes operand `made`, the product of two others: its slots are all of theirs but `summed`."""
    axes = tree.axes
    product = tree.operands[made]
    first = tree.operands[left]
    second = tree.operands[right]
    i = first.first
    j = second.first
    end = tree.operands[made - 1].last
    work = 1.0
    product.first = end
    while (i < first.last or j < second.last) and end - product.first < MOST_AXES:
        one = axes[i].slot if i < first.last else len(tree.sizes)
        other = axes[j].slot if j < second.last else len(tree.sizes)
        slot = min(one, other)
        i += one == slot
        j += other == slot
        work *= tree.sizes[slot]
        if slot != summed:
            axes[end].slot = slot
            end += 1
            if one == other and tree.variables[slot] == NONE:
                work *= tree.sizes[slot]  # every pair of draws
    stride = 1
    for place in range(end - 1, product.first - 1, -1):
        axes[place].stride = stride
        stride *= tree.sizes[axes[place].slot]
    product.last = end
    product.left = left
    product.right = right
    product.summed = summed
    product.offset = NONE
    product.work = work
    _measure(tree, product)


@subroutine
def _saving(tree: Tree, left: int, right: int, uses: Ints, whole: float) -> float:
    """Entries saved by multiplying two operands before they meet the rest of their bucket, of `whole` entries."""
    axes = tree.axes
    first = tree.operands[left]
    second = tree.operands[right]
    i = first.first
    j = second.first
    work = first_draws = second_draws = joint_draws = 1.0
    while i < first.last or j < second.last:
        one = axes[i].slot if i < first.last else len(tree.sizes)
        other = axes[j].slot if j < second.last else len(tree.sizes)
        slot = min(one, other)
        i += one == slot
        j += other == slot
        size = tree.sizes[slot]
        work *= size
        if tree.variables[slot] == NONE and uses[slot] > 1:
            first_draws *= size if one == slot else 1
            second_draws *= size if other == slot else 1
            joint_draws *= size if one != other or uses[slot] > 2 else 1
            work *= size if one == other else 1
    return whole * (first_draws + second_draws - joint_draws) - work


@subroutine
def _count_uses(tree: Tree, operand: int, uses: Ints, change: int) -> float:
    """Adds `change` to `uses[slot]` for the operand's slots. Returns the joint size of those that were unused."""
    fresh = 1.0
    for place in range(tree.operands[operand].first, tree.operands[operand].last):
        slot = tree.axes[place].slot
        fresh *= tree.sizes[slot] if uses[slot] == 0 else 1
        uses[slot] += change
    return fresh


@subroutine
def _enqueue(operands: Records, queue: Ints, front: int, back: int, operand: int) -> None:
    """Keeps the queue sorted by key. An operand goes behind its equals, so that many equals form a balanced tree."""
    while back > front and operands[queue[back - 1]].key > operands[operand].key:
        queue[back] = queue[back - 1]
        back -= 1
    queue[back] = operand


@subroutine
def _multiply_all(tree: Tree, made: int, queue: Ints, back: int, summed: int, uses: Ints) -> tuple[int, int]:
    """Small operands pair up while that saves work; the rest join the largest one by one. Returns (product, made)."""
    whole = 1.0
    front = 0
    aside = 0
    more = integer(1)
    fewer = integer(-1)
    if back > 2:
        for place in range(back):
            whole *= _count_uses(tree, queue[place], uses, more)
            _enqueue(tree.operands, queue, integer(0), place, queue[place])
        while front < back:
            smallest = queue[front]
            partner = NONE
            best = -0.5  # a tie pairs up too, for balance
            front += 1
            for place in range(front, min(front + PARTNERS, back) if aside + back - front > 1 else front):
                saving = _saving(tree, smallest, queue[place], uses, whole)
                if saving > best:
                    partner = place
                    best = saving
            if partner == NONE:
                queue[aside] = smallest
                aside += 1
                continue
            _multiply(tree, made, smallest, queue[partner], integer(NONE))
            _count_uses(tree, smallest, uses, fewer)
            _count_uses(tree, queue[partner], uses, fewer)
            _count_uses(tree, made, uses, more)
            for place in range(partner, front, -1):
                queue[place] = queue[place - 1]
            _enqueue(tree.operands, queue, front + 1, back, made)
            front += 1
            back += 1
            made += 1
        back = aside
        for place in range(back):
            _count_uses(tree, queue[place], uses, fewer)
    product = queue[back - 1]
    for place in range(back - 2, -1, -1):
        _multiply(tree, made, product, queue[place], summed if place == 0 else NONE)
        product = made
        made += 1
    if back == 1 and summed != NONE:
        _multiply(tree, made, product, integer(0), summed)
        product = made
        made += 1
    return product, made


@subroutine
def _file(tree: Tree, operand: int, heads: Ints, following: Ints) -> None:
    """Puts the operand into the bucket of its first slot. The last bucket is for operands with no slot."""
    record = tree.operands[operand]
    bucket = tree.axes[record.first].slot if record.first < record.last else len(tree.sizes)
    following[operand] = heads[bucket]
    heads[bucket] = operand


@kernel
def contract(starts: Ints, order: Ints, first_axis: Ints, slots: Ints, strides: Ints, offsets: Ints, tree: Tree) -> int:
    """Bucket elimination on shapes: fills the tree, and returns its number of operands.

    `order[step]` is a variable, and the other arrays are from `select`. Step s has two buckets: 2s combines the
    variable's draws if it is a gate, and 2s + 1 sums the variable out.
    """
    total = len(order)
    made = len(offsets)
    ranks = np.zeros(2 * total, np.int64)  # by slot: its new number, which is also its bucket
    uses = np.zeros(2 * total, np.int64)
    heads = np.zeros(2 * total + 1, np.int64)  # by bucket: its first operand; `following` has the next of each
    closings = np.zeros(2 * total + 1, np.int64)  # by bucket: its gate's closing factor
    following = np.zeros(len(tree.operands), np.int64)
    queue = np.zeros(2 * made + 2, np.int64)
    for step in range(total):
        variable = order[step]
        ranks[total + variable] = 2 * step
        ranks[variable] = 2 * step + 1
        tree.sizes[2 * step] = tree.sizes[2 * step + 1] = starts[variable + 1] - starts[variable]
        tree.variables[2 * step] = NONE
        tree.variables[2 * step + 1] = variable
    for factor in range(made):
        operand = tree.operands[factor]
        operand.first = first_axis[factor]
        operand.last = first_axis[factor + 1]
        operand.offset = abs(offsets[factor])
        operand.work = 0.0
        for given in range(operand.first, operand.last):
            place = given
            while place > operand.first and tree.axes[place - 1].slot > ranks[slots[given]]:
                tree.axes[place].slot = tree.axes[place - 1].slot
                tree.axes[place].stride = tree.axes[place - 1].stride
                place -= 1
            tree.axes[place].slot = ranks[slots[given]]
            tree.axes[place].stride = strides[given]
        _measure(tree, operand)
        if offsets[factor] < 0 and operand.first < operand.last:
            closings[tree.axes[operand.first].slot] = factor
        elif factor > 0:
            _file(tree, factor, heads, following)
    for bucket in range(2 * total + 1):
        waiting = 0
        member = heads[bucket]
        while member != 0:
            queue[waiting] = member
            member = following[member]
            waiting += 1
        if waiting > 0:
            summed = bucket if bucket % 2 == 1 else NONE
            product, made = _multiply_all(tree, made, queue, waiting, summed, uses)
            if closings[bucket] != 0:
                _multiply(tree, made, product, closings[bucket], bucket)
                product = made
                made += 1
            _file(tree, product, heads, following)
    _multiply(tree, made, heads[2 * total], integer(0), integer(NONE))
    return made + 1
