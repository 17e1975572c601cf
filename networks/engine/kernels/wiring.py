"""From a tree of products to a plan: list each entry that can be above zero, with the rows that it reads and writes."""

import numpy as np

from networks.engine.kernels import integer, kernel, subroutine
from networks.engine.kernels.arrays import NONE, Factors, Indices, Ints, Plan, Tree

INNER = 256  # a product's cells are an outer list times an inner list of about this length
# A cell's mark: always zero, or possibly above zero. Once it has a row in its message, the mark is that row plus 2.
DEAD = 0
ALIVE = 1


@subroutine
def _extend(cells: Ints, count: int, size: int, steps: tuple[int, int, int], pairs: bool) -> int:
    """Adds an outer axis to `cells`, a flat list of triples: the places in (product, left operand, right operand).

    `steps` are the axis's strides in those three. With `pairs` the axis is a gate's draw in both operands, so every
    pair of draws is listed, and the product takes the higher. Returns the new number of triples.
    """
    end = 3 * count
    for left in range(size):
        for right in range(0 if pairs else left, size if pairs else left + 1):
            for place in range(0, 3 * count if left + right > 0 else 0, 3):
                cells[end] = cells[place] + max(left, right) * steps[0]
                cells[end + 1] = cells[place + 1] + left * steps[1]
                cells[end + 2] = cells[place + 2] + right * steps[2]
                end += 3
    return end // 3


@subroutine
def _list_cells(tree: Tree, operand: int, bases: Ints, inner: Ints, outer: Ints) -> tuple[int, int, int, int]:
    """Lists a product's cells as triples, in two lists: each cell is an `outer` triple plus an `inner` one.

    Returns the two lists' lengths, and the steps of the left and right place from one summed state to the next.
    """
    axes = tree.axes
    product = tree.operands[operand]
    left, right = tree.operands[product.left], tree.operands[product.right]
    inner[0] = inner[1] = inner[2] = 0
    outer[0] = bases[operand]
    outer[1] = bases[product.left]
    outer[2] = bases[product.right]
    i = left.last - 1
    j = right.last - 1
    inners = integer(1)
    outers = integer(1)
    for place in range(product.last - 1, product.first - 1, -1):
        slot = axes[place].slot
        in_left = i >= left.first and axes[i].slot == slot
        in_right = j >= right.first and axes[j].slot == slot
        steps = (axes[place].stride, axes[i].stride if in_left else 0, axes[j].stride if in_right else 0)
        pairs = in_left and in_right and tree.variables[slot] == NONE
        if inners < INNER:
            inners = _extend(inner, inners, tree.sizes[slot], steps, pairs)
        else:
            outers = _extend(outer, outers, tree.sizes[slot], steps, pairs)
        i -= in_left
        j -= in_right
    return inners, outers, axes[i].stride if i >= left.first else 0, axes[j].stride if j >= right.first else 0


@subroutine
def _mark_alive(tree: Tree, operand: int, bases: Ints, inner: Ints, outer: Ints, marks: Indices) -> None:
    """A cell of the product is alive if, for some summed state, its left and right cells both are."""
    inners, outers, left_step, right_step = _list_cells(tree, operand, bases, inner, outer)
    summed = tree.operands[operand].summed
    for state in range(1 if summed == NONE else tree.sizes[summed]):
        for far in range(0, 3 * outers, 3):
            row = outer[far]
            left = outer[far + 1] + state * left_step
            right = outer[far + 2] + state * right_step
            for near in range(0, 3 * inners, 3):
                both = marks[np.uint64(left + inner[near + 1])] & marks[np.uint64(right + inner[near + 2])]
                marks[np.uint64(row + inner[near])] |= both


@kernel
def wire(factors: Factors, tree: Tree, marks: Indices, inner: Ints, outer: Ints, plan: Plan) -> tuple[int, int]:
    """Fills the plan and returns its numbers of entries and rows, or NONE if its entries have too little room.

    Upward, a cell is marked alive if some product below it is above zero. Downward, it gets a row when an entry
    of its parent first reads it. `marks` starts as zeros, with a cell for each value and each message's every row.
    """
    operands = tree.operands
    values = factors.values
    nodes = plan.nodes
    entries = plan.entries
    bases = np.zeros(len(operands), np.int64)
    cells = len(values)
    top = len(operands)
    for place in range(cells):
        marks[place] = ALIVE if values[place] > 0 else DEAD
    for operand in range(top):
        bases[operand] = operands[operand].offset
        if bases[operand] == NONE:
            bases[operand] = cells
            cells = cells + int(operands[operand]["size"])
            _mark_alive(tree, operand, bases, inner, outer, marks)
    marks[cells - 1] = 2
    nodes[0].last_row = 1
    nodes[1].first_row = 1
    nodes[1].last_row = 2
    count = 0
    rows = 2
    segment = 0
    for number in range(1, len(nodes)):
        node = nodes[number]
        product = operands[top - number]
        node.left = top - product.left if operands[product.left].offset == NONE else 0
        node.right = top - product.right if operands[product.right].offset == NONE else 0
        variable = NONE if product.summed == NONE else tree.variables[product.summed]
        node.variable = variable
        node.segment = segment
        node.states = 1
        node.code = len(factors.owners)
        if variable != NONE:
            node.states = tree.sizes[product.summed]
            node.code = factors.starts[variable]
            plan.homes[variable] = number
        inners, outers, left_step, right_step = _list_cells(tree, top - number, bases, inner, outer)
        first = count
        left_rows = 0
        right_rows = 0
        for state in range(1 if product.summed == NONE else tree.sizes[product.summed]):
            if state < node.states:
                plan.segments[segment] = count
                segment += 1
            for far in range(0, 3 * outers, 3):
                if count + inners > len(entries):
                    return NONE, NONE
                row = outer[far]
                left = outer[far + 1] + state * left_step
                right = outer[far + 2] + state * right_step
                for near in range(0, 3 * inners, 3):
                    mark = marks[np.uint64(row + inner[near])]
                    one, other = np.uint64(left + inner[near + 1]), np.uint64(right + inner[near + 2])
                    if (mark <= ALIVE) | (marks[one] == DEAD) | (marks[other] == DEAD):
                        continue
                    if node.left != 0 and marks[one] == ALIVE:
                        marks[one] = left_rows + 2
                        left_rows += 1
                    if node.right != 0 and marks[other] == ALIVE:
                        marks[other] = right_rows + 2
                        right_rows += 1
                    entry = entries[np.uint64(count)]
                    value = (1.0 if node.left else values[one]) * (1.0 if node.right else values[other])
                    plan.values[np.uint64(count)] = value
                    entry.row = node.first_row + mark - 2
                    entry.left = marks[one] - 2 if node.left else 0
                    entry.right = marks[other] - 2 if node.right else 0
                    count += 1
        for place in range(np.uint64(first), np.uint64(count)):
            entries[place].left += rows if node.left else 0
            entries[place].right += rows + left_rows if node.right else 0
        for child, size in ((node.left, left_rows), (node.right, right_rows)):
            if child != 0:
                nodes[child].parent = number
                nodes[child].first_row = rows
                nodes[child].last_row = rows + size
                rows += size
    plan.segments[segment] = count
    return count, rows
