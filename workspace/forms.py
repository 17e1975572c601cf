from typing import Any

from django import forms
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.password_validation import validate_password

from workspace.limits import MAX_TEXT_LENGTH
from workspace.models import Role, User


class SignInForm(AuthenticationForm):
    error_messages = AuthenticationForm.error_messages | {"invalid_login": "That address and password do not match."}

    def clean_username(self) -> str:
        return self.cleaned_data["username"].lower()  # so that failures count together, whatever the letter case


class NameForm(forms.Form):
    name = forms.CharField(label="Your name", max_length=100)


class NewAccountForm(NameForm):
    email = forms.EmailField(label="E-mail address", max_length=254, help_text="You sign in with this.")
    password = forms.CharField(
        strip=False,
        help_text="At least 10 characters.",
        validators=[validate_password],
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )

    def unsaved_user(self) -> User:
        user = User(name=self.cleaned_data["name"], email=self.cleaned_data["email"].lower())
        user.set_password(self.cleaned_data["password"])
        return user


class ForgottenPasswordForm(forms.Form):
    email = forms.EmailField(label="E-mail address")


def role_field(**options: Any) -> forms.TypedChoiceField:
    return forms.TypedChoiceField(coerce=lambda value: Role(int(value)), empty_value=None, **options)


class InvitationForm(forms.Form):
    role = role_field(
        initial=Role.EXPERT,
        widget=forms.RadioSelect,
        choices=[
            (Role.END_USER, "End user: consults the published guide"),
            (Role.EXPERT, "Expert: also edits causes, the table and numbers"),
            (Role.ENGINEER, "Engineer: also corrects, tests and publishes"),
            (Role.OWNER, "Owner: also invites people and opens the guide to the public"),
        ],
    )
    email = forms.EmailField(
        label="E-mail address (optional)", required=False, help_text="Leave it empty for a link to pass on yourself."
    )


class RoleForm(forms.Form):
    role = role_field(choices=Role.choices, required=False)


class ProjectForm(forms.Form):
    name = forms.CharField(max_length=200)
    purpose = forms.CharField(max_length=MAX_TEXT_LENGTH, required=False, widget=forms.Textarea({"rows": 4}))
    seen_name = forms.CharField(required=False, widget=forms.HiddenInput)
    seen_purpose = forms.CharField(required=False, widget=forms.HiddenInput)
