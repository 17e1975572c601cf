"""Writes BIF in the row form, which every reader of the format takes."""

from collections.abc import Iterator
from itertools import product

from networks.engine.network import Network, Variable
from networks.formats.export import Export, plain, spelt, table_in
from networks.formats.names import identifiers
from networks.formats.notes import PROPERTY
from networks.formats.splitting import as_tables, without_decisions

_KEYWORDS = ("network", "variable", "probability", "property", "type", "discrete", "default", "table")


def write_bif(network: Network) -> tuple[str, list[str]]:
    network, left_out = without_decisions(network)
    network, split = as_tables(network)
    export = Export(network, _KEYWORDS, lambda states: identifiers(states, _KEYWORDS))
    lines = [f"network {identifiers([network.name or 'unnamed'], _KEYWORDS).popitem()[1]} {{", "}"]
    for write in (_variable, _probability):
        lines += [line for variable in network.variables.values() for line in write(export, variable)]
    return "\n".join(lines) + "\n", left_out + split + export.warnings


def _variable(export: Export, variable: Variable) -> Iterator[str]:
    states = export.states(variable.id)
    label = plain(export.label(variable), '"\\;{}/')
    yield f"variable {export.ids[variable.id]} {{"
    yield f"  type discrete [ {len(states)} ] {{ {', '.join(states)} }};"
    if label not in ("", export.ids[variable.id]):
        yield f'  property label = "{label}";'
    notes = export.notes(variable, export.holds_label(variable, label))
    if notes:
        yield f'  property {PROPERTY} = "{notes}";'
    yield "}"


def _probability(export: Export, variable: Variable) -> Iterator[str]:
    given = f" | {', '.join(export.parents(variable))}" if variable.parents else ""
    rows = table_in(variable).reshape(-1, len(variable.states))
    yield f"probability ( {export.ids[variable.id]}{given} ) {{"
    for states, row in zip(product(*map(export.states, variable.parents)), rows, strict=True):
        yield f"  ({', '.join(states)}) {spelt(row, ', ')};" if states else f"  table {spelt(row, ', ')};"
    yield "}"
