from collections.abc import Mapping

from django import forms
from django.http import QueryDict

from acquisition.limits import MAX_COMMENT_LENGTH


class QuestionForm(forms.Form):
    """A question to the experts, in the thread of one of these places."""

    def __init__(self, places: Mapping[str, str], data: QueryDict | None = None) -> None:
        super().__init__(data, auto_id="question_%s")
        self.fields["place"] = forms.ChoiceField(label="About", choices=list(places.items()))
        self.fields["text"] = forms.CharField(
            label="Your question", max_length=MAX_COMMENT_LENGTH, widget=forms.Textarea({"rows": 3})
        )

    @property
    def thread(self) -> tuple[str, str]:
        subject, _, column = self.cleaned_data["place"].partition(":")
        return subject, column
