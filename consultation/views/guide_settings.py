"""The page for the settings of the next guide."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from consultation.forms.guide_settings import SettingsForm
from consultation.services import guide_settings
from consultation.services.guide_settings import stored_settings
from consultation.services.next_guide import check_settings, draft_settings, usable_settings
from networks.services.drafts import DraftModel, digest_of
from networks.views.common import draft_view
from workspace.errors import Conflict, InputError
from workspace.models import Project
from workspace.services.access import SignedInRequest
from workspace.views.common import errors_on, posted


@require_http_methods(["GET", "POST"])
@draft_view("Publish")
def settings(request: SignedInRequest, project: Project, draft: DraftModel) -> HttpResponse:
    network = draft.model.network
    seen = digest_of(repr(stored_settings(project)), *network.variables)
    form = SettingsForm(draft.model, usable_settings(project, network), posted(request))
    if form.is_valid():
        with errors_on(form):
            if request.POST.get("seen") != seen:
                raise Conflict("The settings or the questions have changed meanwhile. Check yours, and save again.")
            guide_settings.set_settings(request.user, project, form.given())
            messages.success(request, "Saved. The settings take effect when you publish.")
            return redirect("consultation:publishing", project.pk)
    context = {"project": project, "form": form, "seen": seen}
    context["cost_unit"] = draft.model.knowledge.cost_unit if draft.model.knowledge else ""
    try:
        check_settings(project, draft_settings(project), draft.model)
    except InputError as error:
        context["problem"] = str(error)
    return render(request, "consultation/publishing/settings.html", context)
