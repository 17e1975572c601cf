"""A tornado chart: which numbers a belief hangs on."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from acquisition.knowledge.slots import Slot
from frontend.figures import percent
from networks.diagnostic_model import Model
from networks.engine.sensitivity import Sensitivity
from networks.presenters.origins import Sources
from networks.services.drafts import DraftModel
from networks.services.evidence import finding_choices, finding_label, parse_finding
from networks.services.sensitivity import bars_of, start_sensitivities
from networks.views.common import draft_view, evidence_context, usable_evidence
from workspace.errors import InputError
from workspace.models import Project
from workspace.services.access import SignedInRequest


@require_http_methods(["GET", "POST"])
@draft_view("Network")
def sensitivity(request: SignedInRequest, project: Project, draft: DraftModel) -> HttpResponse:
    model = draft.model
    network = draft.model.network
    evidence = usable_evidence(request, model)
    asked = request.GET.get("of", "")
    of = parse_finding(network, asked) if asked else _likeliest_diagnosis(model, evidence)
    if request.method == "POST" and of:
        start_sensitivities(request.user, project, draft, of, evidence)
        return redirect(request.get_full_path())
    context = {"project": project, "beliefs": finding_choices(network.variables.values())}
    context |= evidence_context(network, evidence, of=asked)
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
    ends = [end for bar in bars for end in (bar.at_low, bar.at_high, bar.belief)]
    left = min(ends, default=0)
    right = max(ends, default=1)

    def span(start: float, end: float) -> tuple[str, str]:
        return (
            f"{100 * (min(start, end) - left) / (right - left):.2f}",
            f"{100 * abs(end - start) / (right - left):.2f}",
        )

    return [
        {
            "bar": bar,
            "number": sources.number(_slot(bar)) if _slot(bar) in model.numbers else None,
            "words": _in_words(bar, model),
            "values": [f"{100 * value:.3g}%" for value in (bar.value, bar.low_value, bar.high_value)],
            "ends": f"{_finely(bar.at_low)} to {_finely(bar.at_high)}",
            "lower": span(bar.belief, bar.at_low),
            "higher": span(bar.belief, bar.at_high),
            "middle": span(bar.belief, bar.belief)[0],
        }
        for bar in bars
    ]


def _finely(belief: float) -> str:
    """With a decimal, since many swings are below one percent."""
    return f"{belief:.1%}" if 0.001 <= belief <= 0.999 else percent(belief)


def _slot(bar: Sensitivity) -> Slot:
    return Slot("strength", next(iter(bar.given)), bar.variable) if bar.given else Slot("base", bar.variable)


def _in_words(bar: Sensitivity, model: Model) -> str:
    given = "; ".join(finding_label(model.network, *finding) for finding in bar.given.items())
    return finding_label(model.network, bar.variable, bar.state) + (f", given {given}" if given else "")
