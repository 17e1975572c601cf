"""Causes that no question separates."""

from collections import defaultdict
from collections.abc import Container, Iterator, Mapping
from itertools import accumulate

import numpy as np

from acquisition.knowledge.guesses import Number
from acquisition.knowledge.hierarchy import Hierarchy
from acquisition.knowledge.influences import Influences
from acquisition.knowledge.slots import Slot

Signs = Mapping[str, tuple[float, ...]]  # item -> chance of each of its abnormal states

# A sign that two causes show about equally often does not tell them apart, whatever the second decimal says.
SAME_WITHIN = 0.2


def find_signs(
    hierarchy: Hierarchy, influences: Influences, numbers: Mapping[Slot, Number], askable: Container[str]
) -> dict[str, Signs]:
    """What each cause shows, by itself or through its headings. The overall problem is a given, so it adds nothing."""
    signs: dict[str, Signs] = {}
    for source in reversed(influences.order):
        own: dict[str, tuple[float, ...]] = {source: (1.0,)} if source in askable else {}
        inherited: Signs = {}
        for _, target, link in influences.out_of[source] if source in hierarchy else ():
            if link is None:
                inherited = {} if target == hierarchy.root else signs[target]
            elif signs[target] and (strength := numbers[Slot("strength", source, target)]).value > 0:
                own[target] = strength.values
        both = {item: _highest_of(own[item], inherited[item]) for item in own if item in inherited}
        signs[source] = {**inherited, **own, **both} if own else inherited
    return {cause: signs[cause] for cause in hierarchy.order}


def _highest_of(first: tuple[float, ...], second: tuple[float, ...]) -> tuple[float, ...]:
    at_most = [(1 - sum(first[state:])) * (1 - sum(second[state:])) for state in range(len(first) + 1)]
    return tuple(at_most[state + 1] - at_most[state] for state in range(len(first)))


def find_candidates(
    hierarchy: Hierarchy,
    influences: Influences,
    signs: Mapping[str, Signs],
    priors: Mapping[str, float],
    askable: Container[str],
) -> list[tuple[str, ...]]:
    """All leaves, grouped where they have the same signs and the same background. A group's likeliest comes first."""
    with_same_items: dict[tuple[frozenset[str], frozenset[str]], list[str]] = defaultdict(list)
    for leaf in hierarchy.leaves:
        background = (source for source, _, _ in influences.into[leaf] if source in askable or source in hierarchy)
        with_same_items[frozenset(signs[leaf]), frozenset(background)].append(leaf)
    groups = (group for leaves in with_same_items.values() for group in _by_strength(leaves, signs))
    return [tuple(sorted(group, key=lambda cause: -priors[cause])) for group in groups]


def _by_strength(leaves: list[str], signs: Mapping[str, Signs]) -> Iterator[list[str]]:
    """The first leaf left takes all that are close to it. In a dense table of percentages, every leaf comes here."""
    if len(leaves) == 1:
        yield leaves
        return
    at_least = [[c for item in signs[leaves[0]] for c in accumulate(reversed(signs[leaf][item]))] for leaf in leaves]
    columns, left = np.array(at_least).T.copy(), np.ones(len(leaves), dtype=bool)
    for first in range(len(leaves)):
        if left[first]:
            close = np.flatnonzero(left)
            for column in columns:
                close = close[np.abs(column[close] - column[first]) <= SAME_WITHIN + 1e-9]
            left[close] = False
            yield [leaves[position] for position in close]
