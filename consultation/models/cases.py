import json

from django.db import models

from workspace.models import Record


class SavedCase(Record):
    """Answers, and what was really wrong. No `causes` means none of those that the model lists."""

    name = models.CharField(max_length=200)
    answers_data = models.TextField()
    causes = models.JSONField(default=list)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name

    @property
    def answers(self) -> dict[str, str | float]:
        """A reading's number is kept, so that the case follows a change of its ranges."""
        return json.loads(self.answers_data)
