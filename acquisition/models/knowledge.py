"""The hierarchy and the table. Records name each other by `key`, which is the id of the knowledge file."""

from collections.abc import Sequence
from importlib import import_module
from typing import Self

from django.db import models
from django.urls import reverse

from acquisition.knowledge.limits import MAX_ID_LENGTH
from acquisition.knowledge.schema import NO, YES
from workspace.models import Project, Record, User


class Piece(Record):
    class Meta:
        abstract = True

    @classmethod
    def verify(cls, project: Project, touched: Sequence[tuple[Self, set[str]]]) -> None:
        import_module("acquisition.models.integrity").VERIFIERS[cls](project, touched)  # it needs all these models


class Named(Piece):
    key = models.CharField("id", max_length=MAX_ID_LENGTH)
    name = models.TextField()

    class Meta:
        abstract = True
        constraints = [models.UniqueConstraint(fields=["project", "key"], name="one_%(class)s_a_key")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse(f"acquisition:{self._meta.model_name}", args=[self.project_id, self.key])


class Cause(Named):
    class Mark(models.TextChoices):
        POSSIBLE = "+", "+ Diagnosis"
        PERMISSIBLE = "-", "− Cannot be told apart"
        ABSTRACT = "abstract", "Heading"

    parent = models.CharField("heading", max_length=MAX_ID_LENGTH, blank=True)  # empty for the overall problem
    position = models.FloatField(default=0)  # among the causes of its heading
    mark = models.CharField(max_length=8, choices=Mark, blank=True)
    question = models.TextField(blank=True)
    remarks = models.TextField(blank=True)
    assignee = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")  # looks after the whole branch

    class Meta(Named.Meta):
        indexes = [models.Index(fields=["project", "parent"])]


def no_and_yes() -> list[str]:
    return [NO, YES]


class Observation(Named):
    states = models.JSONField("answer ids", default=no_and_yes)
    state_labels = models.JSONField("answers", default=list)
    question = models.TextField(blank=True)
    help = models.TextField(blank=True)
    safety = models.TextField("safety note", blank=True)
    photo = models.TextField(blank=True)  # the name of a Photo
    opposite = models.CharField(max_length=MAX_ID_LENGTH, blank=True)

    @property
    def labels(self) -> list[str]:
        return self.state_labels or self.states


class Action(Named):
    class Kind(models.TextChoices):
        REPAIR = "repair"
        RECOVERY = "recovery"

    kind = models.CharField(max_length=8, choices=Kind, default=Kind.REPAIR.value)
    workaround = models.BooleanField(default=False)
    group = models.TextField(blank=True)
    remarks = models.TextField(blank=True)


class Link(Piece):
    """An entry in a cause's row. The item is an observation or another cause."""

    cause = models.CharField(max_length=MAX_ID_LENGTH)
    item = models.CharField(max_length=MAX_ID_LENGTH)
    role = models.CharField(max_length=10)

    class Meta:
        verbose_name = "table entry"
        indexes = [models.Index(fields=["project", "item"])]
        constraints = [models.UniqueConstraint(fields=["project", "cause", "item", "role"], name="one_link")]

    def __str__(self) -> str:
        return f"{self.item}, {self.role} of {self.cause}"


class Fix(Piece):
    cause = models.CharField(max_length=MAX_ID_LENGTH)
    action = models.CharField(max_length=MAX_ID_LENGTH)

    class Meta:
        indexes = [models.Index(fields=["project", "action"])]
        constraints = [models.UniqueConstraint(fields=["project", "cause", "action"], name="one_fix")]

    def __str__(self) -> str:
        return f"{self.action} fixes {self.cause}"


class Photo(models.Model):
    """A JPEG named after its content. Never changed or deleted, because published versions may show it."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    name = models.CharField(max_length=40)
    data = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_photo_a_name")]

    def __str__(self) -> str:
        return self.name
