from django import forms
from django.utils.translation import gettext_lazy

from consultation.limits import MAX_DESCRIPTION_LETTERS, MAX_REACH_LETTERS
from consultation.models.steps import UserStep


class EscalationForm(forms.Form):
    reach = forms.CharField(
        label=gettext_lazy("Who are you, and how can you be reached?"),
        help_text=gettext_lazy("Your contact sees this, and so does anyone who can open this consultation."),
        max_length=MAX_REACH_LETTERS,
        required=False,
    )
    description = forms.CharField(
        label=gettext_lazy("What else do you notice?"),
        help_text=gettext_lazy("The guide's experts will read this too."),
        widget=forms.Textarea({"rows": 3}),
        max_length=MAX_DESCRIPTION_LETTERS,
        required=False,
    )

    def step(self) -> UserStep:
        return UserStep("escalate", **self.cleaned_data)
