"""The expected utility of each option under the evidence, and the best policy."""

from itertools import islice, product
from typing import Any

import numpy as np
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from acquisition.knowledge.schema import CONTINUE
from networks.diagnostic_model import Model
from networks.engine.decisions import option_utilities
from networks.engine.decisions_policy import Policy, best_policy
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
    context = {"project": project, "has_decisions": bool(model.network.decisions)}
    context |= evidence_context(model.network, evidence)
    try:
        best = best_policy(model.network, evidence)
        rules = _rules(model, best)
        acting = [rule for rule in rules if rule["rows"] != [((), CONTINUE)]]
        context |= {"expected": amount(best.expected_utility), "rules": acting, "resting": len(rules) - len(acting)}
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


def _rules(model: Model, policy: Policy) -> list[dict[str, Any]]:
    """An earlier decision that is always made the same way is no condition of a later one."""
    always: dict[str, int] = {}
    shown = []
    for id_, rule in policy.rules.items():
        choices = np.asarray(rule.choices[tuple(always.get(name, slice(None)) for name in rule.given)])
        conditions = [name for name in rule.given if name not in always]
        if choices.min() == choices.max():
            always[id_], conditions = int(choices.min()), []
        states, options = (
            (labelled_states(model.network, name) for name in conditions),
            labelled_states(model.network, id_),
        )
        rows = zip(islice(product(*states), MAX_SHOWN_RULES), (options[at] for at in choices.flat), strict=False)
        shown.append(
            {
                "label": model.labels[id_],
                "conditions": [model.labels[name] for name in conditions],
                "rows": list(rows),
                "left_out": max(0, choices.size - MAX_SHOWN_RULES),
            }
        )
    return shown
