"""An observation's form. Its answers and their ranges depend on each other, and so are saved together."""

import json
from collections.abc import Callable
from functools import partial
from typing import Any

from django import forms
from django.http import QueryDict

from acquisition.forms.declared import RecordForm
from acquisition.forms.ranges import HIGH, LOW, NORMAL, RangeTables, TypedRanges, typed_ranges_of
from acquisition.forms.texts import Lines, lines_of
from acquisition.knowledge.fields import Edited
from acquisition.knowledge.rules import most_states
from acquisition.knowledge.schema import NO, YES
from acquisition.models import Observation
from acquisition.services.observations import fresh_answers, states_after, unclear_answers
from workspace.errors import InputError
from workspace.models import Project

_FIRST_RANGES = {LOW: LOW, NORMAL: NORMAL, HIGH: HIGH}  # what a yes/no observation is offered
_RANGES_HINT = "Where does each answer start? The lowest can be left empty."


class ObservationForm(RecordForm):
    record: Observation

    labels = Lines("Answers", "One on each line, from normal to most abnormal: bright, dim, off.", 3, required=True)

    def __init__(self, data: QueryDict | None, project: Project, record: Observation) -> None:
        super().__init__(data, project, record, labels=record.labels)
        self.initial["ranges"] = typed_ranges_of(record)
        self.tables.unit = record.unit
        self.tables.labels = _FIRST_RANGES if self._is_plain else record.labels_by_state
        if record.context:
            self._fit_to_context()
        self.unclear: dict[str, str] = {}  # the old labels that are asked about, by field
        if data and self._has_new_labels():
            self._ask_about_answers(lines_of(data["labels"]))
        self.order_fields(["name", "question", "labels", *self.unclear])

    def _fit_to_context(self) -> None:
        self.fields["question"].help_text = "As end users should be asked: “Which model is it?”"
        self.fields["labels"].help_text = "One on each line: AW-40, AW-60, AW-90."
        for name in ("unit", "ranges", "needs", "group"):
            if not self.present[name]:
                self.leave_out(name)
        if not self.condition_lines.contexts and not self.present["only_when"]:
            self.leave_out("only_when")

    @property
    def _is_plain(self) -> bool:
        return self.record.labels == [NO, YES] and not self.record.ranges

    def field_for(self, name: str, declared: Edited) -> forms.Field | None:
        if name != "ranges":
            return super().field_for(name, declared)
        self.tables = RangeTables(self.condition_lines)
        field = forms.Field(label=declared.label, help_text=_RANGES_HINT, required=False)
        field.widget = self.tables  # the constructor would make a copy
        return field

    def _has_new_labels(self) -> bool:
        try:
            return bool(lines_of(self.data["labels"]) != json.loads(str(self.data["seen"]))["labels"])
        except (KeyError, TypeError, ValueError):
            return False  # the fields report it

    def _ask_about_answers(self, labels: list[str]) -> None:
        record = self.record
        fresh = fresh_answers(record, labels)[: most_states(record.context)]
        # The sign in front lets "no label" be a choice, too.
        choices = [(f"={label}", f"It is now “{label}”") for label in fresh]
        for label in unclear_answers(record, labels):
            name = f"was_{record.states[record.labels.index(label)]}"
            self.unclear[name] = label
            self.fields[name] = forms.ChoiceField(
                label=f"What became of “{label}”?",
                choices=[*choices, ("=", "It is gone, or split up")],
                widget=forms.RadioSelect,
                error_messages={"required": "Nothing is saved yet. Choose one, so that what hangs on it stays."},
            )

    def _reworded(self) -> dict[str, str]:
        return {label: self.cleaned_data[name].removeprefix("=") for name, label in self.unclear.items()}

    def clean(self) -> None:
        tables = self.cleaned_data.pop("ranges", [TypedRanges()])
        if self.errors:
            return
        try:
            self.cleaned_data |= self._ranges(tables[0], tables[1:])
        except InputError as error:
            self.add_error("ranges", error.cause)

    def _ranges(self, usual: TypedRanges, cases: list[TypedRanges]) -> dict[str, Any]:
        if usual.is_empty:
            if cases:
                raise InputError("Ranges for some models need usual ones too. Give those, or remove these.")
            return {"ranges": {}, "ranges_when": []}
        labels = self._labels_of_ranges(usual)
        unit = self.cleaned_data.get("unit", "")
        ranges = usual.ranges(labels, unit)
        if not all(case.when for case in cases):
            raise InputError("Tick the models that the other ranges are for.")
        others = [{"when": case.when, "ranges": case.ranges(labels, unit)} for case in cases]
        return {"ranges": ranges, "ranges_when": others}

    def _labels_of_ranges(self, usual: TypedRanges) -> dict[str, str]:
        """The answers as they will be, by state. Typing ranges makes a yes/no observation low, normal or high."""
        if self._is_plain and self.cleaned_data["labels"] == [NO, YES]:
            below = [LOW] if usual.starts.get(NORMAL) else []
            above = [HIGH] if usual.starts.get(HIGH) else []
            if not below + above:
                raise InputError(f"Say where “{NORMAL}” or “{HIGH}” starts.")
            self.cleaned_data["labels"] = [NORMAL, *below, *above]
        elif self._has_new_labels():
            self.tables.labels = self._labels_by_state()
        else:  # a colleague may have changed them, and the service then says so
            return {state: self.record.labels_by_state.get(state, state) for state in usual.starts}
        labels = self._labels_by_state()
        for state, label in labels.items():
            if self._is_plain and label.casefold() in usual.starts:
                usual.starts.setdefault(state, usual.starts[label.casefold()])
        return labels

    def _labels_by_state(self) -> dict[str, str]:
        labels = self.cleaned_data["labels"]
        return dict(zip(states_after(self.record, labels, self._reworded()), labels, strict=True))

    def save(self, service: Callable[..., object]) -> bool:
        return self.is_valid() and super().save(partial(service, reworded=self._reworded()))
