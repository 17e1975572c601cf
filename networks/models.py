"""An engineer's work on a project. JSON is stored as text, because PostgreSQL's own type reorders keys."""

import json
import lzma
from collections.abc import Sequence
from typing import Any, Self

from django.db import models
from django.utils import timezone

from acquisition.knowledge.rules import check_count
from acquisition.models.queries import live
from acquisition.services.reading import has_knowledge
from workspace.errors import Conflict
from workspace.models import Project, Record, User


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


class StoredCorrection(Record):
    """Corrections apply in the order in which they were made."""

    data = models.TextField()  # see networks.translation.corrections
    author = models.ForeignKey(User, models.PROTECT, related_name="+")

    shown_fields = ("author_id",)

    class Meta:
        ordering = ["pk"]
        verbose_name = "correction"

    def __str__(self) -> str:
        return f"Correction {self.pk}"

    @property
    def content(self) -> dict[str, Any]:
        return json.loads(self.data)

    def title(self) -> str:
        """The change's summary says what it does."""
        return self.content["reason"]

    @classmethod
    def verify(cls, project: Project, touched: Sequence[tuple[Self, set[str]]]) -> None:
        check_count("corrections", range(live(cls, project).count()))


class DraftSettings(Record):
    """The settings of the next guide. They travel in the knowledge file, and only the control layer reads them."""

    data = models.TextField()

    class Meta:
        verbose_name_plural = "draft settings"
        constraints = [models.UniqueConstraint(fields=["project"], name="one_set_of_draft_settings")]

    def __str__(self) -> str:
        return f"Guide settings of project {self.project_id}"


class VersionManager(models.Manager["Version"]):
    def get_queryset(self) -> models.QuerySet["Version"]:
        return super().get_queryset().defer("compressed")


class Version(models.Model):
    """An immutable model: knowledge, corrections and network. Equal content is stored once."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="versions")
    digest = models.CharField(max_length=64)  # of its text
    compressed = models.BinaryField()  # its text
    revision = models.PositiveIntegerField()  # of the project when it was made
    created = models.DateTimeField(default=timezone.now)
    expires = models.DateTimeField(null=True)  # when it may be deleted, if nothing needs it; null to keep it for ever

    objects = VersionManager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "digest"], name="one_version_a_digest")]

    def __str__(self) -> str:
        return f"The model at revision {self.revision}"

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self._state.adding:
            raise TypeError("A version never changes")
        super().save(*args, **kwargs)

    @property
    def text(self) -> str:
        """See Model.to_json."""
        return lzma.decompress(self.compressed).decode()

    @staticmethod
    def compress(text: str) -> bytes:
        return lzma.compress(text.encode(), preset=2)  # higher presets are slower, and gain nothing on these texts
