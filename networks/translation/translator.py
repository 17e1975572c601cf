"""From knowledge, or an imported network, to the network that guides use."""

from collections.abc import Sequence
from dataclasses import dataclass

from acquisition.knowledge.analysis import Analysis
from acquisition.knowledge.groups import grouped
from acquisition.knowledge.name_lists import quoted_list
from networks.engine.network import Network
from networks.translation.corrections import Correction, RegroupActions
from networks.translation.decisions import ActionDecisions
from networks.translation.editor import CorrectionResult, Editor
from networks.translation.references import following_renamed_groups, remembered_names
from networks.translation.variables import chance_variables
from workspace.errors import InputError


@dataclass(frozen=True)
class Translation:
    network: Network  # the gates; `exact_network` adds conditions and `one_fault`
    outcomes: tuple[CorrectionResult, ...]  # one for each correction
    options: dict[str, str]  # action -> its decision
    subjects: dict[str, str]  # translated utility -> the decision or cause that it is about


def translate(analysis: Analysis, corrections: Sequence[Correction] = ()) -> Translation:
    """Actions are regrouped first, since that settles which decisions there are. The rest apply in their order."""
    groups = {action.id: action.group for action in analysis.knowledge.actions}
    regrouped = {}
    for position, correction in enumerate(corrections):
        if isinstance(correction, RegroupActions):
            try:
                groups = _regroup(groups, correction)
                regrouped[position] = CorrectionResult(correction)
            except InputError as error:
                regrouped[position] = CorrectionResult(correction, problem=error.cause)
    choices = ActionDecisions(analysis, groups)
    name = analysis.knowledge.name or analysis.names[analysis.hierarchy.root]
    network = Network(name, chance_variables(analysis), choices.decisions, choices.utilities)
    corrections = following_renamed_groups(corrections, network)
    editor = Editor(network, remembered_names(corrections), settled_variables(analysis))
    outcomes = tuple(regrouped.get(position) or editor.apply(each) for position, each in enumerate(corrections))
    return Translation(editor.network, outcomes, choices.options, choices.subjects)


def correct(network: Network, corrections: Sequence[Correction]) -> Translation:
    editor = Editor(network, remembered_names(corrections))
    outcomes = tuple(map(editor.apply, corrections))
    return Translation(editor.network, outcomes, {}, {})


def settled_variables(analysis: Analysis) -> dict[str, str]:
    """The variables that the exact network builds on, each with the reason why a correction may not change it."""
    settled = dict.fromkeys(analysis.contexts, "it is a context, whose states are equally likely")
    if analysis.knowledge.one_fault:
        reason = "with exactly one cause at a time, its chance comes from the experts' numbers alone"
        background = (each.source for cause in analysis.causes for each in analysis.influences.into[cause])
        settled |= dict.fromkeys((*analysis.causes, *background), reason)
    return settled


def _regroup(groups: dict[str, str], correction: RegroupActions) -> dict[str, str]:
    missing = [correction.names.get(action, action) for action in correction.actions if action not in groups]
    if missing:
        raise InputError(f"There is no action {quoted_list(missing)}.")
    changed = groups | dict.fromkeys(correction.actions, correction.group)
    grouped({action: group for action, group in changed.items() if group})  # refuses a group that is too large
    return changed
