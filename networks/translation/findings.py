"""What an engineer should know about a network before trusting it."""

from collections.abc import Collection, Container, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

from acquisition.knowledge.analysis import Analysis
from acquisition.knowledge.name_lists import quoted_list
from networks.engine.graph import ancestors, children_of
from networks.engine.network import Gate, Network, Variable
from networks.translation.editor import CorrectionResult
from networks.translation.nodes import label_of

FindingKind = Literal["stale_correction", "cycle", "impossible", "look_alike", "idle_question", "inference_cost"]


@dataclass(frozen=True)
class Finding:
    kind: FindingKind
    message: str
    subjects: tuple[str, ...] = ()  # ids in the network


def stale_corrections(outcomes: Iterable[CorrectionResult], labels: Mapping[str, str]) -> Iterator[Finding]:
    for outcome in outcomes:
        if outcome.problem:
            message = f"A correction does not apply: {outcome.correction.describe(labels)}. {outcome.problem}"
            yield Finding("stale_correction", message)


def broken_cycles(analysis: Analysis) -> Iterator[Finding]:
    for cause, heading, path in analysis.influences.broken:
        cycle = " → ".join(analysis.names[id_] for id_ in (cause, *path))
        message = (
            f"The arc from “{analysis.names[cause]}” to its heading “{analysis.names[heading]}” was left out, "
            f"because it would close the cycle {cycle}."
        )
        yield Finding("cycle", message, (cause, *path[:-1]))


def impossible_causes(analysis: Analysis, network: Network) -> Iterator[Finding]:
    for cause in analysis.hierarchy.diagnoses:
        variable = network.variables[cause]
        gate = variable.distribution
        if isinstance(gate, Gate) and not gate.leak[1] and not _effective_parents(variable):
            message = f"“{label_of(variable)}” can never be present: its base is 0, and nothing leads to it."
            yield Finding("impossible", message, (cause,))
        elif not all(analysis.conditions[cause].values()):
            message = f"“{label_of(variable)}” can never be present: it applies only where its heading does not."
            yield Finding("impossible", message, (cause,))


def look_alikes(groups: Iterable[tuple[str, ...]], labels: Mapping[str, str]) -> Iterator[Finding]:
    for group in groups:
        names = quoted_list(labels[cause] for cause in group)
        yield Finding("look_alike", f"No question tells {names} apart, so guides offer them together.", group)


def look_alikes_by_context(analysis: Analysis, told: Collection[tuple[str, ...]]) -> Iterator[Finding]:
    """The groups, besides those `told`, that no question separates once a context is known."""
    for context in analysis.contexts:
        states_by_group: dict[tuple[str, ...], list[str]] = {}
        for state in analysis.states[context] if context in analysis.deciding else ():
            for group in analysis.within({context: state}).look_alikes:
                if group not in told:
                    states_by_group.setdefault(group, []).append(analysis.state_label(context, state))
        for group, states in states_by_group.items():
            names = quoted_list(analysis.names[cause] for cause in group)
            message = f"For {quoted_list(states)} of “{analysis.names[context]}”, no question tells {names} apart."
            yield Finding("look_alike", message, group)


def idle_questions(network: Network, deciding: Container[str] = ()) -> Iterator[Finding]:
    """Questions that, whatever else is answered, say nothing about any diagnosis or anything that a utility reads.

    Those that are `deciding` what applies or what a number means are never idle.
    """
    targets = {id_ for id_, variable in network.variables.items() if variable.fault_states}
    if not targets:
        return
    targets |= {parent for utility in network.utilities.values() for parent in utility.parents}
    questions = [variable for variable in network.variables.values() if variable.observable]
    parents = {id_: _effective_parents(variable) for id_, variable in network.variables.items()}
    parents |= {id_: [] for id_ in network.decisions}
    # A variable with neither a target nor a question at or below it joins nothing.
    alive = {id_: parents[id_] for id_ in ancestors(parents, targets | {question.id for question in questions})}
    children = children_of(alive)
    joined = ancestors({id_: above + children[id_] for id_, above in alive.items()}, targets)
    for question in questions:
        if question.id not in joined and question.id not in deciding:
            message = f"The answer to “{label_of(question)}” can never change a diagnosis or an action."
            yield Finding("idle_question", message, (question.id,))


def _effective_parents(variable: Variable) -> list[str]:
    gate = variable.distribution
    if not isinstance(gate, Gate):
        return list(variable.parents)
    rows = zip(variable.parents, (effect.tolist() for effect in gate.effects), strict=True)
    return [parent for parent, effect in rows if effect.count(effect[0]) < len(effect)]


def inference_cost(usual_bytes: float, usual_exact: bool, worst_exact: bool) -> Finding:
    if not usual_exact:
        message = "Exact inference would pass the memory limit, so beliefs are sampled and no verdict is guaranteed."
    else:
        size = "under 1 MB" if usual_bytes < 2**20 else f"about {usual_bytes / 2**20:,.0f} MB"
        worst = (
            "It stays exact with every question answered as abnormal."
            if worst_exact
            else "With very many abnormal answers it would pass the memory limit; beliefs are then sampled, and say so."
        )
        message = f"Exact inference needs {size} before any answers. {worst}"
    return Finding("inference_cost", message)
