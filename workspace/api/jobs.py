from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from pydantic import Field

from workspace import models
from workspace.api.endpoints import Endpoint, Operation
from workspace.api.shapes import Page, Paging, Shown
from workspace.models import Role
from workspace.services import jobs
from workspace.services.access import one


class JobSummary(Shown):
    id: UUID
    task: str
    state: str = Field(description="queued, running, done, failed or cancelled")
    finished: bool
    progress: float
    error: str
    created: datetime


class JobData(JobSummary):
    result: Any


class JobEndpoint(Endpoint):
    def jobs(self) -> QuerySet[models.Job]:
        return self.project.jobs.filter(role__lte=self.project.role).defer("arguments")

    def started(self, job: models.Job) -> JobData:
        self.created_at("job", job.pk)
        return JobData.model_validate(job)


class JobsView(JobEndpoint):
    @Operation(Role.EXPERT, Page[JobSummary], query=Paging, revised=False)
    def get(self, query: Paging) -> Any:
        """List the jobs that your role may follow, latest first."""
        return self.page(self.jobs().defer("result").order_by("-created", "pk"), JobSummary.model_validate)


class JobView(JobEndpoint):
    @Operation(Role.EXPERT, JobData, revised=False)
    def get(self, job_id: UUID) -> JobData:
        """Follow a job."""
        return JobData.model_validate(one(self.jobs(), pk=job_id))


class CancelJobView(JobEndpoint):
    @Operation(Role.EXPERT, JobData, revised=False)
    def post(self, job_id: UUID) -> JobData:
        """Cancel a job.

        One that has finished stays as it is.
        """
        jobs.cancel(one(self.jobs(), pk=job_id))
        return JobData.model_validate(one(self.jobs(), pk=job_id))
