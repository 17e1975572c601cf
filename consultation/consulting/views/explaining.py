"""Explanations: a piece of the consultation's page, or a page of their own where scripts are off."""

from collections.abc import Callable
from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from consultation.consulting import reasons
from consultation.consulting.access import Visitor, consultation_for, limit_outsider
from consultation.consulting.limits import MAX_EXPLANATIONS_A_MINUTE
from consultation.consulting.models import Consultation
from consultation.consulting.views.visits import visitor_view
from workspace.pages import is_fragment

TOPICS: dict[str, tuple[str, Callable[[Consultation], Any]]] = {
    "question": ("Why this question?", reasons.why_question),
    "result": ("Why this result?", reasons.why_result),
    "overturn": ("What could still overturn it?", reasons.overturn),
}


@require_safe
@visitor_view
def explain(request: HttpRequest, visitor: Visitor, token: UUID, topic: str) -> HttpResponse:
    consultation = consultation_for(visitor, token)
    limit_outsider(visitor, consultation, "explanations", MAX_EXPLANATIONS_A_MINUTE)
    title, explanation = TOPICS[topic]
    # A page that is out of date must not show reasons for newer answers beside its older ones.
    stale = request.GET.get("step", str(consultation.step)) != str(consultation.step)
    piece = f"consultation/reasons/{'stale' if stale else topic}.html"
    context = {"consultation": consultation, "address": consultation.address, "title": title, "piece": piece}
    context["reasons"] = None if stale else explanation(consultation)
    return render(request, piece if is_fragment(request) else "consultation/reasons/page.html", context)
