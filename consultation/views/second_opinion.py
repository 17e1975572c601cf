"""The part of the Publish page that shows pgmpy's second opinion."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from consultation.services import second_opinion
from networks.services.drafts import DraftModel
from networks.views.common import draft_view
from workspace.models import Project
from workspace.services.access import SignedInRequest
from workspace.views.common import is_fragment


@require_http_methods(["GET", "POST"])
@draft_view("Publish")
def opinion(request: SignedInRequest, project: Project, draft: DraftModel) -> HttpResponse:
    """Posting asks pgmpy. The answer is a piece of the page, so that a note that is being typed stays."""
    context: dict[str, Any]
    if request.GET.get("digest") != draft.digest:
        context = {"outdated": True}
    elif request.method == "POST":
        context = {"opinion": second_opinion.start_opinion(request.user, project, draft)}
    else:
        context = {"opinion": second_opinion.opinion_job(project, draft)}
    if not is_fragment(request):
        return redirect("consultation:publishing", project.pk)
    return render(
        request, "consultation/publishing/opinion.html", {"project": project, "digest": draft.digest} | context
    )
