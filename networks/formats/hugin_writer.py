"""Writes HUGIN's NET language."""

from collections.abc import Iterator

from networks.engine.network import Decision, Floats, Network, Utility, Variable
from networks.formats.export import NODE_HEIGHT, NODE_WIDTH, AnyNode, Export, plain, spelt, table_in
from networks.formats.names import distinct
from networks.formats.notes import PROPERTY
from networks.formats.recall import with_recall_arcs
from networks.formats.splitting import as_tables

_KINDS = {Variable: "node", Decision: "decision", Utility: "utility"}
_KEYWORDS = (
    *_KINDS.values(),
    "net",
    "potential",
    "discrete",
    "continuous",
    "function",
    "class",
    "instance",
    "temporal",
)


def write_hugin(network: Network) -> tuple[str, list[str]]:
    network, forgotten = with_recall_arcs(network)
    network, split = as_tables(network)
    export = Export(network, _KEYWORDS, _spell_states)
    positions = export.positions()
    bottom = max(y for _, y in positions.values())
    lines = ["net", "{", f"    node_size = ({NODE_WIDTH} {NODE_HEIGHT});", f'    name = "{_text(network.name)}";', "}"]
    for node in export.by_id.values():
        x, y = positions[node.id]
        lines += _declaration(export, node, x, bottom - y)  # HUGIN's y axis points up
    for node in export.by_id.values():
        lines += _potential(export, node)
    return "\n".join(lines) + "\n", forgotten + split + export.warnings


def _text(text: str) -> str:
    """Older versions of HUGIN know no escapes in strings."""
    return plain(text.replace('"', "'"), "\\")


def _spell_states(states: tuple[str, ...]) -> dict[str, str]:
    return dict(zip(states, distinct([_text(state) or "x" for state in states]), strict=True))


def _declaration(export: Export, node: AnyNode, x: int, y: int) -> Iterator[str]:
    label = _text(export.label(node))
    yield from ("", f"{_KINDS[type(node)]} {export.ids[node.id]}", "{")
    yield f'    label = "{label}";'
    yield f"    position = ({x} {y});"
    states = export.states(node.id)
    if states:
        yield "    states = ({});".format(" ".join(f'"{state}"' for state in states))
    notes = export.notes(node, export.holds_label(node, label))
    if notes:
        yield f'    {PROPERTY} = "{notes}";'
    yield "}"


def _potential(export: Export, node: AnyNode) -> Iterator[str]:
    given = f" | {' '.join(export.parents(node))}" if node.parents else ""
    yield from ("", f"potential ({export.ids[node.id]}{given})", "{")
    if not isinstance(node, Decision):
        yield f"    data = {_nested(table_in(node), 12)};"
    yield "}"


def _nested(table: Floats, indent: int) -> str:
    if table.ndim <= 1:
        return f"( {spelt(table)} )"
    return "(" + ("\n" + " " * indent).join(_nested(part, indent + 1) for part in table) + ")"
