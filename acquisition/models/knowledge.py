"""The hierarchy and the table. Records name each other by `key`, which is the id of the knowledge file."""

from collections.abc import Callable, Collection, Sequence
from typing import Any, ClassVar, Self

from django.db import models
from django.urls import reverse

from acquisition.knowledge.limits import MAX_ID_LENGTH
from acquisition.knowledge.schema import NO, YES
from acquisition.knowledge.slots import Slot
from workspace.models import Project, Record, User


class Piece(Record):
    # Set by `integrity`, whose rules span several of these models.
    verifier: ClassVar[Callable[[Project, Any], None]]

    class Meta:
        abstract = True

    @classmethod
    def verify(cls, project: Project, touched: Sequence[tuple[Self, set[str]]]) -> None:
        cls.verifier(project, touched)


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

    @classmethod
    def name_of(cls, project_id: int, key: str) -> str:
        """Deleted ones count, as the history speaks of them. Empty if there never was one."""
        return cls.objects.filter(project=project_id, key=key).values_list("name", flat=True).first() or ""


def item_name(project_id: int, key: str) -> str:
    return Cause.name_of(project_id, key) or Observation.name_of(project_id, key)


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

    shown_fields = ("name", "parent", "mark", "question", "remarks", "assignee_id")
    incidental = ("position",)

    class Meta(Named.Meta):
        indexes = [models.Index(fields=["project", "parent"])]

    def supports(self) -> Collection[str]:
        return [f"item {self.key}"]

    def rests_on(self) -> Collection[str]:
        return [f"item {self.parent}"]

    def value_in_words(self, field: str, value: str) -> str:
        return item_name(self.project_id, value) if field == "parent" else value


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

    shown_fields = ("name", "state_labels", "question", "help", "safety", "photo", "opposite")

    @property
    def labels(self) -> list[str]:
        return self.state_labels or self.states

    def supports(self) -> Collection[str]:
        return [f"item {self.key}", *(f"state {self.key} {state}" for state in self.states)]

    def rests_on(self) -> Collection[str]:
        return [f"item {self.opposite}"]

    def as_shown(self, values: dict[str, Any]) -> dict[str, Any]:
        if values.keys().isdisjoint({"states", "state_labels"}):
            return values
        labels = values.get("state_labels", self.state_labels) or values.get("states", self.states)
        return values | {"state_labels": labels}

    def value_in_words(self, field: str, value: str) -> str:
        if field == "opposite":
            return item_name(self.project_id, value)
        return "a photo" if field == "photo" else value


class Action(Named):
    class Kind(models.TextChoices):
        REPAIR = "repair"
        RECOVERY = "recovery"

    kind = models.CharField(max_length=8, choices=Kind, default=Kind.REPAIR.value)
    workaround = models.BooleanField(default=False)
    group = models.TextField(blank=True)
    remarks = models.TextField(blank=True)

    shown_fields = ("name", "kind", "workaround", "group", "remarks")

    def supports(self) -> Collection[str]:
        return [f"action {self.key}"]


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

    def supports(self) -> Collection[str]:
        ends = (self.item, self.cause) if self.role == "background" else (self.cause, self.item)
        return [f"slot {Slot('strength', *ends)}"]

    def rests_on(self) -> Collection[str]:
        return [f"item {self.cause}", f"item {self.item}"]

    def title(self) -> str:
        return f"“{item_name(self.project_id, self.item)}”, {self.role} of “{item_name(self.project_id, self.cause)}”"


class Fix(Piece):
    cause = models.CharField(max_length=MAX_ID_LENGTH)
    action = models.CharField(max_length=MAX_ID_LENGTH)

    class Meta:
        indexes = [models.Index(fields=["project", "action"])]
        constraints = [models.UniqueConstraint(fields=["project", "cause", "action"], name="one_fix")]

    def __str__(self) -> str:
        return f"{self.action} fixes {self.cause}"

    def supports(self) -> Collection[str]:
        return [f"slot {Slot('success', self.action, self.cause)}"]

    def rests_on(self) -> Collection[str]:
        return [f"item {self.cause}", f"action {self.action}"]

    def title(self) -> str:
        return f"“{Action.name_of(self.project_id, self.action)}” for “{item_name(self.project_id, self.cause)}”"


class Photo(models.Model):
    """A JPEG named after its content. Never changed or deleted, because published versions may show it."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    name = models.CharField(max_length=40)
    data = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_photo_a_name")]

    def __str__(self) -> str:
        return self.name
