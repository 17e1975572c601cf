"""Variables that a guide adds to a model's gates, so that one propagation gives every chance that it needs."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from acquisition.knowledge.analysis import Analysis
from acquisition.knowledge.schema import NO, YES
from networks.diagnostic_model import Model
from networks.engine.network import Gate, Variable
from networks.translation.helper_tables import OTHER
from networks.translation.variables import effect

_NEVER = np.array([1.0, 0.0])


def split_headings(model: Model, analysis: Analysis) -> list[Variable]:
    """Moves each heading's own base and background to a new leaf under it. No other belief changes.

    The overall problem always gets such a leaf: it is "something not listed".
    """
    hierarchy = analysis.hierarchy
    variables = []
    for id_ in hierarchy.order:
        heading = model.gates.variables[id_]
        gate = heading.distribution
        if isinstance(gate, Gate) and (id_ == hierarchy.root or not hierarchy.is_leaf(id_)):
            links = (link for _, _, link in analysis.influences.into[id_] if link and link.role == "background")
            effects = dict(zip(heading.parents, gate.effects, strict=True))
            moved = {link.item: effects.pop(link.item) for link in links if link.item in effects}
            if moved or gate.leak[1] or id_ == hierarchy.root:
                effects[id_ + OTHER] = effect([[1.0]])
                variables += [
                    Variable(id_ + OTHER, (NO, YES), tuple(moved), Gate(gate.leak, tuple(moved.values()))),
                    replace(heading, parents=tuple(effects), distribution=Gate(_NEVER, tuple(effects.values()))),
                ]
        elif id_ == hierarchy.root:  # an engineer gave it a table, which no new parent can join
            variables.append(any_gate(id_ + OTHER, {}))
    return variables


def any_gate(id_: str, chances: Mapping[str, float]) -> Variable:
    """Yes when a present cause fires, each with its chance. Being childless and unasked, it costs the engine little."""
    effects = tuple(effect([[chance]]) for chance in chances.values())
    return Variable(id_, (NO, YES), tuple(chances), Gate(_NEVER, effects))
