"""The expected utility of each option under the evidence, and the best policy."""

from itertools import islice
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from acquisition.knowledge.schema import CONTINUE
from networks.diagnostic_model import Model
from networks.engine.decisions import option_utilities
from networks.engine.decisions_policy import Rule, best_policy
from networks.evidence import state_labels
from networks.limits import MAX_SHOWN_DECISIONS, MAX_SHOWN_RULES
from networks.review.details import labelled_states
from networks.review.graph import amount, ranked_options
from networks.services.drafts import Draft
from networks.views.common import draft_view, evidence_context, usable_evidence
from workspace.access import SignedInRequest
from workspace.errors import InputError
from workspace.models import Project


@require_safe
@draft_view("Network")
def decide(request: SignedInRequest, project: Project, draft: Draft) -> HttpResponse:
    model = draft.model
    evidence = usable_evidence(request, model)
    context = {"project": project, "has_decisions": bool(model.network.decisions), "translated": bool(model.analysis)}
    context |= evidence_context(model.network, evidence)
    try:
        decisions = _decisions(model, evidence) if model.network.decisions else []
        context["page"] = Paginator(decisions, MAX_SHOWN_DECISIONS).get_page(request.GET.get("page"))
    except InputError as error:
        context["problem"] = str(error)
    return render(request, "networks/decide.html", context)


@require_safe
@draft_view("Network")
def policy(request: SignedInRequest, project: Project, draft: Draft) -> HttpResponse:
    """A page of its own, because it can cost far more than one decision at a time."""
    model = draft.model
    evidence = usable_evidence(request, model)
    context = {"project": project} | evidence_context(model.network, evidence)
    try:
        best = best_policy(model.network, evidence)
        rules = [_rule(model, id_, rule) for id_, rule in best.rules.items()]
        context |= {"expected": amount(best.expected_utility), "rules": rules}
    except InputError as error:
        context["problem"] = str(error)
    return render(request, "networks/policy.html", context)


def _decisions(model: Model, evidence: dict[str, str]) -> list[dict[str, Any]]:
    """Those where acting gains most come first, and then those where it loses least."""
    shown = []
    for id_, utilities in option_utilities(model.engine, evidence).items():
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


def _rule(model: Model, id_: str, rule: Rule) -> dict[str, Any]:
    network = model.network
    options = state_labels(network.decisions[id_])
    names = {
        name: dict(zip(states, labelled_states(network, name), strict=True)) for name, states in rule.given.items()
    }
    rows = [
        ([names[name][state] for name, state in given.items()], options[option])
        for given, option in islice(rule.rows(), MAX_SHOWN_RULES)
    ]
    conditions = [model.labels[name] for name in rule.given]
    return {
        "label": model.labels[id_],
        "conditions": conditions,
        "rows": rows,
        "left_out": rule.choices.size - len(rows),
    }
