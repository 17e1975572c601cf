from collections.abc import Collection, Sequence
from typing import Any, ClassVar, Self, TypeVar

from django.db import models
from django.utils import timezone

from workspace.models.accounts import User
from workspace.models.projects import Project, Role

R = TypeVar("R", bound="Record")


class RecordManager(models.Manager[R]):
    def live(self) -> models.QuerySet[R]:
        return self.filter(archived=False)


class Record(models.Model):
    """A piece of a project that is written only through workspace.services.changes. Deleting it archives it."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    archived = models.BooleanField(default=False)
    revision = models.PositiveIntegerField(default=0)  # of its latest change

    objects: ClassVar[RecordManager[Self]] = RecordManager()
    shown_fields: ClassVar[tuple[str, ...]] = ("name",)  # those that a change's page compares
    incidental: ClassVar[tuple[str, ...]] = ()  # fields that hold nobody's work, so an undo may lose them

    class Meta:
        abstract = True

    @classmethod
    def verify(cls, project: Project, touched: Sequence[tuple[Self, set[str]]]) -> None:
        """Raise if a change, or an undo, has left the project broken. Each record comes with its changed fields."""

    def supports(self) -> Collection[str]:
        """Names of what this record provides to others. An undo is refused if later work `rests_on` one that goes."""
        return ()

    def rests_on(self) -> Collection[str]:
        return ()

    def title(self) -> str:
        """What tells it from others of its kind on a change's page, in names and never in ids."""
        return getattr(self, "name", "")

    def as_shown(self, values: dict[str, Any]) -> dict[str, Any]:
        """The fields before or after an edit, as History shows them. A model may combine or rename them here."""
        return values

    def parts_in_words(self, values: dict[str, Any]) -> dict[str, str]:
        """For a record that keeps JSON in one field: the name and text of each part of it, for History to compare."""
        return {}

    def value_in_words(self, field: str, value: str) -> str:
        return str(value)


class Change(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="changes")
    revision = models.PositiveIntegerField()
    actor = models.ForeignKey(User, models.PROTECT, related_name="+")
    at = models.DateTimeField(default=timezone.now)
    summary = models.CharField(max_length=300)
    role = models.PositiveSmallIntegerField(choices=Role)  # needed to make it, and so to see or undo it
    undoable = models.BooleanField()
    undoes = models.OneToOneField("self", models.CASCADE, null=True, related_name="undone_by")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "revision"], name="one_change_a_revision")]

    def __str__(self) -> str:
        return self.summary


class Edit(models.Model):
    """The fields of one record, before and after a change. A new record was `archived` before."""

    change = models.ForeignKey(Change, models.CASCADE, related_name="edits")
    model = models.CharField(max_length=60)
    record = models.BigIntegerField()
    before = models.JSONField()
    after = models.JSONField()

    class Meta:
        indexes = [models.Index(fields=["model", "record"])]

    def __str__(self) -> str:
        return f"{self.model} {self.record}"
