"""A network as versioned JSON data. Numbers survive the round trip bit for bit."""

from collections.abc import Mapping
from dataclasses import MISSING, fields
from typing import Any

import numpy as np

from networks.engine.network import Decision, Floats, Gate, Network, Product, Table, Utility, Variable
from networks.engine.validation import validate_network
from workspace.errors import InputError

FORMAT = 1


def network_to_json(network: Network) -> dict[str, Any]:
    """Data for `json.dumps`. Nodes are lists, because a database may reorder the keys of an object."""
    return {
        "format": FORMAT,
        "name": network.name,
        "variables": [_record(variable) for variable in network.variables.values()],
        "decisions": [_record(decision) for decision in network.decisions.values()],
        "utilities": [_record(utility) for utility in network.utilities.values()],
    }


def network_from_json(data: Mapping[str, Any]) -> Network:
    if not isinstance(data, Mapping) or data.get("format") != FORMAT:
        raise InputError(f"This is not a stored network of format {FORMAT}")
    try:
        network = Network(
            data["name"],
            {entry["id"]: _variable(entry) for entry in data["variables"]},
            {entry["id"]: Decision(**_tupled(entry)) for entry in data["decisions"]},
            {entry["id"]: _utility(entry) for entry in data["utilities"]},
        )
        validate_network(network)
    except InputError:
        raise
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        raise InputError(f"The stored network is damaged ({error!r})") from error
    return network


def _record(node: Any) -> dict[str, Any]:
    """The fields that differ from their defaults."""
    values = ((field, getattr(node, field.name)) for field in fields(node))
    return {field.name: _plain(value) for field, value in values if field.default is MISSING or value != field.default}


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, tuple):
        return [_plain(item) for item in value]
    return _record(value) if isinstance(value, Table | Gate | Product) else value


def _tupled(entry: Mapping[str, Any]) -> dict[str, Any]:
    return {key: tuple(value) if isinstance(value, list) else value for key, value in entry.items()}


def _floats(numbers: Any) -> Floats:
    return np.array(numbers, dtype=np.float64)


def _variable(entry: Mapping[str, Any]) -> Variable:
    stored = entry["distribution"]
    distribution = (
        Table(_floats(stored["probabilities"]))
        if "probabilities" in stored
        else Gate(_floats(stored["leak"]), tuple(map(_floats, stored["effects"])), stored.get("descending", False))
    )
    return Variable(**_tupled({**entry, "distribution": distribution}))


def _utility(entry: Mapping[str, Any]) -> Utility:
    stored = entry["values"]
    values = Product(tuple(map(_floats, stored["factors"]))) if isinstance(stored, Mapping) else _floats(stored)
    return Utility(**_tupled({**entry, "values": values}))
