from django import forms
from django.http import QueryDict

from consultation.limits import MAX_NOTE_LENGTH
from consultation.services.next_guide import NextGuide


class PublishForm(forms.Form):
    reviewed = forms.CharField(widget=forms.HiddenInput)
    note = forms.CharField(label="Note on this guide", required=False, max_length=MAX_NOTE_LENGTH)
    despite_failures = forms.BooleanField(label="Publish although saved cases now fail", required=False)

    def __init__(self, candidate: NextGuide | None, data: QueryDict | None) -> None:
        """A tick accepts what was on the page, so it lapses when the draft changes."""
        outdated = data is not None and (candidate is None or data.get("reviewed") != candidate.fingerprint)
        if data is not None and outdated:
            data = data.copy()
            data.pop("despite_failures", None)
            data.pop("diagnoses_confirmed", None)
        super().__init__(data)
        self.diagnoses = candidate.diagnoses_to_confirm if candidate else []
        if self.diagnoses:
            self.fields["diagnoses_confirmed"] = forms.BooleanField(
                label="These are the faults that the guide should look for",
                required=not outdated,
                error_messages={"required": "Confirm the diagnoses, or choose others."},
            )
