from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from workspace.errors import Conflict, InputError
from workspace.models import Change, Project, Role
from workspace.presenters.history import described, edits_of
from workspace.services import undo as undoing
from workspace.services.access import SignedInRequest, one, project_view
from workspace.views.background_changes import to_progress
from workspace.views.common import is_fragment

SHOWN_EDITS = 30


def visible_changes(project: Project) -> QuerySet[Change]:
    visible = project.changes.filter(role__lte=project.role)
    return visible.select_related("actor", "undone_by").order_by("-revision")


@project_view(Role.EXPERT)
def history(request: SignedInRequest, project: Project) -> HttpResponse:
    page = Paginator(visible_changes(project), 50).get_page(request.GET.get("page"))
    return render(request, "workspace/history.html", {"project": project, "page": page})


@project_view(Role.EXPERT)
def change(request: SignedInRequest, project: Project, revision: int) -> HttpResponse:
    shown = one(visible_changes(project), revision=revision)
    page = Paginator(edits_of(shown), SHOWN_EDITS).get_page(request.GET.get("page"))
    context = {"project": project, "change": shown, "page": page, "edits": [described(edit) for edit in page]}
    return render(request, "workspace/change.html", context)


@require_POST
@project_view(Role.EXPERT)
def undo(request: SignedInRequest, project: Project, revision: int) -> HttpResponse:
    """Goes back to `next` if that is given, and otherwise to the history."""
    back = request.POST.get("next", "")
    if not (back.startswith("/") and url_has_allowed_host_and_scheme(back, None)):
        back = reverse("workspace:history", args=[project.pk])
    try:
        job = undoing.start_undo_if_large(request.user, project, revision, back)
        if job:
            return to_progress(request, job)
        messages.success(request, str(undoing.undo(request.user, project, revision) or "It was already as before."))
    except (Conflict, InputError) as error:
        messages.error(request, str(error))
    return HttpResponse(headers={"HX-Refresh": "true"}) if is_fragment(request) else redirect(back)
