from django.db import models
from django.utils import timezone

from acquisition.knowledge.limits import MAX_ID_LENGTH
from acquisition.limits import MAX_MISSED_LETTERS
from workspace.models import Project


class ProposedRow(models.Model):
    """A cause that an end user found and the guide did not list."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    source = models.CharField(max_length=100)  # names the consultation; never shown
    description = models.TextField()
    findings = models.JSONField(default=list)  # ids of what was abnormal
    heading = models.CharField(max_length=MAX_ID_LENGTH, blank=True)
    at = models.DateTimeField(default=timezone.now)
    archived = models.BooleanField(default=False)  # once accepted or declined

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "source"], name="one_row_a_source")]

    def __str__(self) -> str:
        return self.description


class MissedSearch(models.Model):
    """Words that an end user typed, and that found nothing."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    text = models.CharField(max_length=MAX_MISSED_LETTERS)
    times = models.PositiveIntegerField(default=1)
    source = models.CharField(max_length=100)  # names the latest consultation; never shown
    chosen = models.CharField(max_length=MAX_ID_LENGTH, blank=True)  # the observation that its user then picked
    at = models.DateTimeField(default=timezone.now)
    archived = models.BooleanField(default=False)  # once made an alias or dismissed

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "text"], name="one_row_a_search")]

    def __str__(self) -> str:
        return self.text
