"""Evidence as pages write it: each finding is `variable=state`, or `reading=number`."""

from collections.abc import Iterable, Iterator, Mapping
from urllib.parse import urlencode

import numpy as np

from acquisition.knowledge.readings import number_in
from acquisition.knowledge.schema import ObservationData
from networks.diagnostic_model import Model
from networks.engine.network import Decision, Network, Variable
from networks.translation.nodes import label_of
from workspace.errors import InputError

PARAMETER = "e"

Evidence = Mapping[str, str | float]  # a state, or a reading's number


def settable(network: Network, id_: str) -> Variable | Decision | None:
    return network.variables.get(id_) or network.decisions.get(id_)


def state_labels(node: Variable | Decision) -> dict[str, str]:
    return dict(zip(node.states, node.state_labels or node.states, strict=True))


def state_label(network: Network, id_: str, state: str) -> str:
    node = settable(network, id_)
    return state_labels(node).get(state, state) if node else state


def finding_label(network: Network, id_: str, state: str) -> str:
    node = settable(network, id_)
    return f"{label_of(node) if node else id_}: {state_label(network, id_, state)}"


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


def readings_of(model: Model) -> Mapping[str, ObservationData]:
    """Each comes after the readings that its ranges depend on."""
    return model.analysis.readings if model.analysis else {}


def parse_answer(model: Model, text: str) -> tuple[str, str | float]:
    """Like `parse_finding`, and a reading may have a number."""
    id_, _, answer = text.partition("=")
    reading = readings_of(model).get(id_)
    number = number_in(answer, reading) if reading else None
    return parse_finding(model.gates, text) if number is None else (id_, number)


def states_in(model: Model, evidence: Evidence) -> dict[str, str]:
    """Raises InputError on a number that falls in no range, or whose range depends on a missing answer."""
    return {id_: state for id_, state in model.states_of(evidence).items() if state is not None}


def numbers_last(model: Model, evidence: Evidence) -> list[tuple[str, str | float]]:
    """The answers, ordered so that each number follows the answers that its ranges depend on."""
    states = [(id_, answer) for id_, answer in evidence.items() if isinstance(answer, str)]
    numbers = [(id_, evidence[id_]) for id_ in readings_of(model) if not isinstance(evidence.get(id_, ""), str)]
    return [*states, *numbers]


def fitting_answers(model: Model, answers: Evidence) -> dict[str, str | float]:
    """Those of some stored answers that still have a meaning in this model, in their order."""
    fitting: dict[str, str | float] = {}
    for id_, answer in numbers_last(model, answers):
        variable = model.gates.variables.get(id_)
        if variable and (answer in variable.states or _falls_in_a_range(model, fitting, id_, answer)):
            fitting[id_] = answer
    return {id_: answer for id_, answer in answers.items() if id_ in fitting}


def _falls_in_a_range(model: Model, known: Evidence, id_: str, answer: str | float) -> bool:
    if isinstance(answer, str):
        return False
    try:
        model.states_of({**known, id_: answer})
    except InputError:
        return False
    return True


def answer_labels(model: Model, answers: Evidence) -> dict[str, str]:
    """Each answer in words. A number has its unit, and the state that it falls in if that can be told."""
    states = states_in(model, fitting_answers(model, answers))
    labels = {}
    for id_, answer in answers.items():
        if isinstance(answer, str):
            labels[id_] = finding_label(model.gates, id_, answer)
            continue
        reading = readings_of(model).get(id_)
        amount = f"{answer_text(answer)} {reading.unit if reading else ''}".strip()
        labels[id_] = f"{model.labels.get(id_, id_)}: {amount}"
        if id_ in states:
            labels[id_] += f" ({state_label(model.gates, id_, states[id_])})"
    return labels


def answer_text(answer: str | float) -> str:
    return answer if isinstance(answer, str) else np.format_float_positional(float(answer), trim="-")


def evidence_query(evidence: Evidence) -> str:
    return urlencode([(PARAMETER, f"{id_}={answer_text(answer)}") for id_, answer in evidence.items()])
