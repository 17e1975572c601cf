"""The list of corrections, and the form for one."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from networks.diagnostic_model import Model
from networks.evidence import settable
from networks.forms.corrections import FORMS, SetTableForm, TableForm, TableShapeForm
from networks.models import StoredCorrection
from networks.services import corrections
from networks.services.drafts import Draft
from networks.views.common import draft_view, seen_revision
from workspace.access import SignedInRequest, project_view
from workspace.errors import NotFound
from workspace.models import Project, Role
from workspace.pages import errors_on, posted

_PREFILLED = ("parent", "child", "decision")  # from a node's panel


@require_safe
@draft_view("Corrections")
def overview(request: SignedInRequest, project: Project, draft: Draft) -> HttpResponse:
    model = draft.model
    rows = [
        {"stored": stored, "words": outcome.correction.describe(model.labels), "outcome": outcome}
        for stored, outcome in zip(draft.corrections, model.corrections, strict=True)
    ]
    context = {
        "project": project,
        "rows": rows,
        "stale": sum(bool(outcome.problem) for outcome in model.corrections),
        "kinds": [(form.kind, form.title, form.about) for form in FORMS.values() if form.applies_to(model)],
    }
    return render(request, "networks/corrections.html", context)


@require_http_methods(["GET", "POST"])
@draft_view("Corrections")
def new(request: SignedInRequest, project: Project, draft: Draft, kind: str) -> HttpResponse:
    if kind not in FORMS:
        raise NotFound("There is no such kind of correction.")
    initial = {name: request.GET[name] for name in _PREFILLED if name in request.GET}
    return _form_page(request, project, draft.model, {"kind": kind, **initial})


@require_http_methods(["GET", "POST"])
@draft_view("Corrections")
def edit(request: SignedInRequest, project: Project, draft: Draft, correction_id: int) -> HttpResponse:
    position = corrections.position_of(draft, correction_id)
    outcome, model = draft.model.corrections[position], corrections.model_before(draft, position)
    initial = outcome.correction.model_dump(mode="json") | outcome.correction.model_dump(include={"rows"})
    return _form_page(request, project, model, initial, draft.corrections[position], outcome.problem)


@require_POST
@project_view(Role.ENGINEER)
def remove(request: SignedInRequest, project: Project, correction_id: int) -> HttpResponse:
    corrections.remove_correction(request.user, project, correction_id)
    messages.success(request, "The correction is removed. The project's history can bring it back.")
    return redirect("networks:corrections", project.pk)


def _form_page(
    request: SignedInRequest,
    project: Project,
    model: Model,
    initial: dict[str, Any],
    stored: StoredCorrection | None = None,
    problem: str = "",
) -> HttpResponse:
    kind = FORMS[initial["kind"]]
    context = {"project": project, "title": kind.title, "about": kind.about, "stored": stored, "problem": problem}
    if issubclass(kind, TableForm):
        shape = _shape_form(request, model, initial, of_node=kind is SetTableForm)
        if not shape.is_valid() or "reshape" in request.GET:
            return render(request, "networks/table_shape.html", context | {"form": shape})
        if not stored or set(shape.cleaned_data["parents"]) != set(initial["parents"]):
            initial = initial | {"rows": (), "parents": shape.cleaned_data["parents"]}
        if (node := shape.cleaned_data.get("node")) != initial.get("node"):
            initial = initial | {"rows": (), "node": node}
    form = kind(model, posted(request), initial)
    if form.is_valid():
        with errors_on(form):
            _save(request, project, form.correction(), stored)
            return redirect("networks:corrections", project.pk)
    return render(request, "networks/correction.html", context | {"form": form})


def _shape_form(request: SignedInRequest, model: Model, initial: dict[str, Any], *, of_node: bool) -> TableShapeForm:
    """From the address, or else from the correction that is being edited, less the parents that are gone."""
    chosen: Any = request.GET if request.GET.keys() & {"node", "parents"} else {}
    if not chosen and "parents" in initial:
        parents = [parent for parent in initial["parents"] if settable(model.network, parent)]
        chosen = {"node": initial.get("node"), "parents": parents}
    return TableShapeForm(model.network, chosen, of_node=of_node)


def _save(request: SignedInRequest, project: Project, given: dict[str, Any], stored: StoredCorrection | None) -> None:
    if stored:
        corrections.edit_correction(request.user, project, stored.pk, given, seen=seen_revision(request))
    else:
        corrections.add_correction(request.user, project, given)
    messages.success(request, "The correction is saved. It will be applied again after every edit by the experts.")
