"""The report, the hand-over, the real outcome, and what owners learn from them all."""

from datetime import timedelta
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_safe

from consultation.consulting import checks, services
from consultation.consulting.access import Visitor, consultation_for
from consultation.consulting.forms import OutcomeForm
from consultation.consulting.insights import insights_of
from consultation.consulting.limits import GIVEN_UP_AFTER
from consultation.consulting.present import present_of
from consultation.consulting.steps import Step
from consultation.consulting.views.explaining import explanation_context
from consultation.consulting.views.visits import remember, visitor_view
from consultation.consulting.wordings import wording_for
from workspace.access import SignedInRequest, project_view
from workspace.models import Project, Role
from workspace.pages import errors_on, posted, public_url

PERIODS = {"all": ("All time", None), "year": ("Last 12 months", 365), "month": ("Last 30 days", 30)}


@require_safe
@visitor_view
def report(request: HttpRequest, visitor: Visitor, token: UUID) -> HttpResponse:
    consultation = checks.resume(visitor, token)
    context = {"consultation": consultation, "now": present_of(consultation)}
    context |= explanation_context(visitor, consultation, "result")
    return render(request, "consultation/report.html", context)


@require_safe
@visitor_view
def hand_over(request: HttpRequest, visitor: Visitor, token: UUID) -> HttpResponse:
    link = public_url(request, reverse("consultation:take_over", args=[token]))
    return render(
        request, "consultation/hand_over.html", {"consultation": consultation_for(visitor, token), "link": link}
    )


@require_http_methods(["GET", "HEAD", "POST"])
@visitor_view
def take_over(request: HttpRequest, visitor: Visitor, token: UUID) -> HttpResponse:
    consultation = consultation_for(visitor, token)
    if request.method == "POST":
        remember(request, services.take_step(visitor, token, consultation.step, Step("take_over")))
        return redirect(consultation)
    return render(
        request, "consultation/take_over.html", {"consultation": consultation, "now": present_of(consultation)}
    )


@require_http_methods(["GET", "HEAD", "POST"])
@visitor_view
def outcome(request: HttpRequest, visitor: Visitor, token: UUID) -> HttpResponse:
    consultation = consultation_for(visitor, token)
    now = present_of(consultation)
    form = OutcomeForm(posted(request), wording_for(consultation), now)
    if form.is_valid():
        with errors_on(form):
            services.take_step(visitor, token, consultation.step, form.step())
            messages.success(request, "Thank you. This helps the guide get better.")
            return redirect(consultation)
    return render(request, "consultation/outcome.html", {"consultation": consultation, "form": form})


@require_safe
@project_view(Role.OWNER)
def insights(request: SignedInRequest, project: Project) -> HttpResponse:
    period = request.GET["period"] if request.GET.get("period") in PERIODS else "all"
    context = {
        "project": project,
        "insights": insights_of(request.user, project, PERIODS[str(period)][1]),
        "periods": {key: label for key, (label, _) in PERIODS.items()},
        "period": period,
        "given_up_hours": GIVEN_UP_AFTER // timedelta(hours=1),
    }
    return render(request, "consultation/insights.html", context)
