"""What the experts' pages have in common."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.forms import Form
from django.http import HttpResponse, HttpResponseBase, QueryDict
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from acquisition.models.queries import has_knowledge
from acquisition.services.table import NearDuplicate
from acquisition.services.visits import note_visit
from workspace.models import Project, Role
from workspace.services.access import SignedInRequest, View, project_view
from workspace.views.common import errors_on, is_fragment


class ExpertRequest(SignedInRequest):
    revision: int  # of the project when the request came


def expert_view(view: Callable[..., HttpResponseBase]) -> View:
    @project_view(Role.EXPERT)
    @wraps(view)
    def checked(request: ExpertRequest, project: Project, **arguments: Any) -> HttpResponseBase:
        request.revision = project.revision
        return view(request, project, **arguments)

    return checked


def knowledge_page(view: Callable[..., HttpResponseBase]) -> View:
    """A page for experts, of a project that has causes. The overview says what to do about one that has none."""

    @expert_view
    @wraps(view)
    def checked(request: ExpertRequest, project: Project, **arguments: Any) -> HttpResponseBase:
        if not has_knowledge(project):
            return redirect("acquisition:overview", project.pk)
        note_visit(request.user, project)
        return view(request, project, **arguments)

    return checked


def expert_post(view: Callable[..., HttpResponseBase]) -> View:
    return require_POST(expert_view(view))


def show(request: ExpertRequest, project: Project, template: str, **context: Any) -> HttpResponse:
    """A form that comes back after a POST has errors."""
    status = 422 if request.method == "POST" else 200
    if "X-Refresh" in request.headers:  # nobody sees this copy, so what is said only once is kept for the next page
        context["messages"] = ()
    elif not is_fragment(request):
        project_id, revision = request.session.pop("done", (None, None))
        if project_id == project.pk:
            context["change"] = project.changes.filter(revision=revision).first()
    return render(request, f"acquisition/{template}.html", {"project": project, **context}, status=status)


def done(request: ExpertRequest, project: Project, address: str) -> HttpResponse:
    """Go on to a page that says what was done, and offers to undo it."""
    if project.revision != request.revision:
        request.session["done"] = [project.pk, project.revision]
    return redirect(address)


def data_of(request: ExpertRequest, form: str) -> QueryDict | None:
    """A page has several forms, and the one that was sent names itself."""
    return request.POST if request.POST.get("form") == form else None


def went_through(form: Form, service: Callable[..., object]) -> bool:
    """Call the service with the form's values. After a near-duplicate, sending the form again means "it is new"."""
    if form.is_valid():
        with errors_on(form):
            try:
                service(**form.cleaned_data)
            except NearDuplicate as near:
                form.alike = next(iter(near.alike.values()))  # type: ignore[attr-defined]
                raise
    return form.is_valid()
