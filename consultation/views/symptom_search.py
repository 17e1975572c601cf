"""The search box of a consultation."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST, require_safe

from consultation.presenters.symptom_search import search_results
from consultation.services.access import Visitor, consultation_for
from consultation.services.states import state_of
from consultation.services.symptom_search import report_search
from consultation.services.wording_cache import wording_for
from consultation.views.visitors import visitor_view


@require_safe
@visitor_view
def symptoms(request: HttpRequest, visitor: Visitor, token: UUID) -> HttpResponse:
    consultation = consultation_for(visitor, token)
    answers = state_of(consultation).facts.answers
    context = search_results(wording_for(consultation), answers, request.GET.get("notice", ""))
    return render(request, "consultation/step/symptoms.html", context | {"address": consultation.address})


@require_POST
@visitor_view
def missed(request: HttpRequest, visitor: Visitor, token: UUID) -> HttpResponse:
    """Sent by the page once words that found nothing have stood for a moment."""
    report_search(visitor, consultation_for(visitor, token), request.POST.get("typed", ""))
    return HttpResponse(status=204)
