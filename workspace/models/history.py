from collections.abc import Sequence
from typing import ClassVar, Self, TypeVar

from django.db import models
from django.utils import timezone

from workspace.models.people import Project, Role, User

R = TypeVar("R", bound="Record")


class RecordManager(models.Manager[R]):
    def live(self) -> models.QuerySet[R]:
        return self.filter(archived=False)


class Record(models.Model):
    """A piece of a project that is written only through workspace.changes. Deleting it archives it."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    archived = models.BooleanField(default=False)
    revision = models.PositiveIntegerField(default=0)  # of its latest change

    objects: ClassVar[RecordManager[Self]] = RecordManager()

    class Meta:
        abstract = True

    @classmethod
    def verify(cls, project: Project, touched: Sequence[tuple[Self, set[str]]]) -> None:
        """Raise if a change, or an undo, has left the project broken. Each record comes with its changed fields."""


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
