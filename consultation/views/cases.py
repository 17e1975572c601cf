"""The pages of saved cases."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from consultation.forms.cases import CaseForm
from consultation.limits import ROWS_A_PAGE
from consultation.presenters.cases import case_context, shown_row
from consultation.services import case_runs, cases
from consultation.services.next_guide import next_guide_of
from consultation.services.outcomes import recorded_outcomes
from networks.services.drafts import DraftModel
from networks.services.evidence import Evidence
from networks.views.common import draft_view, seen_revision, usable_evidence
from workspace.models import Project, Role
from workspace.services.access import SignedInRequest, one, project_view
from workspace.views.common import errors_on, posted


@require_safe
@draft_view("Tests")
def saved_cases(request: SignedInRequest, project: Project, draft: DraftModel) -> HttpResponse:
    candidate = next_guide_of(project, lenient=True)
    context = case_context(project, candidate)
    report = context["report"]
    if report.complete:
        rows = sorted(report.rows, key=lambda row: row.now.passed)
        page = Paginator(rows, ROWS_A_PAGE).get_page(request.GET.get("page"))
        context |= {"page": page, "rows": [shown_row(row, draft.model) for row in page]}
    return render(request, "consultation/cases/cases.html", context | {"project": project})


@require_POST
@project_view(Role.ENGINEER)
def run_cases(request: SignedInRequest, project: Project) -> HttpResponse:
    case_runs.start_cases(request.user, project, next_guide_of(project, lenient=True))
    return redirect("consultation:publishing" if "publishing" in request.POST else "consultation:testing", project.pk)


@require_http_methods(["GET", "POST"])
@draft_view("Tests")
def edit_case(
    request: SignedInRequest, project: Project, draft: DraftModel, case_id: int | None = None
) -> HttpResponse:
    """A new case starts from a recorded outcome, or from the evidence in the address."""
    case = None if case_id is None else one(cases.cases_of(project), pk=case_id)
    initial = {}
    answers: Evidence
    if case:
        answers = case.answers
        initial = {"name": case.name, "causes": case.causes}
    elif "outcome" in request.GET:
        outcome = one(recorded_outcomes(project), pk=request.GET["outcome"])
        answers = outcome.answers
        initial = {"name": str(outcome), "causes": outcome.causes}
    else:
        answers = usable_evidence(request, draft.model)
    form = CaseForm(next_guide_of(project, lenient=True).guide, posted(request), answers, initial)
    if form.is_valid():
        with errors_on(form):
            name = form.cleaned_data["name"]
            causes = form.cleaned_data["causes"]
            cases.save_case(
                request.user, project, name, form.answers, causes, case_id=case_id, seen=seen_revision(request)
            )
            return redirect("consultation:testing", project.pk)
    return render(request, "consultation/cases/case.html", {"project": project, "form": form, "case": case})


@require_POST
@project_view(Role.ENGINEER)
def remove_case(request: SignedInRequest, project: Project, case_id: int) -> HttpResponse:
    cases.remove_case(request.user, project, case_id)
    messages.success(request, "The case is removed. The project's history can bring it back.")
    return redirect("consultation:testing", project.pk)
