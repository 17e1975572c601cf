"""Asking for help."""

from uuid import UUID

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from consultation.forms.escalations import EscalationForm
from consultation.presenters.escalations import call_for_help
from consultation.services import consultations
from consultation.services.access import Visitor, consultation_for
from consultation.views.visitors import visitor_view
from workspace.views.common import errors_on, posted


@require_http_methods(["GET", "HEAD", "POST"])
@visitor_view
def escalate(request: HttpRequest, visitor: Visitor, token: UUID) -> HttpResponse:
    consultation = consultation_for(visitor, token)
    form = EscalationForm(posted(request))
    if form.is_valid():
        with errors_on(form):
            consultations.take_step(visitor, token, consultation.step, form.step())
            return redirect(consultation)
    call = call_for_help(consultation)
    context = {"consultation": consultation, "form": form, "call": call, "can_mail": settings.EMAIL_URL and call.email}
    return render(request, "consultation/escalate.html", context)
