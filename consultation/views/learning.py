"""The page of numbers learnt from recorded outcomes."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST

from acquisition.knowledge.slots import Slot
from consultation.limits import ROWS_A_PAGE
from consultation.services import learning as proposals
from consultation.views.common import job_shown
from networks.presenters.origins import Sources
from networks.services.drafts import DraftModel
from networks.translation.difference import number_text
from networks.views.common import draft_view
from workspace.errors import InputError
from workspace.models import Job, Project, Role
from workspace.services.access import SignedInRequest, one, project_view


@require_http_methods(["GET", "POST"])
@draft_view("Tests")
def learning(request: SignedInRequest, project: Project, draft: DraftModel) -> HttpResponse:
    if request.method == "POST":
        return redirect(f"{request.path}?job={proposals.start_learning(request.user, project).pk}")
    job = job_shown(request, project, proposals.TASK)
    context = {"project": project, "draft": draft, "job": job, "outcomes": proposals.telling_outcomes(project).count()}
    if job and job.state == Job.State.DONE and not draft.filename:
        sources = Sources(draft)
        page = Paginator(proposals.open_proposals(project, job), ROWS_A_PAGE).get_page(request.GET.get("page"))
        context |= {"page": page, "rows": [_shown_proposal(proposal, sources) for proposal in page]}
    return render(request, "consultation/learning.html", context)


def _shown_proposal(proposal: dict[str, Any], sources: Sources) -> dict[str, Any]:
    slot = Slot.parse(proposal["slot"])
    texts = {name: number_text(slot, proposal[name]) for name in ("prior", "proposed")}
    return proposal | texts | {"number": sources.number(slot)}


@require_POST
@project_view(Role.ENGINEER)
def decide(request: SignedInRequest, project: Project) -> HttpResponse:
    job = one(project.jobs.filter(task=proposals.TASK, state=Job.State.DONE), pk=request.POST.get("job"))
    accept = "accept" in request.POST
    try:
        count = proposals.decide(request.user, project, job, set(request.POST.getlist("slot")), accept=accept)
        messages.success(
            request, f"Accepted {count}. They go live when you publish." if accept else f"Rejected {count}."
        )
    except InputError as error:
        messages.error(request, str(error))
    return redirect("consultation:learning", project.pk)
