"""A member's API tokens."""

from datetime import timedelta
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from workspace import tokens
from workspace.access import SignedInRequest, project_view
from workspace.models import Project, Role
from workspace.pages import errors_on, posted, public_url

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


@never_cache
@require_http_methods(["GET", "POST"])
@project_view(Role.END_USER)
def listed(request: SignedInRequest, project: Project) -> HttpResponse:
    form, secret = TokenForm(posted(request), project.role), ""
    if form.is_valid():
        with errors_on(form):
            secret = tokens.make_token(request.user, project, **form.cleaned_data)
            form = TokenForm(None, project.role)
    context = {
        "project": project,
        "form": form,
        "secret": secret,
        "tokens": tokens.tokens_of(request.user, project),
        "address": public_url(request, reverse("api:own_project")),
    }
    return render(request, "workspace/tokens.html", context)


@require_POST
@project_view(Role.END_USER)
def revoke(request: SignedInRequest, project: Project, key: str) -> HttpResponse:
    tokens.revoke_token(request.user, project, key)
    messages.success(request, "The token was revoked.")
    return redirect("workspace:tokens", project.pk)
