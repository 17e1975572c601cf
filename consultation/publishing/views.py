"""Reviewing and publishing the draft, the guide's settings, and earlier versions."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST

from consultation.publishing import checking, services
from consultation.publishing.candidates import (
    Candidate,
    candidate_of,
    check_settings,
    draft_settings,
    usable_settings,
)
from consultation.publishing.describing import settings_in_words
from consultation.publishing.forms import PublishForm, SettingsForm
from consultation.publishing.guides import publication_of, published_guides
from consultation.publishing.limits import MAX_SHOWN_DIFFERENCES, VERSIONS_A_PAGE
from consultation.testing.views import case_context, shown_row
from networks.services.drafts import Draft, digest_of, stored_settings
from networks.views.common import draft_view
from workspace.access import SignedInRequest, project_view
from workspace.errors import Conflict, InputError
from workspace.models import Project, Role
from workspace.pages import errors_on, is_fragment, posted, public_url


@require_http_methods(["GET", "POST"])
@draft_view("Publish")
def overview(request: SignedInRequest, project: Project, draft: Draft) -> HttpResponse:
    candidate = None
    problem = ""
    try:
        candidate = candidate_of(project)
    except InputError as error:
        problem = str(error)
    form = PublishForm(candidate, posted(request))
    if form.is_valid():
        with errors_on(form):
            given = {name: form.cleaned_data[name] for name in ("reviewed", "note", "despite_failures")}
            guide = services.publish(request.user, project, **given)
            messages.success(request, f"{guide} is live. Consultations under way keep their version.")
            return redirect("consultation:publishing", project.pk)
    publication = publication_of(project)
    versions = published_guides(project).select_related("author")
    context = {
        "project": project,
        "form": form,
        "problem": problem,
        "publication": publication,
        "page": Paginator(versions, VERSIONS_A_PAGE).get_page(request.GET.get("page")),
    }
    if publication and publication.token:
        context["link"] = public_url(request, reverse("consultation:public", args=[publication.token]))
    if candidate:
        try:
            context |= _review(project, candidate)
        except InputError as error:
            context["problem"] = str(error)
    return render(request, "consultation/publishing/overview.html", context)


def _review(project: Project, candidate: Candidate) -> dict[str, Any]:
    model, questions = candidate.draft.model, len(candidate.guide.questions.names)
    words = settings_in_words(candidate.guide) | {"May ask": f"{questions:,} questions"}
    context: dict[str, Any] = {"candidate": candidate, "settings": words}
    if candidate.is_live:
        return context
    differences = candidate.differences()
    context |= case_context(project, candidate)
    return context | {
        "differences": differences[:MAX_SHOWN_DIFFERENCES],
        "more_differences": len(differences[MAX_SHOWN_DIFFERENCES:]),
        "stale": [outcome for outcome in model.corrections if outcome.problem],
        "guessed": sum(number.guessed for number in model.numbers.values()),
        "guessed_arcs": len(model.guessed_arcs),
        "rows": [shown_row(row, model) for row in context["report"].notable],
        "opinion": checking.opinion_job(project, candidate.draft),
        "digest": candidate.draft.digest,
    }


@require_http_methods(["GET", "POST"])
@draft_view("Publish")
def opinion(request: SignedInRequest, project: Project, draft: Draft) -> HttpResponse:
    """Posting asks pgmpy. The answer is a piece of the page, so that a note that is being typed stays."""
    context: dict[str, Any]
    if request.GET.get("digest") != draft.digest:
        context = {"outdated": True}
    elif request.method == "POST":
        context = {"opinion": checking.start_opinion(request.user, project, draft)}
    else:
        context = {"opinion": checking.opinion_job(project, draft)}
    if not is_fragment(request):
        return redirect("consultation:publishing", project.pk)
    return render(
        request, "consultation/publishing/opinion.html", {"project": project, "digest": draft.digest} | context
    )


@require_http_methods(["GET", "POST"])
@draft_view("Publish")
def settings(request: SignedInRequest, project: Project, draft: Draft) -> HttpResponse:
    network, seen = draft.model.network, digest_of(repr(stored_settings(project)), *draft.model.network.variables)
    form = SettingsForm(draft.model, usable_settings(project, network), posted(request))
    if form.is_valid():
        with errors_on(form):
            if request.POST.get("seen") != seen:
                raise Conflict("The settings or the questions have changed meanwhile. Check yours, and save again.")
            services.set_settings(request.user, project, form.given())
            messages.success(request, "Saved. The settings take effect when you publish.")
            return redirect("consultation:publishing", project.pk)
    context = {"project": project, "form": form, "seen": seen}
    try:
        check_settings(project, draft_settings(project), draft.model)
    except InputError as error:
        context["problem"] = str(error)
    return render(request, "consultation/publishing/settings.html", context)


@require_POST
@project_view(Role.ENGINEER)
def make_live(request: SignedInRequest, project: Project, number: int) -> HttpResponse:
    guide = services.make_live(request.user, project, number)
    messages.success(request, f"{guide} is live again. Consultations under way keep their version.")
    return redirect("consultation:publishing", project.pk)


@require_POST
@project_view(Role.OWNER)
def audience(request: SignedInRequest, project: Project) -> HttpResponse:
    services.set_public(request.user, project, request.POST.get("audience") == "public")
    return redirect("consultation:publishing", project.pk)
