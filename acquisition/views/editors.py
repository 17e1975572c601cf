"""The pages that are edited in place: the outline, the table and the reverse view."""

from typing import Any

from django.http import HttpResponse, JsonResponse

from acquisition.forms.editors import ViewpointForm
from acquisition.knowledge.limits import MAX_NAME_LENGTH
from acquisition.models import Action, Cause, Column, Fix, Link, Named
from acquisition.models.queries import fetch, live
from acquisition.presenters.outline import window_of
from acquisition.presenters.suggestions import suggestions_for
from acquisition.presenters.table import Grid
from acquisition.views.common import ExpertRequest, expert_view, knowledge_page, show
from workspace.models import Project
from workspace.views.common import is_fragment

OUTLINE_ROWS = 200
TABLE_ROWS = 80


def _editor(request: ExpertRequest, project: Project, name: str, **context: Any) -> HttpResponse:
    return show(request, project, f"{name}_rows" if is_fragment(request) else name, **context)


@knowledge_page
def outline(request: ExpertRequest, project: Project) -> HttpResponse:
    window = window_of(project, ViewpointForm(request.GET).viewpoint(), OUTLINE_ROWS)
    grid = Grid(project, [row.key for row in window.rows])
    rows = [
        (row, sum(grid.comments[row.key, column] for column in Column), grid.assignee(row.key)) for row in window.rows
    ]
    return _editor(request, project, "outline", window=window, rows=rows, marks=Cause.Mark.choices)


@knowledge_page
def table(request: ExpertRequest, project: Project) -> HttpResponse:
    window = window_of(project, ViewpointForm(request.GET).viewpoint(), TABLE_ROWS, table=True)
    grid = Grid(project, [row.key for row in window.rows]).with_items(window.models).with_actions(window.models)
    rows = [(row, [grid.cell(row.key, column) for column in Column], grid.assignee(row.key)) for row in window.rows]
    return _editor(request, project, "table", window=window, rows=rows, columns=Column.choices)


@knowledge_page
def ticks(request: ExpertRequest, project: Project, model: type[Named], key: str) -> HttpResponse:
    """Pick an observation or an action, and tick its causes."""
    entry = fetch(model, project, key)
    window = window_of(project, ViewpointForm(request.GET).viewpoint(), OUTLINE_ROWS)
    ticked: set[tuple[str, str]]
    if model is Action:
        columns = [(Column.ACTION.value, "Helps")]
        ticked = {(fix.cause, Column.ACTION.value) for fix in live(Fix, project).filter(action=key)}
    else:
        columns = [("symptom", "Symptom"), ("test", "Test"), ("background", "Background")]
        ticked = set(live(Link, project).filter(item=key).values_list("cause", "role"))
    rows = [(row, [(*column, (row.key, column[0]) in ticked) for column in columns]) for row in window.rows]
    return _editor(request, project, "ticks", window=window, rows=rows, columns=columns, entry=entry)


@expert_view
def suggestions(request: ExpertRequest, project: Project) -> HttpResponse:
    cause = request.GET.get("cause", "")
    column = request.GET.get("column", "")
    typed = request.GET.get("q", "")[:MAX_NAME_LENGTH]
    return JsonResponse({"options": suggestions_for(project, cause, column, typed)})


@expert_view
def revision(request: ExpertRequest, project: Project) -> HttpResponse:
    return JsonResponse({"revision": project.revision})
