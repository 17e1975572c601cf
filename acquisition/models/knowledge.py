"""The hierarchy and the table. Records name each other by `key`, which is the id of the knowledge file."""

from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any, ClassVar, Self

from django.db import models
from django.urls import reverse

from acquisition.knowledge import schema
from acquisition.knowledge.fields import Holds, column_fields, edited_fields
from acquisition.knowledge.limits import MAX_ID_LENGTH
from acquisition.knowledge.readings import lowest_first, range_in_words
from acquisition.knowledge.schema import NO, YES, ActionData, CauseData, Knowledge, ObservationData, SetupData
from acquisition.knowledge.slots import Slot, strength_slot
from workspace.models import Project, Record, User

StoredCondition = dict[str, list[str]]  # observation -> the states that it may have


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

    declaration: ClassVar[type[schema.Entry]]  # each of its `column_fields` needs a column of the same name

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

    def as_data(self) -> Any:
        """As the knowledge file has it, without numbers and fixes."""
        values = {name: getattr(self, name) for name in column_fields(self.declaration)}
        given = {name: value for name, value in values.items() if value != ""}
        return self.declaration.model_validate({"id": self.key, **given})

    def conditions(self) -> Iterator[StoredCondition]:
        """Its own, and those of its parts and ranges."""
        values = vars(self)
        yield values.get("only_when", {})
        yield from (part["only_when"] for part in values.get("parts", ()))
        yield from (case["when"] for case in values.get("ranges_when", ()))

    def named_states(self) -> dict[str, set[str]]:
        named: dict[str, set[str]] = {}
        for condition in self.conditions():
            for key, states in condition.items():
                named.setdefault(key, set()).update(states)
        return named

    def rests_on(self) -> Collection[str]:
        states = [f"state {key} {state}" for key, states in self.named_states().items() for state in states]
        return [*states, *(f"setup {key}" for key in vars(self).get("needs", ()))]

    def as_shown(self, values: dict[str, Any]) -> dict[str, Any]:
        fields = edited_fields(self.declaration)
        return values | {name: self._in_words(fields[name].holds, values[name]) for name in values if name in fields}

    def _in_words(self, holds: Holds, value: Any) -> Any:
        match holds:
            case Holds.CONDITION:
                return condition_in_words(self.project_id, value)
            case Holds.SETUPS:
                return ", ".join(Setup.name_of(self.project_id, key) for key in value)
            case Holds.PARTS:
                return "\n".join(map(self._part_in_words, value))
            case Holds.LINES:
                return "\n".join(value)
            case Holds.PHOTO if value:
                return "a photo"
            case Holds.PHOTOS if value:
                return "a photo" if len(value) == 1 else f"{len(value)} photos"
        return value

    def _part_in_words(self, part: dict[str, Any]) -> str:
        fits = condition_in_words(self.project_id, part["only_when"])
        return " ".join(filter(None, [part["number"], part["name"], fits and f"({fits})"]))


def condition_in_words(project_id: int, condition: StoredCondition) -> str:
    """Such as "Model: AW-40 or AW-60". Deleted observations count, as the history speaks of them."""
    if not condition:
        return ""
    lines = []
    for observation in Observation.objects.filter(project=project_id, key__in=condition).order_by("pk"):
        labels = [observation.labels_by_state.get(state, state) for state in condition[observation.key]]
        lines.append(f"{observation.name}: {' or '.join(labels)}")
    return "; ".join(lines)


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
    only_when = models.JSONField("applies to", default=dict)
    aliases = models.JSONField("other words", default=list)
    assignee = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")  # looks after the whole branch

    declaration = CauseData
    shown_fields = (*edited_fields(CauseData), "parent", "assignee_id")
    incidental = ("position",)

    class Meta(Named.Meta):
        indexes = [models.Index(fields=["project", "parent"])]

    def supports(self) -> Collection[str]:
        return [f"item {self.key}"]

    def rests_on(self) -> Collection[str]:
        return [f"item {self.parent}", *super().rests_on()]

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
    unit = models.TextField(blank=True)
    ranges = models.JSONField(default=dict)
    ranges_when = models.JSONField("ranges by model", default=list)
    only_when = models.JSONField("ask only when", default=dict)
    context = models.BooleanField("fact about the job", default=False)
    group = models.TextField(blank=True)
    needs = models.JSONField("set-ups", default=list)
    aliases = models.JSONField("other words", default=list)

    declaration = ObservationData
    shown_fields = (*edited_fields(ObservationData), "state_labels")

    @property
    def labels(self) -> list[str]:
        return self.state_labels or self.states

    @property
    def labels_by_state(self) -> dict[str, str]:
        return dict(zip(self.states, self.labels, strict=True))

    def supports(self) -> Collection[str]:
        return [f"item {self.key}", *(f"state {self.key} {state}" for state in self.states)]

    def as_shown(self, values: dict[str, Any]) -> dict[str, Any]:
        shown = super().as_shown(values)
        states = values.get("states", self.states)
        labels = values.get("state_labels", self.state_labels) or states
        if "states" in values or "state_labels" in values:
            shown["state_labels"] = labels
        by_state = dict(zip(states, labels, strict=False))
        if "ranges" in values:
            shown["ranges"] = self._ranges_in_words(values["ranges"], by_state)
        if "ranges_when" in values:
            lines = []
            for case in values["ranges_when"]:
                when = condition_in_words(self.project_id, case["when"])
                lines.append(f"{when} – {self._ranges_in_words(case['ranges'], by_state)}")
            shown["ranges_when"] = "\n".join(lines)
        return shown

    def _ranges_in_words(self, ranges: schema.Ranges, labels: dict[str, str]) -> str:
        return ", ".join(
            f"{labels.get(state, state)} {range_in_words(ranges[state], self.unit)}" for state in lowest_first(ranges)
        )


class Action(Named):
    class Kind(models.TextChoices):
        REPAIR = "repair"
        RECOVERY = "recovery"

    kind = models.CharField(max_length=8, choices=Kind, default=Kind.REPAIR.value)
    workaround = models.BooleanField(default=False)
    group = models.TextField(blank=True)
    remarks = models.TextField(blank=True)
    steps = models.JSONField(default=list)
    safety = models.TextField("safety note", blank=True)
    photos = models.JSONField(default=list)  # the names of Photos
    manual = models.TextField("link to the manual", blank=True)
    parts = models.JSONField(default=list)
    only_when = models.JSONField("applies to", default=dict)
    needs = models.JSONField("set-ups", default=list)

    declaration = ActionData
    shown_fields = tuple(edited_fields(ActionData))

    def supports(self) -> Collection[str]:
        return [f"action {self.key}"]


class Setup(Named):
    cost = models.FloatField()

    declaration = SetupData
    shown_fields = tuple(edited_fields(SetupData))

    class Meta(Named.Meta):
        verbose_name = "set-up"

    def supports(self) -> Collection[str]:
        return [f"setup {self.key}"]

    def value_in_words(self, field: str, value: Any) -> str:
        return f"{value:,.10g}" if field == "cost" else str(value)


class GeneralKey(Piece):
    """The value of one of the file's GENERAL_KEYS, such as the unit for costs. Without a row, it has its default."""

    key = models.CharField(max_length=MAX_ID_LENGTH)
    value = models.JSONField()

    shown_fields = ("value",)

    class Meta:
        verbose_name = "setting"
        constraints = [models.UniqueConstraint(fields=["project", "key"], name="one_general_key")]

    def __str__(self) -> str:
        return self.key

    def title(self) -> str:
        field = edited_fields(Knowledge).get(self.key)
        return field.label if field else self.key.replace("_", " ").capitalize()

    def as_shown(self, values: dict[str, Any]) -> dict[str, Any]:
        """What no expert edits is learnt, and too large to show."""
        return values if self.key in edited_fields(Knowledge) else {}


class Link(Piece):
    """An entry in a cause's row. The item is an observation or another cause.

    Where one symptom leads to another, `cause` is the first of the two observations.
    """

    cause = models.CharField(max_length=MAX_ID_LENGTH)
    item = models.CharField(max_length=MAX_ID_LENGTH)
    role = models.CharField(max_length=10)
    shows = models.TextField("answer", blank=True)  # the one state of the item that is meant; empty for any abnormal

    shown_fields = ("shows",)

    class Meta:
        verbose_name = "table entry"
        indexes = [models.Index(fields=["project", "item"])]
        constraints = [models.UniqueConstraint(fields=["project", "cause", "item", "role"], name="one_link")]

    def __str__(self) -> str:
        return f"{self.item}, {self.role} of {self.cause}"

    def as_data(self) -> schema.LinkData:
        return schema.LinkData(cause=self.cause, item=self.item, role=self.role, shows=self.shows or None)

    def supports(self) -> Collection[str]:
        return [f"slot {strength_slot(self.as_data())}"]

    def rests_on(self) -> Collection[str]:
        return [f"item {self.cause}", f"item {self.item}", f"state {self.item} {self.shows}"]

    def value_in_words(self, field: str, value: str) -> str:
        item = Observation.objects.filter(project=self.project_id, key=self.item).first()
        return item.labels_by_state.get(value, value) if item else value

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
