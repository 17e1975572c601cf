"""Upload or paste a table, correct its preview and accept it; export and print a project's table."""

from django.contrib import messages
from django.core.files.uploadedfile import UploadedFile
from django.dispatch import Signal
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_safe

from acquisition.forms.sheets import PreviewForm, SubmittedChoices, UploadForm
from acquisition.knowledge.tables.grid_files import check_size
from acquisition.knowledge.tables.own_format import cause_rows
from acquisition.knowledge.tables.reader import LayoutChoices
from acquisition.models import PendingTable
from acquisition.presenters.sheets import PreviewTree, printed_details
from acquisition.services import sheets
from workspace.errors import Conflict, InputError
from workspace.models import Project, Role
from workspace.services.access import SignedInRequest, one, project_view
from workspace.views.background_changes import to_progress
from workspace.views.common import download, errors_on, posted

_DEEPEST_INDENT = 8

# Sent with the `pending` table. A higher app that knows it for something else answers with its own page's address.
table_held = Signal()


def preview_upload(
    request: SignedInRequest, file: UploadedFile, project: Project | None = None, name: str = "", encoding: str = ""
) -> HttpResponse:
    """For any page that takes a file: on to the table's preview."""
    check_size(file.size or 0)
    try:
        pending = sheets.hold_table(request.user, project, file.read(), file.name or "", name)
    except InputError as error:
        error.field = "file"
        raise
    if encoding:
        sheets.keep_choices(pending, LayoutChoices(encoding=encoding), name)
    for _, address in table_held.send(PendingTable, pending=pending):
        if address:
            return redirect(address)
    if project:
        return redirect("acquisition:preview_import", project.pk, pending.pk)
    return redirect("acquisition:preview_table", pending.pk)


@require_http_methods(["GET", "POST"])
def upload(request: SignedInRequest, project: Project | None = None) -> HttpResponse:
    form = UploadForm(posted(request), request.FILES or None)
    if form.is_valid():
        with errors_on(form):
            return preview_upload(request, form.table(), project)
    return render(request, "acquisition/sheets/upload.html", {"project": project, "form": form})


@require_http_methods(["GET", "POST"])
def preview(request: SignedInRequest, project: Project | None = None, *, table_id: int) -> HttpResponse:
    pending = sheets.held_table(request.user, project, table_id)
    if "discard" in request.POST:
        sheets.discard_table(pending)
        return redirect("acquisition:import_table", project.pk) if project else redirect("acquisition:new_from_table")
    submitted = SubmittedChoices(posted(request))
    if submitted.is_valid():
        sheets.keep_choices(pending, submitted.choices(), submitted.cleaned_data["name"] or pending.name)
    shown = sheets.preview_held(request.user, pending)
    if shown.parsing:
        waiting = {"project": project, "pending": pending, "job": shown.parsing.job}
        return render(request, "acquisition/sheets/parsing.html", waiting)
    refusal = ""
    if "accept" in request.POST and submitted.is_valid() and shown.reading:
        try:
            return _accept(request, pending, shown, submitted)
        except Conflict as conflict:
            refusal = str(conflict)
    name = pending.name or (shown.reading.knowledge.name[:200] if shown.reading else "")
    context = {
        "project": project,
        "pending": pending,
        "preview": shown,
        "form": PreviewForm(shown, LayoutChoices.model_validate(pending.choices), name),
        "outcome": shown.reading and PreviewTree(shown.reading.knowledge, shown.present),
        "refusal": refusal,
    }
    return render(request, "acquisition/sheets/preview.html", context, status=409 if refusal else 200)


def _accept(
    request: SignedInRequest, pending: PendingTable, shown: sheets.Preview, submitted: SubmittedChoices
) -> HttpResponse:
    choices = submitted.choices()
    if choices != submitted.shown_choices():
        raise Conflict("You changed how the file is read. Look at the result, then accept it.")
    name = pending.name
    seen = submitted.cleaned_data["seen"]
    if shown.is_large:
        job = sheets.start_accepting(request.user, pending, shown, choices, name=name, seen=seen, back=request.path)
        return to_progress(request, job)
    return _done(request, sheets.accept_preview(request.user, shown, name=name, seen=seen, pending=pending))


def _done(request: SignedInRequest, imported: sheets.AcceptedSheet) -> HttpResponse:
    if imported.change is None:
        messages.info(request, "Nothing changed: the project already has all that the table holds.")
        return redirect("acquisition:import_table", imported.project.pk)
    return redirect("acquisition:imported_table", imported.project.pk, imported.change.revision)


@require_safe
@project_view(Role.EXPERT)
def imported(request: SignedInRequest, project: Project, revision: int) -> HttpResponse:
    change = one(project.changes.filter(role__lte=project.role), revision=revision)
    first = not project.changes.filter(revision__lt=revision).exists()
    return render(request, "acquisition/sheets/imported.html", {"project": project, "change": change, "first": first})


@require_safe
@project_view(Role.EXPERT)
def export(request: SignedInRequest, project: Project, extension: str) -> HttpResponseBase:
    data, _ = sheets.export_table(request.user, project, f".{extension}")
    return download(data, f"{project.name}.{extension}")


@require_safe
@project_view(Role.EXPERT)
def printable(request: SignedInRequest, project: Project) -> HttpResponse:
    knowledge = sheets.table_of(request.user, project)
    rows = [(row, min(row.depth, _DEEPEST_INDENT)) for row in cause_rows(knowledge, exact=False)]
    context = {"project": project, "rows": rows, "sections": printed_details(knowledge)}
    return render(request, "acquisition/sheets/print.html", context)
