from collections.abc import Sequence
from typing import Self

from django.db import models

from acquisition.models.queries import has_knowledge, live
from workspace.errors import Conflict
from workspace.models import Project, Record


class ImportedNetwork(Record):
    """Stands in for the translation, in a project that has no knowledge."""

    filename = models.CharField(max_length=255)
    data = models.TextField()  # see networks.engine.storage
    warnings = models.JSONField(default=list)

    unrecorded = ("data",)

    def __str__(self) -> str:
        return self.filename

    @classmethod
    def verify(cls, project: Project, touched: Sequence[tuple[Self, set[str]]]) -> None:
        count = live(cls, project).count()
        if count > 1:
            raise Conflict("Another network has been imported since. Undo that first.")
        if count and has_knowledge(project):
            raise Conflict("The project has been given causes since. Undo that first.")
