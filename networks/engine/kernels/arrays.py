"""The flat data that kernels read.

A *code* numbers one state of one variable: the states of variable v are `starts[v]` to `starts[v + 1]`.
A *slot* is an axis of a factor. With n variables, slot v is variable v itself, and slot n + v is the highest draw
so far of gate v, lowest state first. Factors that share such a slot combine by taking the higher draw.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from networks.engine.network import Floats

Ints = NDArray[np.int64]
Indices = NDArray[np.uint32]  # unsigned, so that Numba does not test each one for being negative
Records = NDArray[Any]
States = NDArray[np.int16]  # by case and variable: the position of its state

TABLE = -1  # in `Factors.lowest`: the variable has a table, not a gate
NONE = -1
# Two marks that take the place of the state at which a plan fixes a variable.
FREE = -1
LEFT_OUT = -2
HOT = 1024  # the place of the one amid zeros in `Factors.values`; more than any number of states


class Factors(NamedTuple):
    """A network. A table is one factor. A gate is a closing factor (highest draw, variable), which holds the leak,
    and then one factor (parent, draw) for each parent. Parents come before their children."""

    starts: Ints  # by variable
    owners: Ints  # by code: its variable
    lowest: Ints  # by variable
    first_factor: Ints  # by variable
    first_slot: Ints  # by factor
    slots: Ints
    offsets: Ints  # by factor: where its numbers begin, in row-major order
    values: Floats  # begins with a one amid zeros, from which any one-hot vector can be cut


# A factor, or the product of two operands with at most one slot summed out. Operand 0 is the number one.
OPERAND = np.dtype(
    [(name, np.int64) for name in ("first", "last", "left", "right", "summed", "offset")]
    + [(name, np.float64) for name in ("size", "work", "key")]
)
AXIS = np.dtype([("slot", np.int64), ("stride", np.int64)])


class Tree(NamedTuple):
    """An order of multiplication. Here slots are renumbered in the order in which they are summed out."""

    operands: Records  # factors, then products; the last is the root
    axes: Records  # each operand's, from `first` to `last`, by rising slot
    sizes: Ints  # by slot
    variables: Ints  # by slot: its variable, or NONE for a gate's draw


# Node 0 stands for a missing child, and its message is row 0, always one. Node 1 is the root; parents come first.
NODE = np.dtype(
    [(name, np.int32) for name in ("left", "right", "parent", "variable", "code", "states", "segment")]
    + [(name, np.uint32) for name in ("first_row", "last_row")]
)
# One term of a message: row += value * likelihood of its state * left child's row * right child's row.
ENTRY = np.dtype([("row", np.uint32), ("left", np.uint32), ("right", np.uint32)])


class Plan(NamedTuple):
    """A binary junction tree that lists only the entries that can be above zero."""

    nodes: Records
    segments: Indices  # a node's entries for state s run from `segments[segment + s]` to the next
    entries: Records
    values: Floats  # by entry
    homes: Ints  # by variable: the node that sums it out, or 0 if the plan leaves it out
    prior: Floats  # by row: the messages with no evidence but the plan's own
    scales: Floats  # by node: what its prior message was multiplied by


class Request(NamedTuple):
    """What a query asks for. Each lane after the first rules out some more codes."""

    targets: Ints
    columns: Ints  # by target: where its states begin in the result
    first_excluded: Ints  # by lane
    excluded: Ints
