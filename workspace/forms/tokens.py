from datetime import timedelta
from typing import Any

from django import forms

from workspace.models import Role

USES = {
    Role.END_USER: "Consult the live guide",
    Role.EXPERT: "Also read and edit the knowledge",
    Role.ENGINEER: "Also correct, test and publish",
    Role.OWNER: "Also rename the project and make its guide public",
}


class TokenForm(forms.Form):
    name = forms.CharField(max_length=100, help_text="What will use it, such as “Vehicle 12”.")
    role = forms.TypedChoiceField(label="It may", coerce=lambda value: Role(int(value)))
    life = forms.TypedChoiceField(
        label="It works",
        choices=[("365", "For a year"), ("30", "For 30 days"), ("0", "Until it is revoked")],
        coerce=lambda days: timedelta(int(days)) or None,
    )

    def __init__(self, data: Any, highest: Role) -> None:
        super().__init__(data)
        self.fields["role"].choices = [(role.value, use) for role, use in USES.items() if role <= highest]  # type: ignore[attr-defined]
