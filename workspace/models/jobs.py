import uuid

from django.db import models
from django.utils import timezone

from workspace.models.projects import Project, Role


class Job(models.Model):
    """Background work. This row is the truth; a Celery message only carries its id."""

    class Queue(models.TextChoices):
        CHECKS = "checks"
        LONG = "long"

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    UNFINISHED = (State.QUEUED, State.RUNNING)

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    project = models.ForeignKey(Project, models.CASCADE, null=True, related_name="jobs")  # none if it creates one
    role = models.PositiveSmallIntegerField(choices=Role)  # needed to follow or cancel it
    requester = models.CharField(max_length=100)  # each requester's jobs run one at a time
    queue = models.CharField(max_length=10, choices=Queue)
    task = models.CharField(max_length=200)
    arguments = models.JSONField()
    key = models.CharField(max_length=64)  # digest of the above: identical jobs share one row
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED)
    attempt = models.PositiveSmallIntegerField(default=0)
    progress = models.FloatField(default=0)
    result = models.JSONField(null=True)
    error = models.TextField(blank=True)
    created = models.DateTimeField(default=timezone.now)
    heard = models.DateTimeField(null=True)  # when it was last sent, or its worker last reported

    class Meta:
        indexes = [models.Index(fields=["state", "queue", "requester"])]
        constraints = [
            models.UniqueConstraint(
                fields=["key"], condition=models.Q(state__in=["queued", "running", "done"]), name="one_job_a_key"
            )
        ]

    def __str__(self) -> str:
        return f"{self.task} ({self.state})"

    @property
    def finished(self) -> bool:
        return self.state not in self.UNFINISHED
