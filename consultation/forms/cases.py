from collections.abc import Mapping, Sequence
from typing import Any

from django import forms
from django.http import QueryDict

from consultation.control.default_diagnoses import added_diagnoses
from consultation.control.guide import Guide
from consultation.limits import MAX_CASE_NAME_LENGTH
from consultation.presenters.cases import cause_label
from consultation.services.cases import fits
from networks.forms.fields import any_of, distinct_choices, node_choices
from networks.services.evidence import state_labels

ANSWER = "answer:"


class CaseForm(forms.Form):
    """The answers are a table of their own, with one line for each question."""

    name = forms.CharField(max_length=MAX_CASE_NAME_LENGTH)

    def __init__(
        self, guide: Guide, data: QueryDict | None, answers: Mapping[str, str], initial: dict[str, Any]
    ) -> None:
        super().__init__(data, initial=initial)
        self._guide = guide
        self._network = guide.model.network
        if data is not None:
            answers = {key.removeprefix(ANSWER): str(data[key]) for key in data if key.startswith(ANSWER) and data[key]}
        self.answers = {name: state for name, state in answers.items() if fits(self._network, name, state)}
        self.lost = len(answers) - len(self.answers)
        causes = dict.fromkeys([*self._possible_causes(), *initial.get("causes", ())])
        hint = "Tick every fault that was present. With none ticked, the guide should confirm none of them."
        choices = distinct_choices((cause, cause_label(guide.model, cause)) for cause in causes)
        self.fields["causes"] = any_of("What it really was", choices, help_text=hint)

    def _possible_causes(self) -> Sequence[str]:
        guide = self._guide
        if guide.differential is None:
            return ["=".join(guide.settings.hypothesis or ())]
        analysis = guide.model.analysis
        if analysis:
            listed = [cause for cause in analysis.hierarchy.order[1:] if cause in analysis.hierarchy.eligible]
            return [*listed, *("=".join(finding) for finding in added_diagnoses(guide.model.network))]
        return ["=".join(finding) for finding in guide.differential.candidates.states.values()]

    def lines(self) -> list[dict[str, Any]]:
        """Those with an answer come first."""
        variables = self._network.variables
        named = node_choices(variables[name] for name in {*self._guide.questions.names, *self.answers})
        return [
            {"id": id_, "label": label, "states": state_labels(variables[id_]), "answer": self.answers.get(id_)}
            for id_, label in sorted(named, key=lambda choice: choice[0] not in self.answers)
        ]
