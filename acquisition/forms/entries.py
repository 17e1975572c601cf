"""The pages of single causes, observations and actions."""

import json
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from django import forms
from django.http import QueryDict

from acquisition.knowledge.kept_answers import Regrading
from acquisition.knowledge.limits import MAX_NAME_LENGTH, MAX_STATES, MAX_TEXT_LENGTH
from acquisition.limits import MAX_COMMENT_LENGTH
from acquisition.models import Action, Cause, Column, Observation
from acquisition.services.observations import unclear_answers
from workspace.errors import Conflict
from workspace.views.common import errors_on


def line(label: str, hint: str = "", *, required: bool = False, **attributes: Any) -> forms.CharField:
    widget = forms.TextInput({"autocomplete": "off", **attributes})
    return forms.CharField(label=label, help_text=hint, required=required, max_length=MAX_NAME_LENGTH, widget=widget)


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


class SharedForm(forms.Form):
    """Saves only what the person changed. Where someone else changed the same field, it shows both values."""

    seen = forms.JSONField(widget=forms.HiddenInput)

    def __init__(self, data: QueryDict | None, record: object) -> None:
        self.names = [name for name in self.base_fields if name != "seen"]
        present = {name: getattr(record, name) for name in self.names}
        super().__init__(data.copy() if data else None, initial=present | {"seen": present})
        self.contested: list[dict[str, Any]] = []

    def clean_seen(self) -> dict[str, Any]:
        if not isinstance(seen := self.cleaned_data["seen"], dict) or seen.keys() != set(self.names):
            raise forms.ValidationError("The form is out of date. Reload the page.")
        return seen

    def save(self, service: Callable[..., object]) -> bool:
        if self.is_valid():
            seen = self.cleaned_data["seen"]
            changed = {name: self.cleaned_data[name] for name in self.names if self.cleaned_data[name] != seen[name]}
            with errors_on(self):
                try:
                    service(seen=seen, **changed)
                except Conflict as conflict:
                    self._contest(seen, conflict.theirs)
                    raise
        return self.is_valid()

    def _contest(self, seen: Mapping[str, Any], theirs: Mapping[str, Any]) -> None:
        self.data["seen"] = json.dumps({**seen, **theirs})  # type: ignore[index]
        self.contested = [
            {"field": self[name], "theirs": self.fields[name].prepare_value(value)} for name, value in theirs.items()
        ]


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


class CauseForm(SharedForm):
    name = line("Name", required=True)
    mark = forms.ChoiceField(
        label="What kind of cause is it?",
        required=False,
        widget=forms.RadioSelect,
        choices=[
            ("", "As usual: a diagnosis if nothing is under it, otherwise a heading"),
            (Cause.Mark.POSSIBLE, "+ A diagnosis: it explains the problem, and can be told apart"),
            (Cause.Mark.PERMISSIBLE, "− It explains the problem, but cannot be told apart from others"),
            (Cause.Mark.ABSTRACT, "A heading: too general to be an answer"),
        ],
    )
    question = Prose("Question", "Only if people can check this cause directly.", rows=1)
    remarks = Prose("Remarks", "End users see these with the diagnosis.", rows=3)


class ObservationForm(SharedForm):
    name = line("Name", required=True)
    question = Prose("Question", "As end users should be asked: “How bright are the headlights?”", rows=1)
    labels = Lines("Answers", "One on each line, from normal to most abnormal: bright, dim, off.", 3, required=True)
    help = Prose("Help", "Where to look, and how.")
    safety = Prose("Safety note", "Shown prominently, before they act.")

    def __init__(self, data: QueryDict | None, record: Observation) -> None:
        super().__init__(data, record)
        self.unclear: dict[str, str] = {}  # the old labels that are asked about, by field
        if data and self._has_new_labels(data):
            self._ask_about_answers(record, lines_of(data["labels"]))

    def _has_new_labels(self, data: QueryDict) -> bool:
        try:
            return lines_of(data["labels"]) != json.loads(str(data["seen"]))["labels"]
        except (KeyError, TypeError, ValueError):
            return False  # the fields report it

    def _ask_about_answers(self, record: Observation, labels: list[str]) -> None:
        fresh = Regrading(record.labels, labels).fresh()[:MAX_STATES]
        # The sign in front lets "no label" be a choice, too.
        choices = [(f"={label}", f"It is now “{label}”") for label in fresh]
        for label in unclear_answers(record, labels):
            name = f"was_{record.states[record.labels.index(label)]}"
            self.unclear[name] = label
            self.fields[name] = forms.ChoiceField(
                label=f"What became of “{label}”?",
                choices=[*choices, ("=", "It is gone, or split up")],
                widget=forms.RadioSelect,
                error_messages={"required": "Nothing is saved yet. Choose one, so that its numbers stay with it."},
            )
        self.order_fields(["name", "question", "labels", *self.unclear])

    def save(self, service: Callable[..., object]) -> bool:
        if not self.is_valid():
            return False
        reworded = {label: self.cleaned_data[name].removeprefix("=") for name, label in self.unclear.items()}
        return super().save(partial(service, reworded=reworded))


class ActionForm(SharedForm):
    name = line("Name", required=True)
    kind = forms.ChoiceField(
        widget=forms.RadioSelect,
        choices=[
            (Action.Kind.REPAIR, "Repair: for something that has failed"),
            (Action.Kind.RECOVERY, "Recovery: for trouble that has broken nothing"),
        ],
    )
    workaround = forms.BooleanField(label="It is a workaround, good only until a proper fix", required=False)
    group = line("Group", "Of actions with the same group name, only one can be taken at a time.")
    remarks = Prose("Remarks", "End users see these beside the action: “After three tries, call for help.”", rows=3)


class SubCausesForm(forms.Form):
    text = forms.CharField(
        label="Add causes under it",
        help_text="One on each line. Indent a line to put it under the one above.",
        strip=False,
        widget=forms.Textarea({"rows": 3}),
    )


class EntryNameForm(forms.Form):
    name = line("Name", required=True, placeholder="New observation", **{"aria-label": "New observation"})
    new = forms.BooleanField(required=False, widget=forms.HiddenInput)


class RowEntryForm(EntryNameForm):
    name = line("Name", required=True, id="new-entry", placeholder="Add…", **{"aria-label": "New entry"})
    column = forms.ChoiceField(
        choices=Column.choices[1:-1], initial=Column.SYMPTOM, widget=forms.Select({"aria-label": "Column"})
    )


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
        if len(causes := self.cleaned_data["causes"]) == len(self.group):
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
