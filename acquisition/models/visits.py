from django.db import models
from django.utils import timezone

from workspace.models import Project, User


class Visit(models.Model):
    """How far someone has read the project's changes."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    since = models.PositiveIntegerField()  # the revision at which their previous visit ended
    revision = models.PositiveIntegerField()  # the latest that they have had before them
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "user"], name="one_visit")]

    def __str__(self) -> str:
        return f"{self.user} at {self.revision}"
