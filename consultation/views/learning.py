"""The page of what records and outcomes teach."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST

from consultation.limits import ROWS_A_PAGE
from consultation.presenters.lessons import shown_comparison, shown_lesson, shown_proposal
from consultation.services import lessons
from consultation.services.learning import TASK, cases_digest, start_learning, telling_outcomes
from consultation.services.record_groups import confirmed_groups, records_by_decision
from consultation.views.common import job_shown
from networks.presenters.origins import Sources
from networks.services.drafts import DraftModel, draft_of
from workspace.errors import InputError
from workspace.models import Job, Project, Role
from workspace.services.access import SignedInRequest, project_view
from workspace.views.background_changes import to_progress


@require_http_methods(["GET", "POST"])
@project_view(Role.ENGINEER)
def learning(request: SignedInRequest, project: Project) -> HttpResponse:
    if request.method == "POST":
        return redirect(f"{request.path}?job={start_learning(request.user, project).pk}")
    draft = draft_of(project)
    job = job_shown(request, project, TASK)
    counts = {
        "records": records_by_decision(confirmed_groups(project)).total(),
        "outcomes": telling_outcomes(project).count(),
    }
    context = {"project": project, "draft": draft, "job": job, "sources": lessons.sources_in_words(counts)}
    if job and job.result and not (draft and draft.filename):
        context |= _result(request, project, draft, job, job.result)
    return render(request, "consultation/learning/learning.html", context)


def _result(
    request: SignedInRequest, project: Project, draft: DraftModel | None, job: Job, result: dict[str, Any]
) -> dict[str, Any]:
    accepted = lessons.acceptance_of(project, job)
    proposals = [] if accepted else lessons.open_proposals(project, job)
    page = Paginator(proposals, ROWS_A_PAGE).get_page(request.GET.get("page"))
    sources = Sources(draft) if draft else None
    context = {
        "learnt_from": lessons.sources_in_words(result),
        "change": accepted,
        "page": page,
        "rows": [shown_proposal(proposal, draft, sources) for proposal in page],
    }
    if "lesson" not in result:
        return context
    return context | {
        "lesson": shown_lesson(result),
        "comparison": result["comparison"] and shown_comparison(result["comparison"]),
        "is_current": accepted or lessons.is_current(project, job),
        "has_other_cases": job.arguments["state"][1] != cases_digest(project),
    }


@require_POST
@project_view(Role.ENGINEER)
def decide(request: SignedInRequest, project: Project) -> HttpResponse:
    job = lessons.finished_job(project, request.POST.get("job"))
    back = f"{reverse('consultation:learning', args=[project.pk])}?job={job.pk}"
    if "accept_all" in request.POST:
        return to_progress(request, lessons.start_accepting(request.user, project, job, back))
    accept = "accept" in request.POST
    try:
        count = lessons.decide(request.user, project, job, set(request.POST.getlist("slot")), accept=accept)
        messages.success(
            request, f"Accepted {count}. They go live when you publish." if accept else f"Rejected {count}."
        )
    except InputError as error:
        messages.error(request, str(error))
    return redirect(back)
