from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_http_methods

from workspace.models import Project, Role
from workspace.services import jobs
from workspace.services.access import SignedInRequest, one, project_view


@require_http_methods(["GET", "POST"])
@project_view(Role.EXPERT)
def follow(request: SignedInRequest, project: Project, job_id: UUID) -> HttpResponse:
    """A job's progress bar; posting cancels the job. The page around it reloads when the job ends."""
    job = one(project.jobs.filter(role__lte=project.role).defer("result", "arguments"), pk=job_id)
    if request.method == "POST":
        jobs.cancel(job)
    if job.finished or request.method == "POST":
        return HttpResponse(headers={"HX-Refresh": "true"})
    return render(request, "workspace/job.html", {"job": job})
