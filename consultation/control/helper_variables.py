"""Variables that a guide adds to a model, so that one propagation gives every chance that it needs."""

from collections.abc import Iterable, Mapping

import numpy as np

from acquisition.knowledge.schema import NO, YES
from networks.diagnostic_model import Model
from networks.engine.network import Decision, Gate, Network, Variable
from networks.translation.variables import effect


def any_gate(id_: str, chances: Mapping[str, float]) -> Variable:
    """Yes when a present cause fires, each with its chance. Being childless and unasked, it costs the engine little."""
    effects = tuple(effect([[chance]]) for chance in chances.values())
    return Variable(id_, (NO, YES), tuple(chances), Gate(np.array([1.0, 0.0]), effects))


def extended(model: Model, variables: Iterable[Variable]) -> Model:
    """The model's chance variables, with these added or in their place."""
    if not (added := {variable.id: variable for variable in variables}):
        return model
    network = model.network
    everything = {**network.variables, **added}
    parents = {parent for variable in everything.values() for parent in variable.parents}
    decisions = {id_: Decision(id_, decision.states) for id_, decision in network.decisions.items() if id_ in parents}
    return Model.from_network(Network(network.name, everything, decisions))
