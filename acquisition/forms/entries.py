"""The small forms on the pages of entries and on the overview."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.http import QueryDict

from acquisition.forms.shared import SharedForm
from acquisition.forms.texts import Lines, Prose, TypedAmount, line
from acquisition.limits import MAX_COMMENT_LENGTH
from acquisition.models import Column
from workspace.models import Project


class ProblemForm(forms.Form):
    problem = line(
        "What is the overall problem?",
        "As someone would report it: “Car won't start”, “Pump delivers too little”.",
        required=True,
        autofocus=True,
    )


class NewProjectForm(ProblemForm):
    purpose = Prose(
        "What is the guide for? (optional)",
        "Who will use it, and what must they be able to decide? A driver needs less detail than a mechanic.",
        rows=4,
    )


class PurposeForm(SharedForm):
    purpose = Prose("What is the guide for?", rows=4)

    def __init__(self, data: QueryDict | None, project: Project) -> None:
        super().__init__(data, {"purpose": project.purpose})


class NewContextForm(forms.Form):
    name = line("Name", "Such as “Model” or “Season”.", required=True)
    labels = Lines("Answers", "One on each line: AW-40, AW-60, AW-90.", 4, required=True)


class NewSetupForm(forms.Form):
    name = line("Name", "Such as “Take the cover off”.", required=True)
    cost = TypedAmount("Cost")


class SubCausesForm(forms.Form):
    text = forms.CharField(
        label="Add causes under it",
        help_text="One on each line. Indent a line to put it under the one above.",
        strip=False,
        widget=forms.Textarea({"rows": 3}),
    )


def _unlabelled_name(spoken: str, **attributes: Any) -> forms.CharField:
    """A field that shows no label. Screen readers say `spoken`."""
    attributes["aria-label"] = spoken
    return line("Name", required=True, **attributes)


class EntryNameForm(forms.Form):
    name = _unlabelled_name("New observation", placeholder="New observation")
    new = forms.BooleanField(required=False, widget=forms.HiddenInput)


class RowEntryForm(EntryNameForm):
    name = _unlabelled_name("New entry", id="new-entry", placeholder="Add…")
    column = forms.ChoiceField(
        choices=Column.choices[1:-1], initial=Column.SYMPTOM, widget=forms.Select({"aria-label": "Column"})
    )


class LedToForm(EntryNameForm):
    name = _unlabelled_name("Leads to", id="new-entry", placeholder="Another symptom")


class ShownStateForm(forms.Form):
    item = forms.CharField()
    shows = forms.CharField(required=False, strip=False)


class PhotoForm(forms.Form):
    use_required_attribute = False  # the details can be saved without a photo

    photo = forms.FileField(
        help_text="JPEG, HEIC, PNG, WebP or GIF. Location and camera data are removed.",
        widget=forms.FileInput({"accept": "image/*,.heic,.heif", "form": "details"}),
    )


class AssignmentForm(forms.Form):
    assignee = forms.IntegerField(required=False, min_value=1, max_value=2**31)


class CommentForm(forms.Form):
    text = Prose("Comment", required=True, max_length=MAX_COMMENT_LENGTH)


class TellApartForm(forms.Form):
    name = line("What would you check?", required=True)
    new = forms.BooleanField(required=False, widget=forms.HiddenInput)
    causes = forms.MultipleChoiceField(label="For which does it show something?", widget=forms.CheckboxSelectMultiple)

    def __init__(self, data: QueryDict | None, group: Mapping[str, str]) -> None:
        super().__init__(data)
        self.group = group
        self.fields["causes"].choices = list(group.items())  # type: ignore[attr-defined]

    def clean_causes(self) -> list[str]:
        causes = self.cleaned_data["causes"]
        if len(causes) == len(self.group):
            raise forms.ValidationError("A test that shows for all of them does not tell them apart.")
        return causes


class ProposedRowForm(forms.Form):
    name = line("Name of the cause", required=True)
    heading = forms.ChoiceField(label="Under which heading?")
    symptoms = forms.MultipleChoiceField(
        label="Which of their findings are its symptoms?", required=False, widget=forms.CheckboxSelectMultiple
    )

    def __init__(
        self, data: QueryDict | None, headings: Mapping[str, str], findings: Mapping[str, str], **initial: Any
    ) -> None:
        super().__init__(data, initial=initial | {"symptoms": list(findings)})
        self.fields["heading"].choices = list(headings.items())  # type: ignore[attr-defined]
        self.fields["symptoms"].choices = list(findings.items())  # type: ignore[attr-defined]
        if not findings:
            del self.fields["symptoms"]
