"""Variables that a guide adds to a model, so that one propagation gives every chance that it needs."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np

from acquisition.knowledge.analysis import Analysis
from acquisition.knowledge.schema import NO, YES
from networks.diagnostic_model import Model
from networks.engine.network import Decision, Gate, Network, Variable
from networks.translation.variables import effect

OTHER = "/other"  # after a heading's id: something else under it. Ids in knowledge hold no slash.
_NEVER = np.array([1.0, 0.0])


def split_headings(model: Model, analysis: Analysis) -> list[Variable]:
    """Moves each heading's own base and background to a new leaf under it. No other belief changes."""
    variables = []
    for id_ in analysis.hierarchy.order:
        heading, other = model.network.variables[id_], id_ + OTHER
        if analysis.hierarchy.is_leaf(id_) or not isinstance(gate := heading.distribution, Gate):
            continue
        sources = (source for source, _, link in analysis.influences.into[id_] if link and link.role == "background")
        effects = dict(zip(heading.parents, gate.effects, strict=True))
        moved = {source: effects.pop(source) for source in sources if source in effects}
        if moved or gate.leak[1]:
            effects[other] = effect([[1.0]])
            variables += [
                Variable(other, (NO, YES), tuple(moved), Gate(gate.leak, tuple(moved.values()))),
                replace(heading, parents=tuple(effects), distribution=Gate(_NEVER, tuple(effects.values()))),
            ]
    return variables


def any_gate(id_: str, chances: Mapping[str, float]) -> Variable:
    """Yes when a present cause fires, each with its chance. Being childless and unasked, it costs the engine little."""
    effects = tuple(effect([[chance]]) for chance in chances.values())
    return Variable(id_, (NO, YES), tuple(chances), Gate(_NEVER, effects))


def extended(model: Model, variables: Iterable[Variable]) -> Model:
    """The model's chance variables, with these added or in their place."""
    if not (added := {variable.id: variable for variable in variables}):
        return model
    network = model.network
    everything = {**network.variables, **added}
    parents = {parent for variable in everything.values() for parent in variable.parents}
    decisions = {id_: Decision(id_, decision.states) for id_, decision in network.decisions.items() if id_ in parents}
    return Model.from_network(Network(network.name, everything, decisions))
