"""What every writer needs: nodes in order, names that other tools accept, places on a page, and numbers as text."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable

import numpy as np

from networks.engine.graph import topological_order
from networks.engine.network import Decision, Floats, Network, Table, Utility, Variable
from networks.formats.names import identifiers, listed, quoted_label
from networks.formats.notes import write_notes

AnyNode = Variable | Decision | Utility

NODE_WIDTH = 120
NODE_HEIGHT = 40
_COLUMNS = 12


class Export:
    """`nodes` has parents before children. `ids` and `states` give the file's spelling of each name."""

    def __init__(
        self,
        network: Network,
        reserved: Collection[str] = (),
        spell_states: Callable[[tuple[str, ...]], dict[str, str]] = identifiers,
    ) -> None:
        self.by_id: dict[str, AnyNode] = {**network.variables, **network.decisions, **network.utilities}
        order = topological_order({id_: node.parents for id_, node in self.by_id.items()})
        self.nodes = [self.by_id[id_] for id_ in order]
        self.ids = identifiers(self.by_id, reserved)
        self._states = {n.id: {} if isinstance(n, Utility) else spell_states(n.states) for n in self.nodes}

    @property
    def warnings(self) -> list[str]:
        respelt = [
            quoted_label(self.by_id[id_])
            for id_, states in self._states.items()
            if self.ids[id_] != id_ or any(state != spelt for state, spelt in states.items())
        ]
        message = "Names or states were respelt for the format, and the originals kept beside them"
        return [f"{message}: {listed(respelt)}"] if respelt else []

    def states(self, id_: str) -> list[str]:
        node = self.by_id[id_]
        return [] if isinstance(node, Utility) else [self._states[id_][state] for state in node.states]

    def parents(self, node: AnyNode) -> list[str]:
        return [self.ids[parent] for parent in node.parents]

    def label(self, node: AnyNode) -> str:
        return node.label or node.id

    def holds_label(self, node: AnyNode, written: str) -> list[str]:
        """["label"] if reading the format's label field restores the label, so that the notes need not hold it."""
        return ["label"] if node.label == ("" if written == self.ids[node.id] else written) else []

    def notes(self, node: AnyNode, held: Collection[str] = ()) -> str:
        return write_notes(node, self.ids[node.id], self._states[node.id], held)

    def positions(self) -> dict[str, tuple[int, int]]:
        """Top left corners, in rows by depth, so that the other tool does not open on one heap of nodes."""
        depths: dict[str, int] = {}
        for node in self.nodes:
            depths[node.id] = max((depths[parent] + 1 for parent in node.parents), default=0)
        counts = Counter(depths.values())
        columns = max(_COLUMNS, int(len(depths) ** 0.5))
        free = np.cumsum([0, *(-(-counts[depth] // columns) * columns for depth in range(len(counts)))])
        positions = {}
        for id_, depth in depths.items():
            row, column = divmod(int(free[depth]), columns)
            positions[id_] = (20 + column * (NODE_WIDTH + 30), 20 + row * (NODE_HEIGHT + 50))
            free[depth] += 1
        return positions


def table_in(node: Variable | Utility) -> Floats:
    """The table of a node that `as_tables` has been through."""
    values = node.distribution if isinstance(node, Variable) else node.values
    table = values.probabilities if isinstance(values, Table) else values
    assert isinstance(table, np.ndarray)
    return table


def spelt(values: Floats, separator: str = " ") -> str:
    """The shortest text that reads back as the very same numbers."""
    return separator.join(map(_spelt_number, np.ravel(values).tolist()))


def _spelt_number(value: float) -> str:
    text = repr(float(value) + 0.0)
    return text if "." in text else text.replace("e", ".0e")  # not every tool reads 1e-05


def plain(text: str, banned: Iterable[str]) -> str:
    """One line of printable text, with a space for each character that the format would trip over."""
    banned = set(banned)
    return " ".join("".join(c if c.isprintable() and c not in banned else " " for c in text).split())
