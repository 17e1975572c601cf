"""A new project from a file, and a project's import and export."""

from collections.abc import Sequence

from django.contrib import messages
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_safe

from acquisition.knowledge.suffixes import KNOWLEDGE_SUFFIX
from acquisition.views.sheets import preview_upload
from consultation.forms.transfer import FileForm, ProjectFromFileForm
from consultation.services.transfer import create_project_from, export_file, import_model, start_import
from networks.services.drafts import draft_of, required_draft
from workspace.errors import InputError, NotFound
from workspace.models import Project, Role
from workspace.services.access import SignedInRequest, project_view
from workspace.views.background_changes import to_progress
from workspace.views.common import download, errors_on, posted

_FORMATS = {
    KNOWLEDGE_SUFFIX: ("Knowledge file", "Everything: causes, table, numbers, corrections and guide settings."),
    ".xdsl": ("GeNIe", "The network, for GeNIe and SMILE."),
    ".net": ("HUGIN", "The network, for HUGIN and the tools that read its files."),
    ".bif": ("BIF", "The chance variables, for pgmpy, bnlearn and pyAgrum."),
}
_MOST_WARNINGS = 10
_MOST_DIFFERENCES = 5


@require_http_methods(["GET", "POST"])
def upload(request: SignedInRequest) -> HttpResponse:
    form = ProjectFromFileForm(posted(request), request.FILES or None)
    if form.is_valid():
        encoding = form.cleaned_data["encoding"]
        with errors_on(form):
            if form.is_table:
                return preview_upload(request, form.cleaned_data["file"], None, form.cleaned_data["name"], encoding)
            if form.is_large:
                name = form.cleaned_data["name"]
                job = start_import(request.user, None, form.content(), form.filename, name, request.path, encoding)
                return to_progress(request, job)
            model = form.model()
            project = create_project_from(request.user, model, name=form.cleaned_data["name"], filename=form.filename)
            messages.success(request, f"Read {form.filename}: {len(model.gates.variables):,} variables.")
            _warn(request, model.warnings)
            return redirect("networks:review", project.pk)
    return render(request, "consultation/transfer/upload.html", {"form": form})


@require_http_methods(["GET", "POST"])
@project_view(Role.EXPERT)
def transfer(request: SignedInRequest, project: Project) -> HttpResponse:
    draft = draft_of(project)
    imported = bool(draft and draft.filename)
    form = FileForm(posted(request), request.FILES or None, knowledge=not imported, network=imported or not draft)
    if form.is_valid():
        encoding = form.cleaned_data["encoding"]
        with errors_on(form):
            if form.is_table and not imported:
                return preview_upload(request, form.cleaned_data["file"], project, encoding=encoding)
            if form.is_large:
                job = start_import(request.user, project, form.content(), form.filename, "", request.path, encoding)
                return to_progress(request, job)
            result = import_model(request.user, project, form.model(), form.filename)
            _warn(request, result.warnings)
            if result.change is None:
                messages.info(request, f"Nothing changed: the project already has all that is in {form.filename}.")
                return redirect("consultation:transfer", project.pk)
            if draft:
                _summarise(request, required_draft(project).model.difference_from(draft.model))
            return redirect(f"{request.path}?imported={result.change.revision}")
    revision = request.GET.get("imported", "")
    changes = project.changes.filter(role__lte=project.role)
    context = {
        "project": project,
        "draft": draft,
        "form": form,
        "change": changes.filter(revision=revision).first() if revision.isdecimal() else None,
        "formats": [
            (suffix[1:], *words) for suffix, words in _FORMATS.items() if not (imported and suffix == KNOWLEDGE_SUFFIX)
        ],
    }
    return render(request, "consultation/transfer/transfer.html", context)


@require_safe
@project_view(Role.EXPERT)
def export(request: SignedInRequest, project: Project, extension: str) -> HttpResponseBase:
    """The file at once if the format holds everything; else first a page that says what it cannot hold."""
    suffix = f".{extension}"
    if suffix not in _FORMATS:
        raise NotFound("There is no such format.")
    context = {"project": project, "name": _FORMATS[suffix][0], "suffix": suffix}
    try:
        data, warnings = export_file(project, suffix, for_diagnosis="diagnosis" in request.GET)
    except InputError as error:
        return render(request, "consultation/transfer/export.html", context | {"problem": str(error)})
    if warnings and "anyway" not in request.GET:
        return render(request, "consultation/transfer/export.html", context | {"warnings": warnings})
    return download(data, project.name + suffix)


def _summarise(request: SignedInRequest, differences: Sequence[str]) -> None:
    rest = differences[_MOST_DIFFERENCES:]
    more = [f"And {len(rest):,} more."] if rest else []
    messages.info(request, " ".join([*differences[:_MOST_DIFFERENCES], *more]))


def _warn(request: SignedInRequest, warnings: Sequence[str]) -> None:
    for warning in warnings[:_MOST_WARNINGS]:
        messages.warning(request, warning)
    if len(warnings) > _MOST_WARNINGS:
        messages.warning(request, f"And {len(warnings) - _MOST_WARNINGS} more warnings.")
