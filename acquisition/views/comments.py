"""Comment threads, on a page of their own or inside another."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect

from acquisition.forms.entries import CommentForm
from acquisition.models import Column, Comment
from acquisition.models.queries import live
from acquisition.presenters.addresses import cell_url, item_url
from acquisition.services import comments
from acquisition.views.common import ExpertRequest, expert_view, show
from workspace.errors import NotFound
from workspace.models import Project
from workspace.views.common import errors_on, is_fragment, posted


def _thread(subject: str, column: str, said: list[Comment], form: CommentForm | None = None) -> dict[str, Any]:
    return {
        "subject": subject,
        "column": Column(column),
        "open": [comment for comment in said if not comment.resolved],
        "resolved": [comment for comment in said if comment.resolved],
        "form": form or CommentForm(auto_id=f"{column}-%s"),
    }


def threads_on(project: Project, subject: str) -> list[dict[str, Any]]:
    """The one on the subject as a whole, and those of its cells that have any comment."""
    said = list(live(Comment, project).filter(subject=subject).select_related("author").order_by("pk"))
    by_column = {column: [comment for comment in said if comment.column == column] for column in Column.values}
    return [_thread(subject, column, on) for column, on in by_column.items() if on or column == Column.NAME]


@expert_view
def thread(request: ExpertRequest, project: Project, key: str, column: str) -> HttpResponse:
    if column not in Column.values:
        raise NotFound("The table has no such column.")
    name = comments.subject_name(project, key)
    form = CommentForm(posted(request), auto_id=f"{column}-%s")
    if "resolve" in request.POST:
        form.fields["text"].required = False
    if form.is_valid():
        with errors_on(form):
            text = form.cleaned_data["text"]
            if "resolve" in request.POST:
                read = [int(pk) for pk in request.POST["resolve"].split() if pk.isdecimal() and len(pk) < 19]
                comments.resolve_thread(request.user, project, key, column, read, answer=text)
            else:
                comments.add_comment(request.user, project, key, column, text)
            return redirect(request.path)
    shown = _thread(key, column, list(comments.thread_of(project, key, column)), form)
    place = item_url(project.pk, key) if column == Column.NAME else cell_url(project.pk, key, column)
    template = "thread" if is_fragment(request) else "thread_page"
    return show(request, project, template, thread=shown, name=name, place=place)
