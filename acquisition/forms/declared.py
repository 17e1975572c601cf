"""Forms whose fields follow from the declaration in `knowledge.schema`."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any, NamedTuple

from django import forms
from django.db.models import QuerySet
from django.http import QueryDict

from acquisition.forms.conditions import ConditionLines, ConditionTicks, PartLines
from acquisition.forms.shared import SharedForm
from acquisition.forms.texts import Lines, Prose, SuggestingInput, TypedAmount, line, lines_of
from acquisition.knowledge.field_checks import most_characters
from acquisition.knowledge.fields import Edited, Holds, written_fields
from acquisition.knowledge.schema import Entry
from acquisition.limits import MAX_SUGGESTED_GROUPS
from acquisition.models import Named, Observation, Setup
from acquisition.models.queries import live, names_of
from workspace.models import Project

_TICKED = (Holds.CONDITION, Holds.SETUPS, Holds.PARTS, Holds.RANGES)  # their order is the page's, and means nothing


class FormSection(NamedTuple):
    fold: str  # empty for the part that is always in sight
    fields: list[forms.BoundField]
    is_open: bool


class DeclaredForm(SharedForm):
    def __init__(
        self, data: QueryDict | None, project: Project, declaration: type[Entry], present: Mapping[str, Any]
    ) -> None:
        super().__init__(data, present)
        self.project = project
        self.present = present
        self.left_out: set[str] = set()
        self.declaration = declaration
        self.declared = written_fields(declaration)
        for name, declared in self.declared.items():
            field = self.field_for(name, declared)
            if field is not None:
                self.fields[name] = field

    def field_for(self, name: str, declared: Edited) -> forms.Field | None:
        label = declared.label
        hint = declared.hint
        match declared.holds:
            case Holds.NAME | Holds.LINE:
                return line(label, hint, required=declared.holds is Holds.NAME, most=most_characters(name))
            case Holds.QUESTION:
                return Prose(label, hint, rows=1)
            case Holds.PROSE:
                return Prose(label, hint)
            case Holds.LINES:
                return Lines(label, hint, rows=4, max_length=None)  # each line has its own limit
            case Holds.FLAG:
                return forms.BooleanField(label=label, help_text=hint, required=False)
            case Holds.CHOICE:
                required = "" not in dict(declared.choices)
                return forms.ChoiceField(
                    label=label, choices=declared.choices, required=required, widget=forms.RadioSelect
                )
            case Holds.AMOUNT:
                return TypedAmount(label, hint, self.present[name])
        return None

    def leave_out(self, name: str) -> None:
        """The field is not shown, and so is never changed."""
        del self.fields[name]
        self.left_out.add(name)

    def sections(self) -> list[FormSection]:
        """A folded part is open if something in it is filled in or wrong."""
        folds: dict[str, list[forms.BoundField]] = {"": []}
        for field in self.visible_fields():
            declared = self.declared.get(field.name)
            folds.setdefault(declared.fold if declared else "", []).append(field)
        return [FormSection(fold, fields, any(map(self._is_notable, fields))) for fold, fields in folds.items()]

    def _is_notable(self, field: forms.BoundField) -> bool:
        if field.name not in self.declared:
            return True
        present = self.present[field.name]
        is_set = present and present != self.declaration.model_fields[field.name].default
        is_edited = self.is_bound and field.name in self.cleaned_data and self.differs(field.name, present)
        return bool(field.errors or is_set or is_edited)

    def differs(self, name: str, seen: Any) -> bool:
        if name in self.left_out:
            return False
        typed = self.cleaned_data[name]
        holds = self.declared[name].holds if name in self.declared else None
        if holds in _TICKED:
            return bool(_in_any_order(typed) != _in_any_order(seen))
        if holds is Holds.LINES and isinstance(seen, list):  # from a file, one of them may have several lines
            return bool(typed != lines_of("\n".join(map(str, seen))))
        return super().differs(name, seen)


def _in_any_order(value: Any) -> Any:
    """With every list of ids sorted."""
    if isinstance(value, dict):
        return {key: _in_any_order(part) for key, part in value.items()}
    if isinstance(value, list):
        return sorted(value) if all(isinstance(part, str) for part in value) else list(map(_in_any_order, value))
    return value


class RecordForm(DeclaredForm):
    """Of a cause, an observation, an action or a set-up. `also` has the values of fields that a subclass adds."""

    def __init__(self, data: QueryDict | None, project: Project, record: Named, **also: Any) -> None:
        self.record = record
        present = {name: getattr(record, name) for name in written_fields(record.declaration)}
        super().__init__(data, project, record.declaration, present | also)

    @cached_property
    def condition_lines(self) -> ConditionLines:
        return ConditionLines(self.project, self.record.key if isinstance(self.record, Observation) else "")

    def field_for(self, name: str, declared: Edited) -> forms.Field | None:
        options: dict[str, Any] = {"label": declared.label, "help_text": declared.hint, "required": False}
        match declared.holds:
            case Holds.LINE if name == "group":
                records: QuerySet[Any] = live(type(self.record), self.project)
                grouped = records.exclude(group="").order_by("group")
                groups = grouped.values_list("group", flat=True).distinct()[:MAX_SUGGESTED_GROUPS]
                return forms.CharField(widget=SuggestingInput(groups), **options)
            case Holds.CONDITION:
                any_observation = isinstance(self.record, Observation) and not self.record.context
                widget = ConditionTicks(self.condition_lines, any_observation=any_observation)
                return forms.Field(widget=widget, **options)
            case Holds.PARTS:
                return forms.Field(widget=PartLines(self.condition_lines), **options)
            case Holds.SETUPS:
                setups = list(names_of(Setup, self.project).items())
                if not setups:
                    options["help_text"] = "The project has none yet. Add them under Models and set-ups."
                return forms.MultipleChoiceField(choices=setups, widget=forms.CheckboxSelectMultiple, **options)
        return super().field_for(name, declared)

    def contest(self, name: str, theirs: Any) -> dict[str, Any]:
        if name in self.declared and self.declared[name].holds in _TICKED:
            field = self["ranges" if name == "ranges_when" else name]
            return {"field": field, "theirs": self.record.as_shown({name: theirs})[name], "one_input": False}
        return super().contest(name, theirs)
