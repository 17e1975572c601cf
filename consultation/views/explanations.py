"""Explanations: a piece of the consultation's page, or a page of their own where scripts are off."""

from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from consultation.models import Consultation
from consultation.services.access import Visitor, consultation_for
from consultation.services.explanations import TOPICS, explanation_of
from consultation.views.visitors import visitor_view
from workspace.views.common import is_fragment


@require_safe
@visitor_view
def explain(request: HttpRequest, visitor: Visitor, token: UUID, topic: str) -> HttpResponse:
    consultation = consultation_for(visitor, token)
    context = {"consultation": consultation, "address": consultation.address, "title": _(TOPICS[topic].title)}
    # A page that is out of date must not show reasons for newer answers beside its older ones.
    if request.GET.get("step", str(consultation.step)) != str(consultation.step):
        context["piece"] = "consultation/reasons/stale.html"
    else:
        context |= explanation_context(visitor, consultation, topic)
    return render(request, str(context["piece"]) if is_fragment(request) else "consultation/reasons/page.html", context)


def explanation_context(visitor: Visitor, consultation: Consultation, topic: str) -> dict[str, Any]:
    """`piece` is the template that shows the explanation, or waits for it."""
    progress = explanation_of(visitor, consultation, topic)
    if progress.done:
        return {"piece": f"consultation/reasons/{topic}.html", "reasons": progress.result}
    return {"piece": "consultation/reasons/waiting.html", "topic": topic, "waiting": True, "job": progress.job}
