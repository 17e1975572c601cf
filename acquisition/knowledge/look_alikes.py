"""Causes that no question separates."""

from collections import defaultdict
from collections.abc import Callable, Container, Hashable, Iterator, Mapping
from itertools import accumulate

import numpy as np

from acquisition.knowledge.conditions import Conditions
from acquisition.knowledge.hierarchy import Hierarchy
from acquisition.knowledge.influences import Influences
from acquisition.knowledge.schema import LinkData

Signs = Mapping[str, tuple[float, ...]]  # item -> chance of each of its abnormal states

# A sign that two causes show about equally often does not tell them apart, whatever the second decimal says.
SAME_WITHIN = 0.2


def find_signs(
    hierarchy: Hierarchy,
    influences: Influences,
    strengths: Callable[[LinkData], tuple[float, ...]],
    askable: Container[str],
    applying: Container[str],
) -> dict[str, Signs]:
    """What each cause shows: by itself, through its headings, or through a symptom that leads to another.

    The overall problem is a given, so it adds nothing. A cause that is not `applying` shows nothing.
    """
    signs: dict[str, Signs] = {}
    for source in reversed(influences.order):
        is_cause = source in hierarchy
        if is_cause and source not in applying:
            signs[source] = {}
            continue
        own: dict[str, tuple[float, ...]] = {source: (1.0,)} if source in askable else {}
        inherited: Signs = {}
        for _, target, link in influences.out_of[source]:
            if link is None:
                inherited = {} if target == hierarchy.root else signs[target]
            elif signs[target] and (is_cause or target not in hierarchy):
                chances = strengths(link)
                if sum(chances) > 0:
                    _add_signs(own, _through(target, chances, signs[target], target in hierarchy, askable))
        signs[source] = _add_signs(dict(inherited), own) if own else inherited
    return {cause: signs[cause] for cause in hierarchy.order}


def _through(item: str, chances: tuple[float, ...], onward: Signs, is_cause: bool, askable: Container[str]) -> Signs:
    """The signs that come of bringing about `item` with these chances. Another cause stands for all that it shows."""
    if is_cause:
        return {item: chances}
    abnormal = sum(chances)
    signs = {other: tuple(abnormal * chance for chance in each) for other, each in onward.items() if other != item}
    return {item: chances, **signs} if item in askable else signs


def _add_signs(signs: dict[str, tuple[float, ...]], more: Signs) -> Signs:
    for item, chances in more.items():
        signs[item] = _highest_of(chances, signs[item]) if item in signs else chances
    return signs


def _highest_of(first: tuple[float, ...], second: tuple[float, ...]) -> tuple[float, ...]:
    """The chances of the abnormal states in the higher of two draws: Pr(at most s) is the product of theirs."""
    at_most = [(1 - sum(first[state:])) * (1 - sum(second[state:])) for state in range(len(first) + 1)]
    return tuple(at_most[state + 1] - at_most[state] for state in range(len(first)))


def find_candidates(
    hierarchy: Hierarchy,
    influences: Influences,
    signs: Mapping[str, Signs],
    priors: Mapping[str, float],
    askable: Container[str],
    conditions: Mapping[str, Conditions],
) -> list[tuple[str, ...]]:
    """The leaves in `conditions`, grouped where signs, background and conditions are the same.

    A group's likeliest comes first.
    """
    with_same_items: dict[Hashable, list[str]] = defaultdict(list)
    for leaf in hierarchy.leaves:
        if leaf in conditions:
            sources = (influence.source for influence in influences.into[leaf])
            background = frozenset(source for source in sources if source in askable or source in conditions)
            with_same_items[frozenset(signs[leaf]), background, frozenset(conditions[leaf].items())].append(leaf)
    groups = (group for leaves in with_same_items.values() for group in _by_strength(leaves, signs))
    return [tuple(sorted(group, key=lambda cause: -priors[cause])) for group in groups]


def _by_strength(leaves: list[str], signs: Mapping[str, Signs]) -> Iterator[list[str]]:
    """Splits leaves with the same signs by their strengths: the first one left takes all that are close to it.

    It works on arrays because in a dense table all the leaves have the same signs.
    """
    if len(leaves) == 1:
        yield leaves
        return
    at_least = [[c for item in signs[leaves[0]] for c in accumulate(reversed(signs[leaf][item]))] for leaf in leaves]
    columns = np.array(at_least).T.copy()  # axes: sign and state, leaf
    left = np.ones(len(leaves), dtype=bool)
    for first in range(len(leaves)):
        if left[first]:
            close = np.flatnonzero(left)
            for column in columns:
                close = close[np.abs(column[close] - column[first]) <= SAME_WITHIN + 1e-9]
            left[close] = False
            yield [leaves[position] for position in close]
