"""A change's edits in words, for its page."""

from dataclasses import dataclass
from typing import Any

from django.apps import apps
from django.db.models import Model, QuerySet
from django.db.models.expressions import Case, When

from workspace.limits import MAX_SHOWN_PARTS
from workspace.models import Change, Edit, Record

EVENTS = {True: "Added", False: "Deleted", None: "Changed"}  # by whether it was archived before


@dataclass(frozen=True)
class EditedField:
    label: str
    before: str
    after: str


@dataclass(frozen=True)
class DescribedEdit:
    event: str
    kind: str
    title: str
    text: str
    fields: list[EditedField]


def edits_of(change: Change) -> QuerySet[Edit]:
    """Named records, such as causes, come before their links and numbers."""
    named = [model._meta.label_lower for model in apps.get_models() if hasattr(model, "name")]
    return change.edits.order_by(Case(When(model__in=named, then=0), default=1), "pk")


def described(edit: Edit) -> DescribedEdit:
    """Only the fields that both sides hold are compared, so a new record (a number, say) gives nothing away."""
    model = apps.get_model(edit.model)
    record = model._default_manager.filter(pk=edit.record).first()
    event = EVENTS[edit.before.get("archived")]
    kind = str(model._meta.verbose_name)
    if record is None:
        return DescribedEdit(event, kind, "", "", [])
    labels = {field.attname: str(field.verbose_name) for field in model._meta.concrete_fields}
    before = edit.before
    after = edit.after
    if isinstance(record, Record):
        before = record.as_shown(before)
        after = record.as_shown(after)
    shown = [name for name in before if name in getattr(model, "shown_fields", ())]
    fields = [
        EditedField(labels[name], _in_words(record, name, before[name]), _in_words(record, name, after[name]))
        for name in shown
    ]
    if isinstance(record, Record):
        fields += _changed_parts(record.parts_in_words(edit.before), record.parts_in_words(edit.after))
    title = record.title() if isinstance(record, Record) else str(record)
    return DescribedEdit(event, kind, edit.after.get("name", title), getattr(record, "text", ""), fields)


def _changed_parts(before: dict[str, str], after: dict[str, str]) -> list[EditedField]:
    if not before or not after:
        return []
    parts = [EditedField(name, before.get(name, ""), after.get(name, "")) for name in after | before]
    changed = [part for part in parts if part.before != part.after]
    left_out = len(changed) - MAX_SHOWN_PARTS
    if left_out > 0:
        return [*changed[:MAX_SHOWN_PARTS], EditedField("further changes", "", f"{left_out:,}")]
    return changed


def _in_words(record: Model, name: str, value: Any) -> str:
    field = next(field for field in record._meta.concrete_fields if field.attname == name)
    if value in (None, ""):
        return ""
    if field.related_model:
        return str(field.related_model._default_manager.filter(pk=value).first() or "")
    if field.choices:
        return str(dict(field.flatchoices).get(value, value))
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        return ", ".join(value)
    return record.value_in_words(name, value) if isinstance(record, Record) else str(value)
