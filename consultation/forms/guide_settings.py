import math
from typing import Any

from django import forms
from django.http import QueryDict

from consultation.control.questions import Questions
from consultation.control.settings import GuideSettings
from consultation.services.settings_in_words import STOP_RULES, UTILITIES
from networks.diagnostic_model import Model
from networks.forms.fields import any_of, node_choices, one_of
from networks.services.evidence import finding_choices, parse_finding
from networks.translation.nodes import label_of
from workspace.errors import InputError


class SettingsForm(forms.Form):
    """Which questions may be asked, their costs and the opening ones are a table with a line for each variable."""

    threshold = forms.FloatField(
        label="Threshold, in percent", min_value=50, help_text="A cause is confirmed above this belief."
    )
    stop = forms.ChoiceField(
        label="Stop rule",
        choices=[
            ("", "The usual: guaranteed with a hypothesis, else economical"),
            *((rule, f"{rule.capitalize()}: {words}") for rule, words in STOP_RULES.items()),
        ],
        required=False,
        help_text="Without a hypothesis, guaranteed and likely can take most of the questions.",
    )
    use_costs = forms.BooleanField(label="Weigh each step against its cost", required=False)
    doubt = forms.FloatField(
        label="Doubt, in percent",
        min_value=0,
        max_value=90,
        help_text="The share of cases that the knowledge does not describe. With more doubt, the guide allows more "
        "for wrong answers, confirms less readily and escalates sooner. With 0 it trusts the knowledge fully.",
    )
    check_cost = forms.FloatField(
        label="Cost of checking a cause",
        required=False,
        help_text="For a cause that has no action. The dearer that is, the more questions pay for themselves. "
        "Leave it empty for the cost of a usual action.",
    )
    max_questions = forms.IntegerField(
        label="Most questions",
        min_value=0,
        required=False,
        help_text="After so many the guide gives its result, however unsure. A screen of several counts as one. "
        "Leave it empty for no limit.",
    )
    utility = forms.ChoiceField(
        label="Rank questions by", choices=[(name, words.capitalize()) for name, words in UTILITIES.items()]
    )

    def __init__(self, model: Model, settings: GuideSettings, data: QueryDict | None) -> None:
        initial = {
            "hypothesis": "=".join(settings.hypothesis or ()),
            "diagnoses": ["=".join(each) for each in settings.diagnoses or ()],
            "threshold": f"{settings.threshold * 100:.10g}",
            "stop": settings.stop or "",
            "use_costs": settings.use_costs,
            "doubt": f"{settings.doubt * 100:.10g}",
            "check_cost": settings.check_cost and f"{settings.check_cost:.12g}",
            "max_questions": settings.max_questions,
            "utility": settings.utility,
        }
        super().__init__(data, initial=initial)
        self._network = model.network
        self._variables = model.gates.variables  # without the helpers of conditions, which nobody can be asked about
        self._settings = settings
        findings = list(finding_choices(self._variables.values()))
        hint = "With a hypothesis, the guide confirms it or rules it out."
        blank = "None: find the cause among all diagnoses"
        self.fields["hypothesis"] = one_of("Hypothesis", findings, blank=blank, required=False, help_text=hint)
        if model.analysis is None:
            hint = "With none ticked: the file's own marks, or else a guess that Publish lists."
            self.fields["diagnoses"] = any_of("Diagnoses", findings, help_text=hint)
        if model.knowledge and model.knowledge.cost_unit:
            self.fields["check_cost"].label = f"Cost of checking a cause, in {model.knowledge.cost_unit}"

    def clean_doubt(self) -> float:
        return round(self.cleaned_data["doubt"] / 100, 12)

    def clean_threshold(self) -> float:
        if self.cleaned_data["threshold"] >= 100:
            raise forms.ValidationError("No belief is above 100%. Choose a threshold below it.")
        return round(self.cleaned_data["threshold"] / 100, 12)

    def lines(self) -> list[dict[str, Any]]:
        """The opening questions, then the others that may be asked, then the rest."""
        settings = self._settings
        variables = self._variables
        asked = set(Questions(self._network, settings).names)
        places = {name: place for place, name in enumerate(settings.opening, 1)}
        named = sorted(node_choices(variables.values()), key=lambda c: (places.get(c[0], math.inf), c[0] not in asked))
        costs = {name: f"{cost:.12g}" for name, cost in settings.costs.items()}
        return [
            {
                "id": id_,
                "label": label,
                "own_cost": f"{variables[id_].cost:g}",
                "asked": f"ask:{id_}" in self.data if self.is_bound else id_ in asked,
                "cost": self.data.get(f"cost:{id_}", "") if self.is_bound else costs.get(id_, ""),
                "place": self.data.get(f"place:{id_}", "") if self.is_bound else places.get(id_, ""),
            }
            for id_, label in named
        ]

    def given(self) -> dict[str, Any]:
        given = dict(self.cleaned_data)
        hypothesis = parse_finding(self._network, given["hypothesis"]) if given["hypothesis"] else None
        diagnoses = [parse_finding(self._network, each) for each in given.get("diagnoses", ())]
        ticked = [name for name in self._network.variables if f"ask:{name}" in self.data]
        opening = self._opening(set(ticked))
        return given | {
            "hypothesis": hypothesis,
            "diagnoses": diagnoses if diagnoses and not hypothesis else None,
            "stop": given["stop"] or None,
            "observables": self._observables(hypothesis, ticked, opening),
            "opening": opening,
            "costs": self._numbers("cost"),
        }

    def _opening(self, ticked: set[str]) -> list[str]:
        """Unticking an opening question takes it out. A new place for an unticked one is a contradiction."""
        places = self._numbers("place")
        for name in places:
            if name not in ticked and name not in self._settings.opening:
                label = label_of(self._network.variables[name])
                raise InputError(f"“{label}” is an opening question but is not ticked. Tick it, or clear its number.")
        return sorted((name for name in places if name in ticked), key=places.__getitem__)

    def _observables(
        self, hypothesis: tuple[str, str] | None, ticked: list[str], opening: list[str]
    ) -> list[str] | None:
        """None while the ticks are the model's own, so that questions which experts add later are asked too."""
        if not ticked:
            raise InputError("Tick at least one question that the guide may ask.")
        own = set(Questions(self._network, GuideSettings(hypothesis=hypothesis, opening=tuple(opening))).names)
        # The tick of a variable that has just become the hypothesis dates from before that.
        leftover = {hypothesis[0]} if hypothesis and hypothesis != self._settings.hypothesis else set()
        return None if own <= set(ticked) <= own | leftover else ticked

    def _numbers(self, prefix: str) -> dict[str, float]:
        numbers = {}
        for name in self._variables:
            text = self.data.get(f"{prefix}:{name}")
            if not text:
                continue
            try:
                numbers[name] = forms.FloatField().clean(text)
            except forms.ValidationError:
                raise InputError(
                    f"The {prefix} of “{self._network.variables[name].label or name}” is no number."
                ) from None
        return numbers
