"""Recording what a fault really was, and the engineers' list of those records."""

from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_safe

from consultation.forms.outcomes import OutcomeForm
from consultation.limits import ROWS_A_PAGE
from consultation.presenters.consultations import present_of
from consultation.services import consultations
from consultation.services.access import Visitor, consultation_for
from consultation.services.outcomes import recorded_outcomes
from consultation.services.wording_cache import wording_for
from consultation.views.visitors import visitor_view
from networks.services.drafts import DraftModel
from networks.services.evidence import answer_labels
from networks.views.common import draft_view
from workspace.models import Project
from workspace.services.access import SignedInRequest
from workspace.views.common import errors_on, posted


@require_safe
@draft_view("Tests")
def outcomes(request: SignedInRequest, project: Project, draft: DraftModel) -> HttpResponse:
    page = Paginator(recorded_outcomes(project), ROWS_A_PAGE).get_page(request.GET.get("page"))
    rows = [(outcome, list(answer_labels(draft.model, outcome.answers).values())) for outcome in page]
    return render(request, "consultation/outcomes.html", {"project": project, "page": page, "rows": rows})


@require_http_methods(["GET", "HEAD", "POST"])
@visitor_view
def outcome(request: HttpRequest, visitor: Visitor, token: UUID) -> HttpResponse:
    consultation = consultation_for(visitor, token)
    now = present_of(consultation)
    form = OutcomeForm(posted(request), wording_for(consultation), now)
    if form.is_valid():
        with errors_on(form):
            consultations.take_step(visitor, token, consultation.step, form.step())
            messages.success(request, _("Thank you. This helps the guide get better."))
            return redirect(consultation)
    return render(request, "consultation/outcome.html", {"consultation": consultation, "form": form})
