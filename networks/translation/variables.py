"""Chance variables: one for each cause and observation, each a gate over what influences it."""

from collections.abc import Sequence

import numpy as np

from acquisition.knowledge.analysis import Analysis
from acquisition.knowledge.guesses import QUESTION_COST
from acquisition.knowledge.influences import Influence
from acquisition.knowledge.schema import YES
from acquisition.knowledge.slots import Slot
from networks.engine.network import Floats, Gate, Kind, Variable


def chance_variables(analysis: Analysis) -> dict[str, Variable]:
    return {id_: _variable(id_, analysis) for id_ in analysis.names}


def draw(chances: Sequence[float]) -> list[float]:
    """A whole distribution from the chances of the abnormal states."""
    return [max(0.0, 1 - sum(chances)), *chances]


def effect(draws: Sequence[Sequence[float]]) -> Floats:
    """A parent's effect in a gate, from the chances that each of its abnormal states gives. Normal, it does nothing."""
    return np.array([draw([0.0] * len(draws[0])), *map(draw, draws)])


def _variable(id_: str, analysis: Analysis) -> Variable:
    into = analysis.influences.into[id_]
    cause = analysis.causes.get(id_)
    is_context = not cause and analysis.observations[id_].context
    size = len(analysis.states[id_])
    leak = np.full(size, 1 / size) if is_context else np.array(draw(analysis.numbers[Slot("base", id_)].values))
    askable = id_ in analysis.askable
    return Variable(
        id=id_,
        states=analysis.states[id_],
        parents=tuple(influence.source for influence in into),
        distribution=Gate(leak, tuple(_effect_of(influence, analysis) for influence in into)),
        label=analysis.names[id_],
        state_labels=() if cause else analysis.observations[id_].state_labels,
        kind="background" if is_context else _kind(id_, analysis),
        observable=askable,
        fault_states=(YES,) if cause and analysis.hierarchy.marks[id_] != "abstract" else (),
        question=(cause or analysis.observations[id_]).question,
        cost=analysis.numbers[Slot("cost", id_)].value if askable else QUESTION_COST,
        asked_first=is_context and id_ in analysis.deciding,
    )


def _effect_of(influence: Influence, analysis: Analysis) -> Floats:
    link = influence.link
    if link is None:
        return effect([[1.0]])
    strengths = analysis.strengths(link)
    if link.role == "background":
        return effect([[chance] for chance in strengths])
    return effect([strengths] * (len(analysis.states[link.cause]) - 1))  # every abnormal state acts alike


def _kind(id_: str, analysis: Analysis) -> Kind:
    """The kinds of the 2004 paper's Figure 2. What is neither a diagnosis nor ever observed is auxiliary."""
    if analysis.hierarchy.marks.get(id_) == "+":
        return "diagnosis"
    if id_ not in analysis.askable:
        return "auxiliary"
    roles = analysis.influences.roles[id_]
    if "test" in roles:
        return "test"
    return "background" if roles == {"background"} else "symptom"
