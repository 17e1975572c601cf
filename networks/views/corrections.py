"""The list of corrections, and the form for one."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from networks.diagnostic_model import Model
from networks.forms.corrections import FORMS, AddUtilityForm, AddVariableForm, SetTableForm, TableForm, TableShapeForm
from networks.models import StoredCorrection
from networks.models.corrections import former_state_labels
from networks.presenters.node_details import written_table
from networks.services import corrections
from networks.services.drafts import DraftModel
from networks.services.evidence import settable
from networks.translation.correction_words import arc_in_words
from networks.translation.corrections import TableCorrection
from networks.translation.editor import CorrectionResult
from networks.translation.nodes import nodes_of
from networks.views.common import draft_view, seen_revision
from workspace.errors import Conflict, NotFound
from workspace.models import Project, Role
from workspace.services.access import SignedInRequest, project_view
from workspace.views.common import errors_on, posted

_PREFILLED = ("parent", "child", "decision")  # from a node's panel


@require_safe
@draft_view("Corrections")
def overview(request: SignedInRequest, project: Project, draft: DraftModel) -> HttpResponse:
    model = draft.model
    last_writers = {node: position for position, each in enumerate(model.corrections) for node in _tables_set(each)}
    rows = [
        {
            "stored": stored,
            "words": outcome.correction.describe(model.labels),
            "effect": arc_in_words(outcome, model.gates, model.labels),
            "replaced": any(last_writers[node] > position for node in _tables_set(outcome)),
            "outcome": outcome,
        }
        for position, (stored, outcome) in enumerate(zip(draft.corrections, model.corrections, strict=True))
    ]
    context = {
        "project": project,
        "rows": rows,
        "stale": sum(bool(outcome.problem) for outcome in model.corrections),
        "kinds": [(form.kind, form.title, form.about) for form in FORMS.values() if form.applies_to(model)],
    }
    return render(request, "networks/corrections.html", context)


def _tables_set(outcome: CorrectionResult) -> tuple[str, ...]:
    return outcome.rewritten if isinstance(outcome.correction, TableCorrection) else ()


@require_http_methods(["GET", "POST"])
@draft_view("Corrections")
def new(request: SignedInRequest, project: Project, draft: DraftModel, kind: str) -> HttpResponse:
    if kind not in FORMS:
        raise NotFound("There is no such kind of correction.")
    existing = corrections.table_correction(draft, request.GET.get("node", "")) if kind == "set_table" else None
    if existing and request.method == "GET":
        added = request.GET.getlist("parents")
        query = (
            {"node": request.GET["node"], "parents": [*existing.content.get("parents", ()), *added]} if added else {}
        )
        return redirect(reverse("networks:correction", args=[project.pk, existing.pk], query=query))
    initial = {name: request.GET[name] for name in _PREFILLED if name in request.GET}
    return _form_page(request, project, draft, {"kind": kind, **initial})


@require_http_methods(["GET", "POST"])
@draft_view("Corrections")
def edit(request: SignedInRequest, project: Project, draft: DraftModel, correction_id: int) -> HttpResponse:
    position = corrections.position_of(draft, correction_id)
    correction = draft.model.corrections[position].correction
    initial = correction.model_dump(mode="json", exclude={"rows"})
    if isinstance(correction, TableCorrection):
        initial["written"] = correction
    return _form_page(request, project, draft, initial, position)


@require_POST
@project_view(Role.ENGINEER)
def remove(request: SignedInRequest, project: Project, correction_id: int) -> HttpResponse:
    corrections.remove_correction(request.user, project, correction_id)
    messages.success(request, "The correction is removed. The project's history can bring it back.")
    return redirect("networks:corrections", project.pk)


def _form_page(
    request: SignedInRequest, project: Project, draft: DraftModel, initial: dict[str, Any], position: int | None = None
) -> HttpResponse:
    """`position` is that of the correction that is being edited."""
    kind = FORMS[initial["kind"]]
    model = draft.model if position is None else corrections.model_before(draft, position)
    stored = None if position is None else draft.corrections[position]
    context: dict[str, Any] = {"project": project, "title": kind.title, "about": kind.about, "stored": stored}
    if position is not None:
        context["problem"] = draft.model.corrections[position].problem
        context["id_taken"] = kind in (AddVariableForm, AddUtilityForm) and initial["id"] in nodes_of(model.gates)
    if "written" in initial:
        written = initial["written"]
        context["written"] = written_table(draft.model, written, former_state_labels(project.pk, written))
    if issubclass(kind, TableForm):
        shape = _shape_form(request, model, initial, of_node=kind is SetTableForm)
        if not shape.is_valid() or "reshape" in request.GET:
            return render(request, "networks/table_shape.html", context | {"form": shape})
        if not stored or set(shape.cleaned_data["parents"]) != set(initial["parents"]):
            initial = initial | {"parents": shape.cleaned_data["parents"]}
        node = shape.cleaned_data.get("node")
        if node != initial.get("node"):
            initial = initial | {"written": None, "node": node}
    reserved = {id_ for outcome in draft.model.corrections for id_ in outcome.correction.ids}
    form = kind(model, posted(request), initial, reserved)
    if form.is_valid():
        with errors_on(form):
            if not stored and corrections.table_correction(draft, initial.get("node") or ""):
                raise Conflict("It has been given a table meanwhile. Edit that one, under Corrections.")
            _save(request, project, form.correction(), stored)
            return redirect("networks:corrections", project.pk)
    return render(request, "networks/correction.html", context | {"form": form})


def _shape_form(request: SignedInRequest, model: Model, initial: dict[str, Any], *, of_node: bool) -> TableShapeForm:
    """From the address, or else from the correction that is being edited, less the parents that are gone."""
    chosen: Any = request.GET if request.GET.keys() & {"node", "parents"} else {}
    if not chosen and "parents" in initial:
        parents = [parent for parent in initial["parents"] if settable(model.gates, parent)]
        chosen = {"node": initial.get("node"), "parents": parents}
    return TableShapeForm(model.gates, chosen, of_node=of_node)


def _save(request: SignedInRequest, project: Project, given: dict[str, Any], stored: StoredCorrection | None) -> None:
    if stored:
        corrections.edit_correction(request.user, project, stored.pk, given, seen=seen_revision(request))
    else:
        corrections.add_correction(request.user, project, given)
    messages.success(request, "The correction is saved. It will be applied again after every edit by the experts.")
