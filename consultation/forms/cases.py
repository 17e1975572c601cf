from collections.abc import Sequence
from typing import Any

from django import forms
from django.http import QueryDict

from consultation.control.default_diagnoses import added_diagnoses
from consultation.control.guide import Guide
from consultation.limits import MAX_CASE_NAME_LENGTH
from consultation.presenters.cases import cause_label
from networks.forms.fields import any_of, distinct_choices, node_choices
from networks.services.evidence import (
    Evidence,
    answer_text,
    fitting_answers,
    parse_answer,
    readings_of,
    state_label,
    state_labels,
)
from workspace.errors import InputError

ANSWER = "answer:"


class CaseForm(forms.Form):
    """The answers are a table of their own, with one line for each question."""

    name = forms.CharField(max_length=MAX_CASE_NAME_LENGTH)

    def __init__(self, guide: Guide, data: QueryDict | None, answers: Evidence, initial: dict[str, Any]) -> None:
        super().__init__(data, initial=initial)
        self._guide = guide
        self._model = guide.model
        self.answers = fitting_answers(self._model, answers)
        self.lost = len(answers) - len(self.answers)
        self._typed = {id_: self._as_typed(id_, answer) for id_, answer in self.answers.items()}
        if data is not None:
            sent = {key.removeprefix(ANSWER): str(data[key]) for key in data if key.startswith(ANSWER)}
            self._typed = {
                id_: text for id_, text in sent.items() if id_ in self._model.gates.variables and text.strip()
            }
        causes = dict.fromkeys([*self._possible_causes(), *initial.get("causes", ())])
        hint = "Tick every fault that was present. With none ticked, the guide should confirm none of them."
        choices = distinct_choices((cause, cause_label(guide.model, cause)) for cause in causes)
        self.fields["causes"] = any_of("What it really was", choices, help_text=hint)

    def _possible_causes(self) -> Sequence[str]:
        guide = self._guide
        candidates = guide.believer.candidates
        analysis = candidates.analysis
        if analysis:
            listed = [cause for cause in analysis.hierarchy.order[1:] if cause in analysis.hierarchy.eligible]
            return [*listed, *("=".join(finding) for finding in added_diagnoses(guide.model.network))]
        return ["=".join(finding) for finding in candidates.states.values()]

    def _as_typed(self, id_: str, answer: str | float) -> str:
        """A reading has a box for its number, in which a state is written out. Any other question has a list."""
        is_written_state = isinstance(answer, str) and id_ in readings_of(self._model)
        return state_label(self._model.gates, id_, str(answer)) if is_written_state else answer_text(answer)

    def clean(self) -> None:
        try:
            self.answers = {id_: self._answer(id_, text) for id_, text in self._typed.items()}
        except InputError as error:
            raise forms.ValidationError(str(error)) from None

    def _answer(self, id_: str, text: str) -> str | float:
        if id_ not in readings_of(self._model):
            return text
        for state, label in state_labels(self._model.gates.variables[id_]).items():
            if label.casefold() == text.strip().casefold():
                return state
        return parse_answer(self._model, f"{id_}={text}")[1]

    def lines(self) -> list[dict[str, Any]]:
        """Those with an answer come first."""
        variables = self._model.gates.variables
        named = node_choices(variables[name] for name in {*self._guide.questions.names, *self._typed})
        return [
            {
                "id": id_,
                "label": label,
                "states": state_labels(variables[id_]),
                "reading": readings_of(self._model).get(id_),
                "answer": self._typed.get(id_, ""),
            }
            for id_, label in sorted(named, key=lambda choice: choice[0] not in self._typed)
        ]
