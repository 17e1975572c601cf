"""How much memory a network takes, for the caches that hold models."""

from networks.engine.network import Network, Table

# With all that grows around it in use: its knowledge, its engine, and a guide's questions and wording.
BYTES_A_NODE_OR_ARC = 3500
COPIES_OF_A_TABLE = 3  # the network's, the engine's, and that before corrections or in a plan


def bytes_in_use(network: Network) -> int:
    """An estimate from the network's shape, since walking the objects would take as long as making them."""
    variables = network.variables.values()
    nodes = len(variables) + len(network.decisions) + len(network.utilities)
    arcs = sum(len(variable.parents) for variable in variables)
    tables = [each.distribution.probabilities for each in variables if isinstance(each.distribution, Table)]
    return BYTES_A_NODE_OR_ARC * (nodes + arcs) + COPIES_OF_A_TABLE * sum(table.nbytes for table in tables)
