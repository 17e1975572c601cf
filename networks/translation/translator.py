"""From knowledge, or an imported network, to the network that guides use."""

from collections.abc import Sequence
from dataclasses import dataclass

from acquisition.knowledge.analysis import Analysis
from acquisition.knowledge.wording import quoted_list
from networks.engine.network import Network
from networks.translation.corrections import Correction, RegroupActions
from networks.translation.decisions import Choices
from networks.translation.editor import Editor, Outcome
from networks.translation.variables import chance_variables


@dataclass(frozen=True)
class Translation:
    network: Network
    outcomes: tuple[Outcome, ...]  # one for each correction
    options: dict[str, str]  # action -> its decision
    subjects: dict[str, str]  # translated utility -> the decision or cause that it is about


def translate(analysis: Analysis, corrections: Sequence[Correction] = ()) -> Translation:
    """Actions are regrouped first, since that settles which decisions there are. The rest apply in their order."""
    regrouped = {
        position: _regrouping(correction, analysis)
        for position, correction in enumerate(corrections)
        if isinstance(correction, RegroupActions)
    }
    applied = [outcome.correction for outcome in regrouped.values() if not outcome.problem]
    groups = {action: each.group for each in applied if isinstance(each, RegroupActions) for action in each.actions}
    choices = Choices(analysis, groups)
    name = analysis.knowledge.name or analysis.names[analysis.hierarchy.root]
    editor = Editor(Network(name, chance_variables(analysis), choices.decisions, choices.utilities))
    outcomes = tuple(regrouped.get(position) or editor.apply(each) for position, each in enumerate(corrections))
    return Translation(editor.network, outcomes, choices.options, choices.subjects)


def correct(network: Network, corrections: Sequence[Correction]) -> Translation:
    editor = Editor(network)
    outcomes = tuple(map(editor.apply, corrections))
    return Translation(editor.network, outcomes, {}, {})


def _regrouping(correction: RegroupActions, analysis: Analysis) -> Outcome:
    missing = [action for action in correction.actions if action not in analysis.actions]
    return Outcome(correction, problem=f"There is no action {quoted_list(missing)}." if missing else "")
