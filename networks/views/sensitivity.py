"""A tornado chart: which numbers a belief hangs on."""

from dataclasses import replace
from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from acquisition.knowledge.schema import NO, YES
from acquisition.knowledge.slots import Slot
from frontend.figures import percent
from networks.diagnostic_model import Model
from networks.engine.sensitivity import Sensitivity
from networks.presenters.origins import Sources
from networks.services.drafts import DraftModel
from networks.services.evidence import finding_choices, finding_label, parse_finding, states_in
from networks.services.sensitivity import bars_of, start_sensitivities
from networks.translation.helper_tables import ONE_FAULT, served_by
from networks.translation.one_fault import NO_FAULT
from networks.views.common import draft_view, evidence_context, usable_evidence
from workspace.errors import InputError
from workspace.models import Project
from workspace.services.access import SignedInRequest


@require_http_methods(["GET", "POST"])
@draft_view("Network")
def sensitivity(request: SignedInRequest, project: Project, draft: DraftModel) -> HttpResponse:
    model = draft.model
    network = model.gates
    given = usable_evidence(request, model)
    evidence = states_in(model, given)
    asked = request.GET.get("of", "")
    of = parse_finding(network, asked) if asked else _likeliest_diagnosis(model, evidence)
    if request.method == "POST" and of:
        start_sensitivities(request.user, project, draft, of, evidence)
        return redirect(request.get_full_path())
    context = {"project": project, "beliefs": finding_choices(network.variables.values())}
    context |= evidence_context(model, given, of=asked)
    if of and of[0] in network.variables:
        belief = model.beliefs(evidence, [of[0]])[of[0]][of[1]]
        context |= {"of": "=".join(of), "label": finding_label(network, *of), "belief": belief}
        try:
            bars, job = bars_of(project, draft, of, evidence)
            context |= {"job": job, "slow": bars is None, "bars": _tornado(bars or [], model, Sources(draft))}
        except InputError as error:
            context["problem"] = str(error)
    return render(request, "networks/sensitivity.html", context)


def _likeliest_diagnosis(model: Model, evidence: dict[str, str]) -> tuple[str, str] | None:
    variables = model.network.variables
    open_ = [id_ for id_, variable in variables.items() if variable.kind == "diagnosis" and id_ not in evidence]
    beliefs = model.beliefs(evidence, open_)
    faults = [(id_, state) for id_ in open_ for state in variables[id_].fault_states]
    return max(faults, key=lambda fault: beliefs[fault[0]][fault[1]], default=None)


def _tornado(bars: list[Sensitivity], model: Model, sources: Sources) -> list[dict[str, Any]]:
    """Places are percentages of the chart's width, which spans all the bars."""
    contexts = model.analysis.contexts if model.analysis else ()  # their chances are equal by rule
    bars = [_without_helpers(bar) for bar in bars if bar.variable not in contexts] if model.analysis else bars
    ends = [end for bar in bars for end in (bar.at_low, bar.at_high, bar.belief)]
    left = min(ends, default=0)
    right = max(ends, default=1)

    def span(start: float, end: float) -> tuple[str, str]:
        return (
            f"{100 * (min(start, end) - left) / (right - left):.2f}",
            f"{100 * abs(end - start) / (right - left):.2f}",
        )

    slots = [_slot(bar, model) for bar in bars]
    return [
        {
            "bar": bar,
            "number": sources.number(slot) if slot else None,
            "words": _in_words(bar, model),
            "values": [f"{100 * value:.3g}%" for value in (bar.value, bar.low_value, bar.high_value)],
            "ends": f"{_finely(bar.at_low)} to {_finely(bar.at_high)}",
            "lower": span(bar.belief, bar.at_low),
            "higher": span(bar.belief, bar.at_high),
            "middle": span(bar.belief, bar.belief)[0],
        }
        for bar, slot in zip(bars, slots, strict=True)
    ]


def _without_helpers(bar: Sensitivity) -> Sensitivity:
    """The same number, named by the causes that the exact network's helper variables stand for."""
    given = {}
    for parent, state in bar.given.items():
        if parent.endswith(ONE_FAULT):
            given[state] = YES
        else:
            given[parent] = state
    if not bar.variable.endswith(ONE_FAULT):
        return replace(bar, variable=served_by(bar.variable), given=given)
    if bar.state == NO_FAULT:
        return replace(bar, variable=served_by(bar.variable), state=NO)
    return replace(bar, variable=bar.state, state=YES)


def _finely(belief: float) -> str:
    """With a decimal, since many swings are below one percent."""
    return f"{belief:.1%}" if 0.001 <= belief <= 0.999 else percent(belief)


def _slot(bar: Sensitivity, model: Model) -> Slot | None:
    """None if the number is not one of the experts'. With one fault at a time, a cause's chance is derived."""
    analysis = model.analysis
    if analysis is None or (analysis.knowledge.one_fault and bar.variable in analysis.causes):
        return None
    slot = Slot("strength", next(iter(bar.given)), bar.variable) if bar.given else Slot("base", bar.variable)
    return slot if slot in model.numbers else None


def _in_words(bar: Sensitivity, model: Model) -> str:
    given = "; ".join(finding_label(model.network, *finding) for finding in bar.given.items())
    return finding_label(model.network, bar.variable, bar.state) + (f", given {given}" if given else "")
