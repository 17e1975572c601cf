from django import forms

from consultation.control.limits import MAX_SEED
from consultation.limits import MAX_SIMULATED_CASES


class SimulationForm(forms.Form):
    cases = forms.IntegerField(initial=200, min_value=1, max_value=MAX_SIMULATED_CASES)
    seed = forms.IntegerField(initial=0, min_value=0, max_value=MAX_SEED)
