from django.apps import apps
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from workspace import changes
from workspace.access import SignedInRequest, one, project_view
from workspace.errors import Conflict, InputError
from workspace.models import Change, Edit, Project, Role
from workspace.pages import is_fragment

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
    edits = [_described(edit) for edit in shown.edits.order_by("pk")[:SHOWN_EDITS]]
    context = {"project": project, "change": shown, "edits": edits, "more": shown.edits.count() - len(edits)}
    return render(request, "workspace/change.html", context)


def _described(edit: Edit) -> dict[str, object]:
    """Only the fields that both sides hold are compared, so a new record (a number, say) gives nothing away."""
    model = apps.get_model(edit.model)
    labels = {field.attname: field.verbose_name for field in model._meta.concrete_fields}
    fields = [
        (labels.get(name, name), was, edit.after[name]) for name, was in edit.before.items() if name != "archived"
    ]
    event = {True: "Added", False: "Deleted", None: "Changed"}[edit.before.get("archived")]
    return {"event": event, "kind": model._meta.verbose_name, "name": edit.after.get("name", ""), "fields": fields}


@require_POST
@project_view(Role.EXPERT)
def undo(request: SignedInRequest, project: Project, revision: int) -> HttpResponse:
    """Goes back to `next` if that is given, and otherwise to the history."""
    try:
        messages.success(request, str(changes.undo(request.user, project, revision) or "It was already as before."))
    except (Conflict, InputError) as error:
        messages.error(request, str(error))
    if is_fragment(request):
        return HttpResponse(headers={"HX-Refresh": "true"})
    back = request.POST.get("next", "")
    local = back.startswith("/") and url_has_allowed_host_and_scheme(back, None)
    return redirect(back) if local else redirect("workspace:history", project.pk)
