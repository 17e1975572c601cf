from django.db import models

from workspace.models import Record


class DraftSettings(Record):
    """The settings of the next guide. They travel in the knowledge file, and only the control layer reads them."""

    data = models.TextField()

    class Meta:
        verbose_name_plural = "draft settings"
        constraints = [models.UniqueConstraint(fields=["project"], name="one_set_of_draft_settings")]

    def __str__(self) -> str:
        return f"Guide settings of project {self.project_id}"
