"""What the helper variables of the exact network share: ids, the tree of causes, and tables over contexts."""

from collections.abc import Sequence
from math import prod

import numpy as np

from acquisition.knowledge.analysis import Analysis
from acquisition.knowledge.conditions import Conditions
from networks.engine.network import Floats, Network
from networks.translation.limits import MAX_HELPER_ENTRIES
from workspace.errors import TooLarge

IF_APPLIES = "/if_applies"  # after the id of a cause or a decision
ONE_FAULT = "/one_fault"  # after the id of the overall problem
OTHER = "/other"  # after the id of a heading: a leaf that a guide adds for "something else under it"


def served_by(id_: str) -> str:
    """The cause or decision that a helper serves. Any other id of a translated network is returned as it is."""
    return id_.partition("/")[0]


class CauseTree:
    """The causes among the gates, headings first: the experts' own, and any `HEADING/other`."""

    def __init__(self, gates: Network, analysis: Analysis) -> None:
        hierarchy = analysis.hierarchy
        self.headings = {cause: hierarchy.ancestors(cause) for cause in hierarchy.order}  # above each, nearest first
        self.children = {cause: set(hierarchy.children[cause]) for cause in hierarchy.order}
        self.conditions = {cause: analysis.conditions[cause] for cause in hierarchy.order}
        for heading in hierarchy.order:
            other = heading + OTHER
            if other in gates.variables:
                self.headings[other] = [heading, *self.headings[heading]]
                self.children[heading].add(other)
                self.children[other] = set()
                self.conditions[other] = self.conditions[heading]
        self.causes = self.headings.keys()
        self.root = hierarchy.root


class TableBudget:
    """Hands out tables until they would together pass the limit."""

    def __init__(self, network: Network) -> None:
        self._network = network
        self._entries = 0

    def zeros(self, parents: Sequence[str], *last_axes: int) -> Floats:
        shape = (*(len(self._network.variables[id_].states) for id_ in parents), *last_axes)
        self._entries += prod(shape)
        if self._entries > MAX_HELPER_ENTRIES:
            raise TooLarge(
                f"“only_when” and “one_fault” would need tables of more than {MAX_HELPER_ENTRIES:,} numbers. "
                "Name fewer contexts in one place or, with “one_fault”, list less background."
            )
        return np.zeros(shape)


def along(vector: Floats, id_: str, axes: Sequence[str]) -> Floats:
    """The vector, shaped to lie along that variable's axis of a table."""
    return vector.reshape([-1 if other == id_ else 1 for other in axes])


def where_holds(conditions: Conditions, axes: Sequence[str], network: Network) -> Floats:
    """1 where the conditions hold and 0 elsewhere. It broadcasts over a table with one axis for each of `axes`."""
    holds = np.ones((1,) * len(axes))
    for id_, allowed in conditions.items():
        vector = np.array([float(state in allowed) for state in network.variables[id_].states])
        holds = holds * along(vector, id_, axes)
    return holds
