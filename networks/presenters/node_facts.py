"""What the experts have said of a node that neither its arcs nor its numbers show."""

from collections.abc import Iterator

from acquisition.knowledge.analysis import Analysis
from acquisition.knowledge.condition_words import conditions_in_words, ranges_in_words
from acquisition.knowledge.name_lists import quoted_list
from acquisition.knowledge.schema import ActionData, CauseData, ObservationData
from networks.diagnostic_model import Model
from networks.engine.network import Decision
from networks.translation.nodes import Node


def facts_about(model: Model, node: Node) -> list[str]:
    """One sentence each: where it applies, its ranges, its screen and its set-ups."""
    analysis = model.analysis
    if analysis is None:
        return []
    if isinstance(node, Decision):
        return list(_action_facts(node, analysis))
    if node.id in analysis.causes:
        return list(_cause_facts(node.id, analysis))
    if node.id in analysis.observations:
        return list(_observation_facts(analysis.observations[node.id], analysis))
    return []


def _cause_facts(cause: str, analysis: Analysis) -> Iterator[str]:
    if analysis.conditions[cause]:
        yield f"It applies {conditions_in_words(analysis.conditions[cause], analysis)}."
    if analysis.knowledge.one_fault:
        yield "The problem has exactly one cause at a time."


def _action_facts(decision: Decision, analysis: Analysis) -> Iterator[str]:
    for id_ in decision.states[1:]:
        action = analysis.actions[id_]
        if action.only_when:
            yield f"“{action.name}” applies {conditions_in_words(action.only_when, analysis)}."
        if action.needs:
            yield f"“{action.name}” needs {_setups(action.needs, analysis)}, which this decision's cost leaves out."


def _observation_facts(observation: ObservationData, analysis: Analysis) -> Iterator[str]:
    if observation.context:
        yield "It is a fact about the job. Its states are equally likely until it is answered."
    entries: list[CauseData | ObservationData | ActionData] = [
        *analysis.causes.values(),
        *analysis.observations.values(),
        *analysis.actions.values(),
    ]
    dependent = [entry.name for entry in entries if observation.id in entry.only_when]
    if dependent:
        yield f"Its answer decides on {quoted_list(dependent)}."
    if observation.only_when:
        yield f"It is asked {conditions_in_words(observation.only_when, analysis)}."
    if observation.ranges:
        yield f"Its ranges: {ranges_in_words(observation, analysis)}."
    if observation.group:
        yield f"It is asked on the screen “{observation.group}”."
    if observation.needs:
        yield f"It needs {_setups(observation.needs, analysis)}."


def _setups(ids: tuple[str, ...], analysis: Analysis) -> str:
    return quoted_list(analysis.setups[id_].name for id_ in ids)
