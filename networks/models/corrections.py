"""An engineer's corrections. JSON is stored as text, because PostgreSQL's own type reorders keys."""

import json
from collections.abc import Sequence
from typing import Any, Self

from django.db import models

from acquisition.knowledge.rules import check_count
from acquisition.models.queries import live
from workspace.models import Project, Record, User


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
