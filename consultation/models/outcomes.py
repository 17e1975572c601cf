from django.db import models
from django.utils import timezone

from consultation.control.labels import in_words
from consultation.models.consultations import Consultation
from workspace.models import Project


class Outcome(models.Model):
    """What it really was, with the answers at that time. No `causes` means none of those that the guide lists."""

    consultation = models.OneToOneField(Consultation, models.CASCADE, related_name="outcome")
    project = models.ForeignKey(Project, models.CASCADE, related_name="+", db_index=False)
    at = models.DateTimeField(default=timezone.now)
    stage = models.CharField(max_length=12)  # of the consultation
    right = models.BooleanField(null=True)  # the verdict or the short list held it; None if there was neither
    label = models.CharField(max_length=200)  # see control.labels
    causes = models.JSONField()
    description = models.TextField(blank=True)
    answers = models.JSONField()
    volunteered = models.JSONField()
    tried = models.JSONField()
    helped = models.JSONField(null=True)  # the actions that worked; None in outcomes from before they were kept
    complaint = models.TextField(blank=True, default="")

    class Meta:
        indexes = [models.Index(fields=["project", "label", "stage", "right", "at"])]

    def __str__(self) -> str:
        return in_words(self.label)
