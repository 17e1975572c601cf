"""Causes that no question separates."""

from collections import defaultdict
from collections.abc import Container, Mapping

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
    groups: list[list[str]] = []
    with_same_items: dict[tuple[frozenset[str], frozenset[str]], list[list[str]]] = defaultdict(list)
    for leaf in hierarchy.leaves:
        background = (source for source, _, _ in influences.into[leaf] if source in askable or source in hierarchy)
        rivals = with_same_items[frozenset(signs[leaf]), frozenset(background)]
        if group := next((group for group in rivals if _about_equal(signs[group[0]], signs[leaf])), None):
            group.append(leaf)
        else:
            rivals.append(group := [leaf])
            groups.append(group)
    return [tuple(sorted(group, key=lambda cause: -priors[cause])) for group in groups]


def _about_equal(first: Signs, second: Signs) -> bool:
    return first is second or all(
        abs(sum(chances[state:]) - sum(second[item][state:])) <= SAME_WITHIN + 1e-9
        for item, chances in first.items()
        for state in range(len(chances))
    )
