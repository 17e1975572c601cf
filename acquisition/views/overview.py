"""Starting a project, and the page that says what to do next."""

from functools import partial

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from acquisition.forms.entries import NewProjectForm, ProblemForm, ProposedRowForm, PurposeForm, TellApartForm
from acquisition.knowledge.gaps import find_gaps
from acquisition.knowledge.name_lists import quoted_list
from acquisition.models import Cause, Column, ProposedRow
from acquisition.models.queries import has_knowledge
from acquisition.presenters import next_steps
from acquisition.presenters.model_filter import ModelFilter
from acquisition.services import causes, proposals, table
from acquisition.services.drafts import draft_of
from acquisition.services.visits import note_visit
from acquisition.views.common import ExpertRequest, done, expert_view, knowledge_page, show, went_through
from workspace.models import Project
from workspace.services.access import one
from workspace.services.projects import describe_project
from workspace.views.common import errors_on, posted

SHOWN = 6
GAPS_A_PAGE = 50


def new_project(request: ExpertRequest) -> HttpResponse:
    form = NewProjectForm(posted(request))
    if form.is_valid():
        with errors_on(form):
            return redirect("acquisition:overview", causes.start_project(request.user, **form.cleaned_data).pk)
    return render(request, "acquisition/new_project.html", {"form": form}, status=422 if form.errors else 200)


def _overview(project: Project) -> str:
    return reverse("acquisition:overview", args=[project.pk])


@expert_view
def overview(request: ExpertRequest, project: Project) -> HttpResponse:
    if not has_knowledge(project):
        return _without_causes(request, project)
    form = PurposeForm(posted(request), project)
    if form.save(partial(describe_project, request.user, project)):
        return done(request, project, request.path)
    draft = draft_of(project)
    analysis = draft.analysis
    gaps = draft.gaps
    news = project.changes.filter(revision__gt=note_visit(request.user, project), role__lte=project.role)
    news = news.exclude(actor=request.user).select_related("actor").order_by("-revision")
    steps = next_steps.steps_of(project, analysis, gaps)
    context = {
        "steps": steps,
        "next_step": next((step for step in steps if not step.done), None),
        "gaps": next_steps.linked(project, analysis, gaps[:SHOWN]),
        "gap_count": len(gaps),
        "waiting": Paginator(next_steps.waiting_for(request.user, project, draft, gaps), SHOWN).get_page(
            request.GET.get("page")
        ),
        "news": Paginator(news, SHOWN).page(1),
    }
    return show(request, project, "overview", form=form, **context)


def _without_causes(request: ExpertRequest, project: Project) -> HttpResponse:
    """One that never had any was made from a network file, and causes would not become part of that."""
    form = ProblemForm(posted(request))
    if went_through(form, partial(causes.state_problem, request.user, project)):
        return redirect(request.path)
    had_causes = Cause.objects.filter(project=project).exists()
    waiting = Paginator(next_steps.from_end_users(project), SHOWN).get_page(request.GET.get("page"))
    return show(request, project, "no_causes", form=form, had_causes=had_causes, waiting=waiting)


@knowledge_page
def missing(request: ExpertRequest, project: Project) -> HttpResponse:
    draft = draft_of(project)
    analysis = draft.analysis
    models = ModelFilter(project, request.GET.get("model", ""))
    gaps = draft.gaps
    if models.context:
        chosen = tuple(models.context.items())
        gaps = [gap._replace(only_for=chosen) for gap in find_gaps(analysis, models.context)]
    branch = request.GET.get("under", "")
    if branch in analysis.hierarchy:
        gaps = next_steps.in_branch(gaps, analysis, branch)
    page = Paginator(gaps, GAPS_A_PAGE).get_page(request.GET.get("page"))
    gaps_shown = next_steps.linked(project, analysis, list(page))
    return show(
        request, project, "missing", page=page, gaps=gaps_shown, branch=analysis.names.get(branch), models=models
    )


@knowledge_page
def tell_apart(request: ExpertRequest, project: Project, key: str) -> HttpResponse:
    analysis = draft_of(project).analysis
    models = ModelFilter(project, request.GET.get("model", ""))
    scope = analysis.within(models.context)
    group = next((group for group in scope.look_alikes if key in group), ())
    form = TellApartForm(posted(request), {cause: analysis.names[cause] for cause in group})
    if "mark" in request.POST:
        causes.mark_causes(request.user, project, request.POST.getlist("group"), Cause.Mark.PERMISSIBLE)
        return done(request, project, _overview(project))
    if went_through(form, partial(table.add_by_name, request.user, project, column=Column.TEST.value)):
        return done(request, project, _overview(project))
    signs = quoted_list(analysis.names[item] for item in scope.signs[key]) if group else ""
    return show(request, project, "tell_apart", form=form, signs=signs, models=models)


@expert_view
def proposed_row(request: ExpertRequest, project: Project, row_id: int) -> HttpResponse:
    row = one(ProposedRow.objects.filter(project=project, archived=False), pk=row_id)
    if "decline" in request.POST:
        proposals.decline_row(request.user, project, row_id)
        return done(request, project, _overview(project))
    if not has_knowledge(project):  # there is no table to add it to
        return show(request, project, "proposed_row", row=row)
    analysis = draft_of(project).analysis
    tree = analysis.hierarchy
    names = analysis.names
    headings = {
        cause: "\N{EM SPACE}" * tree.depth[cause] + names[cause]
        for cause in tree.order
        if tree.children[cause] or cause == tree.root
    }
    findings = {item: names[item] for item in row.findings if item in analysis.observations}
    form = ProposedRowForm(posted(request), headings, findings, name=row.description[:100], heading=row.heading)
    if went_through(form, partial(proposals.accept_row, request.user, project, row_id)):
        return done(request, project, _overview(project))
    return show(request, project, "proposed_row", row=row, form=form)
