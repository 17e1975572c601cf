"""The expected utility of each option under the evidence, and the best policy."""

from typing import Any

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from acquisition.knowledge.conditions import may_hold
from acquisition.knowledge.schema import CONTINUE
from networks.diagnostic_model import Model
from networks.engine.decisions import option_utilities
from networks.engine.decisions_policy import best_policy
from networks.limits import MAX_SHOWN_DECISIONS
from networks.presenters.decisions import shown_rules
from networks.presenters.graph import amount, ranked_options
from networks.services.drafts import DraftModel
from networks.services.evidence import states_in
from networks.views.common import draft_view, evidence_context, usable_evidence
from workspace.errors import InputError
from workspace.models import Project
from workspace.services.access import SignedInRequest


@require_safe
@draft_view("Network")
def decide(request: SignedInRequest, project: Project, draft: DraftModel) -> HttpResponse:
    model = draft.model
    evidence = usable_evidence(request, model)
    context: dict[str, Any] = {
        "project": project,
        "has_decisions": bool(model.network.decisions),
        "translated": bool(model.analysis),
    }
    context["unit"] = _cost_unit(model)
    context |= evidence_context(model, evidence)
    try:
        decisions = _decisions(model, states_in(model, evidence)) if model.network.decisions else []
        context["not_applying"] = len(
            model.network.decisions.keys() - evidence.keys() - {each["id"] for each in decisions}
        )
        context["page"] = Paginator(decisions, MAX_SHOWN_DECISIONS).get_page(request.GET.get("page"))
    except InputError as error:
        context["problem"] = str(error)
    return render(request, "networks/decide.html", context)


@require_safe
@draft_view("Network")
def policy(request: SignedInRequest, project: Project, draft: DraftModel) -> HttpResponse:
    """A page of its own, because it can cost far more than one decision at a time."""
    model = draft.model
    evidence = usable_evidence(request, model)
    context: dict[str, Any] = {"project": project, "has_decisions": bool(model.network.decisions)}
    context |= evidence_context(model, evidence)
    states = states_in(model, evidence)
    try:
        best = best_policy(model.network, states)
        rules = shown_rules(model, best, states)
        expected = f"{amount(best.expected_utility)} {_cost_unit(model)}".strip()
        acting = [rule for rule in rules if rule.rows != [([], CONTINUE)]]
        context |= {"expected": expected, "rules": acting, "resting": len(rules) - len(acting)}
    except InputError as error:
        context["problem"] = str(error)
    return render(request, "networks/policy.html", context)


def _cost_unit(model: Model) -> str:
    return model.knowledge.cost_unit if model.knowledge else ""


def _decisions(model: Model, evidence: dict[str, str]) -> list[dict[str, Any]]:
    """Those where acting gains most come first, and then those where it loses least.

    An action that the evidence rules out is no option, and a decision that is left with none is not shown.
    """
    conditions = model.analysis.action_conditions if model.analysis else {}
    shown = []
    for id_, of_all in option_utilities(model.engine, evidence).items():
        utilities = {
            option: value for option, value in of_all.items() if may_hold(conditions.get(option, {}), evidence)
        }
        if len(utilities) == 1 < len(of_all):
            continue
        options = ranked_options(model.network.decisions[id_], utilities)
        resting = utilities.get(CONTINUE)
        acting = [option.utility for option in options if option.id != CONTINUE]
        shown.append(
            {
                "id": id_,
                "label": model.labels[id_],
                "best": next(option for option in options if option.best),
                "gain": max(acting) - resting if acting and resting is not None else 0,
                "options": [(option, 100 * option.share, amount(option.utility)) for option in options],
            }
        )
    return sorted(shown, key=lambda decision: -decision["gain"])
