"""Evidence as pages write it: each finding is `variable=state`."""

from collections.abc import Iterable, Iterator, Mapping
from urllib.parse import urlencode

from networks.engine.network import Decision, Network, Variable
from networks.translation.nodes import label_of
from workspace.errors import InputError

PARAMETER = "e"


def settable(network: Network, id_: str) -> Variable | Decision | None:
    return network.variables.get(id_) or network.decisions.get(id_)


def state_labels(node: Variable | Decision) -> dict[str, str]:
    return dict(zip(node.states, node.state_labels or node.states, strict=True))


def finding_label(network: Network, id_: str, state: str) -> str:
    node = settable(network, id_)
    return f"{label_of(node)}: {state_labels(node).get(state, state)}" if node else f"{id_}: {state}"


def finding_choices(nodes: Iterable[Variable | Decision]) -> Iterator[tuple[str, str]]:
    for node in sorted(nodes, key=lambda each: label_of(each).casefold()):
        yield from ((f"{node.id}={state}", f"{label_of(node)}: {name}") for state, name in state_labels(node).items())


def parse_finding(network: Network, text: str) -> tuple[str, str]:
    """Ids and states may hold an equals sign themselves."""
    for position in (at for at, letter in enumerate(text) if letter == "="):
        id_ = text[:position]
        state = text[position + 1 :]
        node = settable(network, id_)
        if node and state in node.states:
            return id_, state
    raise InputError(f"The network has no “{text}”.")


def evidence_query(evidence: Mapping[str, str]) -> str:
    return urlencode([(PARAMETER, f"{id_}={state}") for id_, state in evidence.items()])
