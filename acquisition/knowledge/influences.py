"""What influences what: the hierarchy's arcs and the links, with repeats left out and cycles broken."""

from collections.abc import Iterable, Mapping
from graphlib import TopologicalSorter
from typing import NamedTuple

from acquisition.knowledge.cycles import Arc, break_cycles, refuse_link_cycle
from acquisition.knowledge.hierarchy import Hierarchy
from acquisition.knowledge.schema import LinkData, Role
from acquisition.knowledge.slots import Slot


class Influence(NamedTuple):
    source: str
    target: str
    link: LinkData | None  # None for the arc from a cause to its heading

    @property
    def slot(self) -> Slot | None:
        return Slot("strength", self.source, self.target) if self.link else None


class Influences:
    """An acyclic graph over the ids of `names`. Raises LinkCycle if links alone go round in a circle."""

    def __init__(self, hierarchy: Hierarchy, links: Iterable[LinkData], names: Mapping[str, str]) -> None:
        self.roles: dict[str, set[Role]] = {id_: set() for id_ in names}
        self.repeats: list[LinkData] = []
        distinct = self._distinct(links, hierarchy)
        refuse_link_cycle(distinct.values(), names)
        self.broken = break_cycles(hierarchy, list(distinct))
        self.into: dict[str, list[Influence]] = {id_: [] for id_ in names}
        self.out_of: dict[str, list[Influence]] = {id_: [] for id_ in names}
        top = self._add_hierarchy(hierarchy)
        for (source, target), link in distinct.items():
            if source in top and top[source] == top.get(target) and hierarchy.is_under(source, target):
                self.repeats.append(link)  # a heading further up is already certain when the cause is present
            else:
                self._add(Influence(source, target, link))
        sources = {id_: [influence.source for influence in into] for id_, into in self.into.items()}
        self.order = tuple(TopologicalSorter(sources).static_order())

    def _distinct(self, links: Iterable[LinkData], hierarchy: Hierarchy) -> dict[Arc, LinkData]:
        """One link for each pair of ends: the first that gives a strength, or else the first."""
        distinct: dict[Arc, LinkData] = {}
        for link in links:
            self.roles[link.item].add(link.role)
            ends = link.ends
            source, target = ends
            earlier = distinct.get(ends)
            if hierarchy.parent.get(source) == target:
                self.repeats.append(link)
            elif earlier is None:
                distinct[ends] = link
            elif earlier.strength is None and link.strength is not None:
                self.repeats.append(earlier)
                distinct[ends] = link
            else:
                self.repeats.append(link)
        return distinct

    def _add_hierarchy(self, hierarchy: Hierarchy) -> dict[str, str]:
        """Returns the highest heading that each cause still reaches."""
        cut_off = {arc.cause for arc in self.broken}
        top: dict[str, str] = {}
        for cause in hierarchy.order:
            heading = hierarchy.parent[cause]
            if heading is None or cause in cut_off:
                top[cause] = cause
            else:
                top[cause] = top[heading]
                self._add(Influence(cause, heading, None))
        return top

    def _add(self, influence: Influence) -> None:
        self.into[influence.target].append(influence)
        self.out_of[influence.source].append(influence)
