"""Tables of past cases. They hold customers' words, so they are outside the history, and removing them is for good."""

from django.db import models
from django.utils import timezone

from workspace.models import Project


class RecordSet(models.Model):
    """One uploaded table, or the records that the API was sent under one name."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    name = models.CharField(max_length=255)
    at = models.DateTimeField(default=timezone.now)
    upload = models.BinaryField(default=b"")  # until a job has read it
    encoding = models.CharField(max_length=40, blank=True)
    digest = models.CharField(max_length=64, blank=True)  # of the upload; empty for records from the API
    count = models.PositiveIntegerField(default=0)
    columns = models.JSONField(default=list)  # each a heading, a role (empty until it is guessed) and an example
    edition = models.PositiveIntegerField(default=1)  # goes up when the records or the roles change
    grouped_edition = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return self.name

    @property
    def roles(self) -> dict[str, str]:
        return {column["heading"]: column["role"] for column in self.columns}

    @property
    def is_grouped(self) -> bool:
        return self.grouped_edition == self.edition


class RecordChunk(models.Model):
    """Records that arrived together."""

    record_set = models.ForeignKey(RecordSet, models.CASCADE, related_name="chunks")
    compressed = models.BinaryField()  # JSON: the cells by heading

    def __str__(self) -> str:
        return f"Records of table {self.record_set_id}"


class RecordGroup(models.Model):
    """Texts that seem to name one cause. Where the draft lacks `cause` or `action`, the name is for a new one."""

    class Decision(models.TextChoices):
        OPEN = "open"
        CAUSE = "cause"
        NO_FAULT = "no_fault"
        LEFT_OUT = "left_out"

    record_set = models.ForeignKey(RecordSet, models.CASCADE, related_name="groups")
    texts = models.JSONField()  # commonest first
    records = models.PositiveIntegerField()
    name = models.TextField()
    action_name = models.TextField(blank=True)
    cause = models.CharField(max_length=100, blank=True)
    action = models.CharField(max_length=100, blank=True)
    no_fault = models.BooleanField(default=False)  # as suggested
    decision = models.CharField(max_length=8, choices=Decision, default=Decision.OPEN)

    def __str__(self) -> str:
        return self.name
