"""Networks to and from pgmpy. It takes seconds to import, so that waits until it is needed."""

import warnings
from typing import Any

import numpy as np

from networks.engine.network import Network
from networks.formats.export import table_in
from networks.formats.parsed_network import Node, ParsedNetwork
from networks.formats.splitting import as_tables, without_decisions
from workspace.errors import InputError


def to_pgmpy(network: Network) -> Any:
    """A `DiscreteBayesianNetwork` with the same beliefs. A `UserWarning` says what it could not hold."""
    network, left_out = without_decisions(network)
    network, split = as_tables(network)
    for message in left_out + split:
        warnings.warn(f"pgmpy: {message}", stacklevel=3)
    return pgmpy_model(network)


def pgmpy_model(network: Network) -> Any:
    """The pgmpy model of a network that holds only variables with tables."""
    import networkx
    from pgmpy.factors.discrete import TabularCPD
    from pgmpy.models import DiscreteBayesianNetwork

    variables = network.variables
    model = DiscreteBayesianNetwork()
    model.name = network.name
    model.add_nodes_from(variables)
    # pgmpy's own methods search for a cycle at each arc, and through all tables at each table.
    networkx.DiGraph.add_edges_from(model, [(parent, id_) for id_, v in variables.items() for parent in v.parents])
    model.cpds = [
        TabularCPD(
            id_,
            len(variable.states),
            table_in(variable).reshape(-1, len(variable.states)).T,
            evidence=list(variable.parents) or None,
            evidence_card=[len(variables[parent].states) for parent in variable.parents] or None,
            state_names={name: list(variables[name].states) for name in (id_, *variable.parents)},
        )
        for id_, variable in variables.items()
    ]
    return model


def from_pgmpy(model: Any) -> tuple[Network, list[str]]:
    from pgmpy.models import DiscreteBayesianNetwork

    if not isinstance(model, DiscreteBayesianNetwork) or type(model).__name__ == "FunctionalBayesianNetwork":
        raise InputError(f"Only a DiscreteBayesianNetwork can be taken from pgmpy, not a {type(model).__name__}")
    parsed = ParsedNetwork(str(model.name or ""))
    tables = {cpd.variable: cpd for cpd in model.get_cpds()}
    for name in model.nodes:
        node = parsed.add(Node(str(name), ""))
        if name not in tables:
            node.refuse("has no table")
        if set(tables[name].variables[1:]) != set(model.predecessors(name)):
            node.refuse("has a table whose parents are not those in the graph")
        parsed.set_states(node, [str(state) for state in tables[name].state_names[name]])
        node.parents = tuple(map(str, tables[name].variables[1:]))
    for name in model.nodes:
        node = parsed.nodes[str(name)]
        parsed.set_table(node, _values(node, tables[name], tables), state_slowest=True)
    return parsed.network(), parsed.warnings


def _values(node: Node, table: Any, tables: dict[Any, Any]) -> Any:
    """A table may list a parent's states in another order than the parent does, or leave them unnamed."""
    values = np.array(table.values, dtype=float)
    if not np.isfinite(values).all():
        node.refuse("has a probability that is not a number")
    for axis, parent in enumerate(table.variables[1:], 1):
        own = list(table.state_names[parent])
        theirs = list(tables[parent].state_names[parent])
        if set(own) == set(theirs):
            values = values.take([own.index(state) for state in theirs], axis)
        elif own != list(range(len(theirs))):
            node.refuse(f"names other states of {parent} than {parent} has")
    return values
