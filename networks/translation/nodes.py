"""The three kinds of node, taken together."""

from networks.engine.network import Decision, Network, Utility, Variable

Node = Variable | Decision | Utility


def nodes_of(network: Network) -> dict[str, Node]:
    return {**network.variables, **network.decisions, **network.utilities}


def label_of(node: Node) -> str:
    return node.label or node.id


def labels_of(network: Network) -> dict[str, str]:
    """What to call each node, and each option of a decision whose id is not also a node's."""
    options = {
        state: label
        for decision in network.decisions.values()
        for state, label in zip(decision.states, decision.state_labels, strict=False)
    }
    return options | {id_: label_of(node) for id_, node in nodes_of(network).items()}
