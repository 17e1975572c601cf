"""What the outline and the table send while they are edited in place."""

from typing import Any

from django import forms

from acquisition.limits import MAX_LINES
from acquisition.models import Action, Column
from acquisition.presenters.outline import Viewpoint
from workspace.errors import InputError


def checked(form: forms.Form) -> dict[str, Any]:
    """For requests that have no form on the page to show their errors."""
    for field, errors in form.errors.items():
        raise InputError(f"{field.capitalize()}: {errors[0]}")
    return form.cleaned_data


class ViewpointForm(forms.Form):
    q = forms.CharField(required=False, max_length=200)
    under = forms.CharField(required=False)
    model = forms.CharField(required=False, strip=False)
    at = forms.CharField(required=False)
    folded = forms.NullBooleanField()
    toggled = forms.CharField(required=False)
    page = forms.IntegerField(required=False, min_value=1)
    more = forms.IntegerField(required=False, min_value=0, max_value=MAX_LINES)
    mine = forms.RegexField(r"^[0-9]{1,9}(,[0-9]{1,9})*$", required=False)

    def viewpoint(self) -> Viewpoint:
        """What makes no sense in an address is ignored."""
        self.is_valid()
        given = {name: value for name, value in self.cleaned_data.items() if value not in (None, "")}
        given["toggled"] = frozenset(given.get("toggled", "").split(","))
        given["mine"] = frozenset(int(revision) for revision in given.get("mine", "").split(",") if revision)
        return Viewpoint(**given)


class CauseKeyForm(forms.Form):
    cause = forms.CharField()


class PlaceForm(forms.Form):
    heading = forms.CharField()
    after = forms.CharField(required=False)


class NewCausesForm(PlaceForm):
    text = forms.CharField(strip=False)


class MoveForm(CauseKeyForm, PlaceForm):
    pass


class FieldForm(CauseKeyForm):
    field = forms.ChoiceField(choices=[(name, name) for name in ("name", "mark", "remarks")])
    value = forms.CharField(required=False)
    seen = forms.CharField(required=False, strip=False)


class EntryForm(CauseKeyForm):
    """Something in a cell, by its id or else by its name."""

    column = forms.ChoiceField(choices=Column.choices)
    key = forms.CharField(required=False)
    name = forms.CharField(required=False)
    shows = forms.CharField(required=False, strip=False)
    model = forms.CharField(required=False, strip=False)
    new = forms.BooleanField(required=False)
    kind = forms.ChoiceField(choices=Action.Kind.choices, required=False)
    workaround = forms.BooleanField(required=False)


class RevisionForm(forms.Form):
    revision = forms.IntegerField(min_value=0, max_value=2**31 - 1)


class OtherForm(forms.Form):
    other = forms.CharField(required=False)
