"""How much hangs on each number. Worked out from the table alone, so that it is quick at any size.

A diagnosis changes where two causes fit the findings about equally. How often that happens to causes c and d is about
their Bhattacharyya overlap, sqrt(share(c) share(d)) exp(-|v(c) - v(d)|² / 2), where v holds sqrt(-log(1 - strength))
for each sign. A number's stake is the overlap that it bears on, times how far wrong it may tip the odds.
"""

from collections import defaultdict
from math import log, sqrt
from typing import NamedTuple

import numpy as np

from acquisition.knowledge.analysis import Analysis
from acquisition.knowledge.slots import Slot

# How far a guess of each kind tends to be off, against a guessed rate. Chosen on synthetic plants.
RATE = 1.0
STRENGTH = 0.3
BACKGROUND = 0.3
UNEXPLAINED = 0.1
SUREST = 0.99
_NO_SIGN = {"": 1.0}  # which makes causes without any sign each other's rivals


class Stake(NamedTuple):
    diagnosis: float = 0  # in which cause is named
    advice: float = 0  # in what is asked and recommended, for numbers that cannot change a diagnosis


def stakes_of(analysis: Analysis) -> dict[Slot, Stake]:
    tree = analysis.hierarchy
    shares = _shares(analysis)
    contested = defaultdict(float, zip(tree.leaves, _overlaps(analysis, shares), strict=True))
    for cause in reversed(tree.order[1:]):
        contested[tree.parent[cause] or ""] += contested[cause]
    diagnosis = {}
    for id_ in analysis.names:
        slot = Slot("base", id_)
        if id_ in tree and tree.is_leaf(id_):
            diagnosis[slot] = RATE * contested[id_]
        elif analysis.influences.into[id_]:  # what no listed cause explains misleads only as often as it happens
            diagnosis[slot] = UNEXPLAINED * analysis.numbers[slot].value
    for link in analysis.knowledge.links:
        slot = Slot("strength", *link.ends)
        at_stake = contested[link.cause]
        if link.cause in tree and not tree.is_leaf(link.cause):
            at_stake /= tree.size(link.cause)  # its sub-causes, which are each other's rivals, all share the sign
        if link.role == "background":
            diagnosis[slot] = BACKGROUND * at_stake * analysis.priors[link.item]
        else:
            diagnosis[slot] = STRENGTH * at_stake
    return {slot: Stake(diagnosis.get(slot, 0), _advice(slot, analysis, shares)) for slot in analysis.numbers}


def _shares(analysis: Analysis) -> dict[str, float]:
    """Of all breakdowns, for each cause with those under it."""
    tree = analysis.hierarchy
    priors = analysis.priors
    total = sum(priors[leaf] for leaf in tree.leaves) or 1
    shares = defaultdict(float, {leaf: priors[leaf] / total for leaf in tree.leaves})
    for cause in reversed(tree.order[1:]):
        shares[tree.parent[cause] or ""] += shares[cause]
    return shares


def _overlaps(analysis: Analysis, shares: dict[str, float]) -> list[float]:
    leaves = analysis.hierarchy.leaves
    vectors = [
        {item: sqrt(-log(1 - min(sum(chances), SUREST))) for item, chances in analysis.signs[leaf].items()} or _NO_SIGN
        for leaf in leaves
    ]
    showing: dict[str, dict[int, float]] = defaultdict(dict)
    for number, vector in enumerate(vectors):
        for item, length in vector.items():
            showing[item][number] = length
    columns = {item: (np.array(list(rows)), np.array(list(rows.values()))) for item, rows in showing.items()}
    squares = np.array([sum(length**2 for length in vector.values()) for vector in vectors])
    roots = np.sqrt([shares[leaf] for leaf in leaves])
    overlaps = []
    for number, vector in enumerate(vectors):
        products = np.zeros(len(leaves))
        for item, length in vector.items():
            rows, lengths = columns[item]
            products[rows] += length * lengths
        products[number] = 0
        rivals = np.flatnonzero(products)
        closeness = np.exp(products[rivals] - (squares[rivals] + squares[number]) / 2)
        overlaps.append(float(roots[number] * (roots[rivals] * closeness).sum()))
    return overlaps


def _advice(slot: Slot, analysis: Analysis, shares: dict[str, float]) -> float:
    """The share of breakdowns in which the number comes into play."""
    if slot.quantity == "action_cost":
        return sum(shares[fix.cause] for fix in analysis.actions[slot.subject].fixes)
    if slot.quantity == "success":
        return shares[slot.target]
    if slot.subject in analysis.observations:
        influences = analysis.influences
        return sum(
            shares[a] + shares[b] for a, b, _ in (*influences.into[slot.subject], *influences.out_of[slot.subject])
        )
    return shares[slot.subject] if analysis.hierarchy.is_leaf(slot.subject) else 0
