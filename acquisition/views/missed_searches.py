"""The page where searches that found nothing become other words for observations."""

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.urls import reverse

from acquisition.forms.editors import checked
from acquisition.knowledge.letters import LetterIndex, words_in
from acquisition.knowledge.similar_names import plain
from acquisition.models import Observation
from acquisition.models.queries import live
from acquisition.services.missed_searches import dismiss_search, make_alias, waiting_searches
from acquisition.views.common import ExpertRequest, done, expert_post, knowledge_page, show
from workspace.errors import Conflict, InputError
from workspace.models import Project

SEARCHES_A_PAGE = 20
GUESSES = 2
WORTH_GUESSING = 0.1


class _WhichSearchForm(forms.Form):
    search = forms.IntegerField(min_value=1, max_value=2**62)


def _names(project: Project) -> dict[str, str]:
    return dict(live(Observation, project).filter(context=False).order_by("name").values_list("key", "name"))


@knowledge_page
def missed_searches(request: ExpertRequest, project: Project) -> HttpResponse:
    page = Paginator(waiting_searches(project.pk), SEARCHES_A_PAGE).get_page(request.GET.get("page"))
    names = _names(project)
    keys = list(names)
    index = LetterIndex([words_in(name) for name in names.values()])
    rows = []
    for search in page:
        likeness = index.likeness(words_in(search.text))
        nearest = [keys[place] for place in (-likeness).argsort()[:GUESSES] if likeness[place] >= WORTH_GUESSING]
        rows.append((search, {key: names[key] for key in (search.chosen, *nearest) if key in names}.items()))
    return show(request, project, "missed_searches", page=page, rows=rows, names=names.values())


@expert_post
def settle_search(request: ExpertRequest, project: Project) -> HttpResponse:
    try:
        missed_id = checked(_WhichSearchForm(request.POST))["search"]
        if "dismiss" in request.POST:
            dismiss_search(request.user, project, missed_id)
        else:
            key = request.POST.get("observation") or _key_named(project, request.POST.get("name", ""))
            make_alias(request.user, project, missed_id, key)
    except (Conflict, InputError) as error:
        messages.warning(request, str(error))
    return done(request, project, reverse("acquisition:missed_searches", args=[project.pk]))


def _key_named(project: Project, typed: str) -> str:
    for key, name in _names(project).items():
        if plain(name) == plain(typed):
            return key
    raise InputError(f"No observation is called “{typed[:100]}”. Pick one from the list.")
