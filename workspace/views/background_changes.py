from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods

from workspace.models import Job, Role
from workspace.services import jobs
from workspace.services.access import SignedInRequest, one, project_for
from workspace.services.background_changes import changes_started_by
from workspace.views.common import is_fragment


def to_progress(request: SignedInRequest, job: Job) -> HttpResponse:
    address = reverse("workspace:background_change", args=[job.pk])
    return HttpResponse(headers={"HX-Redirect": address}) if is_fragment(request) else redirect(address)


@require_http_methods(["GET", "POST"])
def follow(request: SignedInRequest, job_id: UUID) -> HttpResponse:
    """The progress of a large change, and then its outcome, for the person who started it. Posting cancels it."""
    job = one(changes_started_by(request.user), pk=job_id)
    if request.method == "POST":
        jobs.cancel(job)
    if is_fragment(request) and (job.finished or request.method == "POST"):
        return HttpResponse(headers={"HX-Refresh": "true"})
    if request.method == "POST":
        return to_progress(request, job)
    if is_fragment(request):
        return render(request, "workspace/job_progress.html", {"job": job, "address": request.path})
    outcome = job.result or {}
    project_id = outcome.get("project", job.project_id)
    project = project_for(request.user, project_id, Role.EXPERT) if project_id else None
    revision = outcome.get("change")
    change = project.changes.filter(role__lte=project.role, revision=revision).first() if project and revision else None
    context = {"job": job, "project": project, "change": change}
    return render(request, "workspace/background_change.html", context)
