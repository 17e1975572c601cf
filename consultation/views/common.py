"""What the pages for simulation and learning share."""

from workspace.models import Job, Project
from workspace.services.access import SignedInRequest, one
from workspace.services.jobs import latest_job


def job_shown(request: SignedInRequest, project: Project, task: str) -> Job | None:
    """The one in the address, since asking again for an earlier job returns that one; else the latest."""
    if "job" in request.GET:
        return one(project.jobs.filter(task=task), pk=request.GET["job"])
    return latest_job(project, task)
