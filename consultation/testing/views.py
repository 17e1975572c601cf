"""Saved cases, recorded outcomes, simulation and learning."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from acquisition.knowledge.schema import YES
from acquisition.knowledge.slots import Slot
from consultation.consulting.outcomes import recorded_outcomes
from consultation.publishing.candidates import Candidate, candidate_of
from consultation.testing import cases, proposals, regression, simulating
from consultation.testing.charts import charts_of
from consultation.testing.forms import CaseForm, SimulationForm, cause_label
from consultation.testing.limits import CASE_SECONDS_ON_A_PAGE, ROWS_A_PAGE
from networks.diagnostic_model import Model
from networks.evidence import evidence_query, finding_label
from networks.review.sources import Sources
from networks.services.drafts import Draft
from networks.services.former_names import former_names
from networks.services.past_jobs import latest_job
from networks.translation.difference import number_text
from networks.views.common import draft_view, seen_revision, usable_evidence
from workspace.access import SignedInRequest, one, project_view
from workspace.errors import InputError
from workspace.models import Job, Project, Role
from workspace.pages import errors_on, posted


def case_context(project: Project, candidate: Candidate) -> dict[str, Any]:
    """For consultation/testing/running.html, and the report if there is one."""
    report = regression.case_report(project, candidate, CASE_SECONDS_ON_A_PAGE)
    return {"report": report, "case_job": None if report.complete else regression.case_job(project, candidate)}


def shown_row(row: regression.Row, model: Model) -> dict[str, Any]:
    answers = row.case.answers
    usable = {name: state for name, state in answers.items() if cases.fits(model.network, name, state)}
    problem = {model.analysis.hierarchy.root: YES} if model.analysis else {}
    gone = {*answers, *(cause.partition("=")[0] for cause in row.case.causes)} - model.network.variables.keys()
    names = former_names(Project(pk=row.case.project_id), gone)
    deleted = {id_: f"{name} (deleted)" for id_, name in names.items()}
    return {
        "row": row,
        "answers": [deleted.get(id_) or finding_label(model.network, id_, state) for id_, state in answers.items()],
        "expected": [deleted.get(cause) or cause_label(model, cause) for cause in row.case.causes],
        "query": evidence_query(problem | usable),
    }


@require_safe
@draft_view("Tests")
def saved_cases(request: SignedInRequest, project: Project, draft: Draft) -> HttpResponse:
    candidate = candidate_of(project, lenient=True)
    context = case_context(project, candidate)
    if (report := context["report"]).complete:
        rows = sorted(report.rows, key=lambda row: row.now.passed)
        page = Paginator(rows, ROWS_A_PAGE).get_page(request.GET.get("page"))
        context |= {"page": page, "rows": [shown_row(row, draft.model) for row in page]}
    return render(request, "consultation/testing/cases.html", context | {"project": project})


@require_POST
@project_view(Role.ENGINEER)
def run_cases(request: SignedInRequest, project: Project) -> HttpResponse:
    regression.start_cases(request.user, project, candidate_of(project, lenient=True))
    return redirect("consultation:publishing" if "publishing" in request.POST else "consultation:testing", project.pk)


@require_http_methods(["GET", "POST"])
@draft_view("Tests")
def edit_case(request: SignedInRequest, project: Project, draft: Draft, case_id: int | None = None) -> HttpResponse:
    """A new case starts from a recorded outcome, or from the evidence in the address."""
    case, initial = None if case_id is None else one(cases.cases_of(project), pk=case_id), {}
    if case:
        answers, initial = case.answers, {"name": case.name, "causes": case.causes}
    elif "outcome" in request.GET:
        outcome = one(recorded_outcomes(project), pk=request.GET["outcome"])
        answers, initial = outcome.answers, {"name": outcome.label, "causes": outcome.causes}
    else:
        answers = usable_evidence(request, draft.model)
    form = CaseForm(candidate_of(project, lenient=True).guide, posted(request), answers, initial)
    if form.is_valid():
        with errors_on(form):
            name, causes = form.cleaned_data["name"], form.cleaned_data["causes"]
            cases.save_case(
                request.user, project, name, form.answers, causes, case_id=case_id, seen=seen_revision(request)
            )
            return redirect("consultation:testing", project.pk)
    return render(request, "consultation/testing/case.html", {"project": project, "form": form, "case": case})


@require_POST
@project_view(Role.ENGINEER)
def remove_case(request: SignedInRequest, project: Project, case_id: int) -> HttpResponse:
    cases.remove_case(request.user, project, case_id)
    messages.success(request, "The case is removed. The project's history can bring it back.")
    return redirect("consultation:testing", project.pk)


@require_safe
@draft_view("Tests")
def outcomes(request: SignedInRequest, project: Project, draft: Draft) -> HttpResponse:
    page = Paginator(recorded_outcomes(project), ROWS_A_PAGE).get_page(request.GET.get("page"))
    network = draft.model.network
    rows = [(outcome, [finding_label(network, *finding) for finding in outcome.answers.items()]) for outcome in page]
    return render(request, "consultation/testing/outcomes.html", {"project": project, "page": page, "rows": rows})


def _job_shown(request: SignedInRequest, project: Project, task: str) -> Job | None:
    """The one in the address, since asking again for an earlier job returns that one; else the latest."""
    if "job" in request.GET:
        return one(project.jobs.filter(task=task), pk=request.GET["job"])
    return latest_job(project, task)


@require_http_methods(["GET", "POST"])
@draft_view("Tests")
def simulation(request: SignedInRequest, project: Project, draft: Draft) -> HttpResponse:
    job = _job_shown(request, project, simulating.TASK)
    form = SimulationForm(posted(request), initial=job.arguments if job else None)
    if form.is_valid():
        with errors_on(form):
            started = simulating.start_simulation(request.user, project, **form.cleaned_data)
            return redirect(f"{request.path}?job={started.pk}")
    context: dict[str, Any] = {"project": project, "form": form, "job": job}
    if job and job.result and job.result["rules"]:
        settings = candidate_of(project, lenient=True).settings_data
        outdated = (job.arguments["digest"], job.arguments["settings"]) != (draft.digest, settings)
        context |= {"result": job.result, "charts": charts_of(job.result["rules"]), "outdated": outdated}
    return render(request, "consultation/testing/simulation.html", context)


@require_http_methods(["GET", "POST"])
@draft_view("Tests")
def learning(request: SignedInRequest, project: Project, draft: Draft) -> HttpResponse:
    if request.method == "POST":
        return redirect(f"{request.path}?job={proposals.start_learning(request.user, project).pk}")
    job = _job_shown(request, project, proposals.TASK)
    context = {"project": project, "draft": draft, "job": job, "outcomes": proposals.telling_outcomes(project).count()}
    if job and job.state == Job.State.DONE and not draft.filename:
        sources = Sources(draft)
        page = Paginator(proposals.open_proposals(project, job), ROWS_A_PAGE).get_page(request.GET.get("page"))
        context |= {"page": page, "rows": [_shown_proposal(proposal, sources) for proposal in page]}
    return render(request, "consultation/testing/learning.html", context)


def _shown_proposal(proposal: dict[str, Any], sources: Sources) -> dict[str, Any]:
    slot = Slot.parse(proposal["slot"])
    texts = {name: number_text(slot, proposal[name]) for name in ("prior", "proposed")}
    return proposal | texts | {"number": sources.number(slot)}


@require_POST
@project_view(Role.ENGINEER)
def decide(request: SignedInRequest, project: Project) -> HttpResponse:
    job = one(project.jobs.filter(task=proposals.TASK, state=Job.State.DONE), pk=request.POST.get("job"))
    accept = "accept" in request.POST
    try:
        count = proposals.decide(request.user, project, job, set(request.POST.getlist("slot")), accept=accept)
        messages.success(
            request, f"Accepted {count}. They go live when you publish." if accept else f"Rejected {count}."
        )
    except InputError as error:
        messages.error(request, str(error))
    return redirect("consultation:learning", project.pk)
