"""Which states of a network are taken for faults, where the guide's settings do not say."""

from collections.abc import Collection

from consultation.control.results import Hypothesis
from networks.diagnostic_model import Model
from networks.engine.graph import ancestors, children_of, parents_of
from networks.engine.network import Floats, Network, Variable
from networks.translation.added_arcs import NORMAL_WORDS

USUAL = 0.75  # a state with this chance is the variable's usual one
FEW_STATES = 4


def added_diagnoses(network: Network) -> list[Hypothesis]:
    """Those of an engineer's corrections."""
    return [(name, state) for name, each in network.variables.items() if each.added for state in each.fault_states]


def default_diagnoses(model: Model, questions: Collection[str]) -> list[Hypothesis]:
    """The file's own marks, or else the abnormal states of the topmost variables that cannot be asked.

    One with a few states and no usual one, like a patient's sex, is taken for background, and those below it count.
    Diagnoses that corrections add join these.
    """
    variables = {name: variable for name, variable in model.network.variables.items() if not variable.added}
    priors = model.engine.beliefs({})
    marked = [name for name, variable in variables.items() if variable.kind == "diagnosis"]
    hidden = {name for name in variables if len(priors[name]) > 1} - set(questions)
    faultlike = {name for name in hidden if priors[name].max() >= USUAL or len(priors[name]) > FEW_STATES}
    own = [
        (name, state)
        for name in marked or _topmost(model.network, faultlike or hidden or set(variables))
        for state in variables[name].fault_states or abnormal_states(variables[name], priors[name])
    ]
    return [*own, *added_diagnoses(model.network)]


def _topmost(network: Network, names: set[str]) -> list[str]:
    children = children_of(parents_of(network))
    below = ancestors(children, (child for name in names for child in children[name]))
    return [name for name in network.variables if name in names and name not in below]


def abnormal_states(variable: Variable, prior: Floats) -> list[str]:
    """All but the usual state, or else the one called normal, or else the one that holds more often than not."""
    commonest = variable.states[prior.argmax()] if prior.max() > 0.5 else None
    named = (state for state in variable.states if state.lower() in NORMAL_WORDS)
    normal = commonest if prior.max() >= USUAL else next(named, commonest)
    return [state for state in variable.states if state != normal]
