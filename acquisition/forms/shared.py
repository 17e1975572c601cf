"""Forms that several people may have open at once."""

import json
from collections.abc import Callable, Mapping
from typing import Any

from django import forms
from django.http import QueryDict

from workspace.errors import Conflict
from workspace.views.common import errors_on


class SharedForm(forms.Form):
    """Saves only what the person changed. Where someone else changed the same field, it shows both values."""

    seen = forms.JSONField(widget=forms.HiddenInput)

    def __init__(self, data: QueryDict | None, present: Mapping[str, Any]) -> None:
        self.names = list(present)
        super().__init__(data.copy() if data else None, initial={**present, "seen": present})
        self.contested: list[dict[str, Any]] = []

    def clean_seen(self) -> dict[str, Any]:
        seen = self.cleaned_data["seen"]
        if not isinstance(seen, dict) or seen.keys() != set(self.names):
            raise forms.ValidationError("The form is out of date. Reload the page.")
        return seen

    def save(self, service: Callable[..., object]) -> bool:
        if self.is_valid():
            seen = self.cleaned_data["seen"]
            changed = {name: self.cleaned_data[name] for name in self.names if self.differs(name, seen[name])}
            with errors_on(self):
                try:
                    service(seen=seen, **changed)
                except Conflict as conflict:
                    self.data["seen"] = json.dumps(seen | conflict.theirs)  # type: ignore[index]
                    self.contested = [self.contest(name, value) for name, value in conflict.theirs.items()]
                    raise
        return self.is_valid()

    def differs(self, name: str, seen: Any) -> bool:
        return bool(self.cleaned_data[name] != seen)

    def contest(self, name: str, theirs: Any) -> dict[str, Any]:
        """With `one_input`, the page can put their value into the field."""
        return {"field": self[name], "theirs": self.fields[name].prepare_value(theirs), "one_input": True}
