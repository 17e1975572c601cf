"""Comments on causes, observations and cells."""

from collections.abc import Collection

from django.db import models
from django.utils import timezone

from acquisition.knowledge.limits import MAX_ID_LENGTH
from acquisition.models.knowledge import item_name
from workspace.models import Record, User


class Column(models.TextChoices):
    NAME = "name", "Cause"
    BACKGROUND = "background", "Background"
    SYMPTOM = "symptom", "Symptoms"
    TEST = "test", "Tests"
    ACTION = "action", "Actions"
    REMARKS = "remarks", "Remarks"


class Comment(Record):
    """The comments on one cell are a thread. Those on a cause or observation as a whole are on its name."""

    subject = models.CharField(max_length=MAX_ID_LENGTH)
    column = models.CharField(max_length=10, choices=Column)
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    text = models.TextField()
    at = models.DateTimeField(default=timezone.now)
    resolved = models.BooleanField(default=False)

    shown_fields = ("subject", "resolved")
    incidental = ("resolved",)

    class Meta:
        indexes = [models.Index(fields=["project", "subject"])]

    def __str__(self) -> str:
        return self.text

    def rests_on(self) -> Collection[str]:
        return [f"item {self.subject}"]

    def title(self) -> str:
        part = "" if self.column == Column.NAME else f"the {self.get_column_display().lower()} of "
        return f"by {self.author} on {part}“{item_name(self.project_id, self.subject)}”"

    def value_in_words(self, field: str, value: str) -> str:
        return item_name(self.project_id, value)
