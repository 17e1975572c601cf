from collections.abc import Mapping
from typing import Any

from django import forms
from django.http import QueryDict

from consultation.control.limits import MAX_SEED
from consultation.control.simulation import MOST_GAPS, USUAL_GAPS
from consultation.limits import MAX_SIMULATED_CASES


class SimulationForm(forms.Form):
    cases = forms.IntegerField(initial=200, min_value=1, max_value=MAX_SIMULATED_CASES)
    seed = forms.IntegerField(initial=0, min_value=0, max_value=MAX_SEED)
    gaps = forms.FloatField(label="Gaps, in %", min_value=0, max_value=MOST_GAPS * 100, required=False)
    compare = forms.BooleanField(label="Compare the other stop rules, which is slower", required=False)

    def __init__(
        self, data: QueryDict | None, latest: Mapping[str, Any], *, differential: bool, knowledge: bool
    ) -> None:
        """It opens with the arguments of the `latest` run."""
        super().__init__(data, initial={**latest, "gaps": f"{latest.get('gaps', USUAL_GAPS) * 100:.10g}"})
        if not differential:
            del self.fields["compare"]
        if not (differential and knowledge):
            del self.fields["gaps"]

    def clean_gaps(self) -> float:
        return round((self.cleaned_data["gaps"] or 0) / 100, 12)
