"""Form fields for what is typed."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from django import forms

from acquisition.knowledge.limits import MAX_NAME_LENGTH, MAX_TEXT_LENGTH
from acquisition.knowledge.number_text import parse_amount
from workspace.errors import InputError


def line(
    label: str, hint: str = "", *, required: bool = False, most: int = MAX_NAME_LENGTH, **attributes: Any
) -> forms.CharField:
    widget = forms.TextInput({"autocomplete": "off", **attributes})
    return forms.CharField(label=label, help_text=hint, required=required, max_length=most, widget=widget)


class SuggestingInput(forms.TextInput):
    template_name = "acquisition/fields/suggesting.html"

    def __init__(self, suggestions: Iterable[str]) -> None:
        super().__init__({"autocomplete": "off"})
        self.suggestions = suggestions

    def get_context(self, name: str, value: Any, attrs: Any) -> dict[str, Any]:
        context = super().get_context(name, value, {**attrs, "list": f"{name}-suggestions"})
        return context | {"suggestions": self.suggestions}


class Prose(forms.CharField):
    def __init__(self, label: str, hint: str = "", rows: int = 2, **options: Any) -> None:
        options = {"required": False, "max_length": MAX_TEXT_LENGTH} | options
        super().__init__(label=label, help_text=hint, widget=forms.Textarea({"rows": rows}), **options)

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")


def lines_of(text: object) -> list[str]:
    return [" ".join(line.split()) for line in str(text).splitlines() if line.strip()]


class Lines(Prose):
    def clean(self, value: Any) -> list[str]:
        return lines_of(super().clean(value))

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value


def as_typed(number: float | None) -> str:
    """With just the digits that give the same number back."""
    return "" if number is None else np.format_float_positional(number, trim="-")


class TypedAmount(forms.Field):
    """With a decimal point or comma. `present` is the value that the form starts with."""

    def __init__(self, label: str, hint: str = "", present: float | None = None) -> None:
        widget = forms.TextInput({"inputmode": "decimal", "autocomplete": "off", "class": "short"})
        super().__init__(label=label, help_text=hint, widget=widget)
        self.present = present

    def prepare_value(self, value: Any) -> Any:
        return as_typed(value) if isinstance(value, int | float) else value

    def to_python(self, value: Any) -> float | None:
        if not value:
            return None
        if value == as_typed(self.present):  # typed afresh, 1.125 could also mean 1125
            return self.present
        try:
            return parse_amount(value)
        except InputError as error:
            raise forms.ValidationError(error.cause) from None
