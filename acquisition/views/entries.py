"""The page of one cause, observation or action, and the lists of the last two."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any

from django.core.paginator import Paginator
from django.forms import Form
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from acquisition.forms import entries as forms
from acquisition.forms.editors import checked
from acquisition.knowledge.similar_names import alike
from acquisition.knowledge.slots import Slot
from acquisition.limits import MAX_PHOTO_BYTES
from acquisition.models import Action, Cause, Column, Fix, Link, Named, Observation
from acquisition.models.queries import fetch, hierarchy_of, item_names, live, names_of
from acquisition.presenters.addresses import item_url
from acquisition.presenters.outline import matching
from acquisition.presenters.table import Grid
from acquisition.services import actions, causes, observations, photos, table
from acquisition.views.comments import threads_on
from acquisition.views.common import ExpertRequest, done, expert_post, expert_view, knowledge_page, show
from acquisition.views.numbers import cards_for
from workspace.models import Project, Role
from workspace.services.projects import members_of
from workspace.views.common import errors_on, posted

LISTED = 100


def _data(request: ExpertRequest, form: str) -> Any:
    """A page has several forms, and the one that was sent names itself."""
    return request.POST if request.POST.get("form") == form else None


def went_through(form: Form, service: Callable[..., object]) -> bool:
    """Call the service with the form's values. After a near-duplicate, sending the form again means "it is new"."""
    if form.is_valid():
        with errors_on(form):
            try:
                service(**form.cleaned_data)
            except table.NearDuplicate as near:
                form.alike = next(iter(near.alike.values()))  # type: ignore[attr-defined]
                raise
    return form.is_valid()


@expert_view
def item(request: ExpertRequest, project: Project, key: str) -> HttpResponse:
    model = Cause if live(Cause, project).filter(key=key).exists() else Observation
    return redirect(fetch(model, project, key))


@knowledge_page
def cause(request: ExpertRequest, project: Project, key: str) -> HttpResponse:
    entry, actor = fetch(Cause, project, key), request.user
    form = forms.CauseForm(_data(request, "details"), entry)
    below, listing = forms.SubCausesForm(_data(request, "below")), forms.RowEntryForm(_data(request, "listing"))
    if (
        form.save(partial(causes.edit_cause, actor, project, key))
        or went_through(below, partial(causes.paste_outline, actor, project, key))
        or went_through(listing, partial(table.add_by_name, actor, project, [key]))
    ):
        return done(request, project, request.path)
    tree, grid = hierarchy_of(project), Grid(project, [key]).with_items().with_actions()
    above, children = tree.ancestors(key)[::-1], tree.children[key][:LISTED]
    names = item_names(project, [*above, *children])
    context = {
        "above": [(heading, names[heading]) for heading in above],
        "children": [(child, names[child]) for child in children],
        "cells": [grid.cell(key, column) for column in list(Column)[1:-1]],
        "members": members_of(project, Role.EXPERT),
        "threads": threads_on(project, key),
    }
    return show(request, project, "cause", entry=entry, form=form, below=below, listing=listing, **context)


@knowledge_page
def observation(request: ExpertRequest, project: Project, key: str) -> HttpResponse:
    entry, actor = fetch(Observation, project, key), request.user
    form = forms.ObservationForm(_data(request, "details"), entry)
    has_upload = "photo" in request.FILES or "upload" in request.POST
    photo_form = forms.PhotoForm(request.POST, request.FILES) if has_upload else forms.PhotoForm()
    if form.save(partial(observations.edit_observation, actor, project, key)):
        entry.refresh_from_db()
        form = forms.ObservationForm(None, entry)
    went_through(photo_form, lambda photo: observations.set_photo(actor, project, key, photo.read(MAX_PHOTO_BYTES + 1)))
    if request.method == "POST" and not form.errors and not photo_form.errors:
        return done(request, project, request.path)
    links = live(Link, project).filter(item=key).values_list("cause", "role")
    context = {
        "uses": _uses(project, list(links.order_by("pk")[:LISTED])),
        "duplicate": _duplicate(project, entry),
        "has_photo": photos.has_photo(project.pk, entry.photo),
        "cards": cards_for(actor, project, [Slot("cost", key)]),
        "threads": threads_on(project, key),
    }
    return show(request, project, "observation", entry=entry, form=form, photo_form=photo_form, **context)


@knowledge_page
def action(request: ExpertRequest, project: Project, key: str) -> HttpResponse:
    entry = fetch(Action, project, key)
    form = forms.ActionForm(_data(request, "details"), entry)
    if form.save(partial(actions.edit_action, request.user, project, key)):
        return done(request, project, request.path)
    fixes = live(Fix, project).filter(action=key).order_by("pk")[:LISTED]
    uses = _uses(project, [(fix.cause, Column.ACTION.value) for fix in fixes])
    cards = cards_for(request.user, project, [Slot("action_cost", key)])
    return show(
        request, project, "action", entry=entry, form=form, uses=uses, cards=cards, duplicate=_duplicate(project, entry)
    )


def _duplicate(project: Project, entry: Named) -> tuple[str, str] | None:
    """Renaming and importing can make near-duplicates that typing into the table would have caught."""
    names = names_of(type(entry), project)
    return next(((key, names[key]) for key in alike(entry.name, names) if key != entry.key), None)


def _uses(project: Project, places: list[tuple[str, str]]) -> list[tuple[str, str, str]]:
    names = item_names(project, [cause for cause, _ in places])
    return [(cause, names[cause], column) for cause, column in places if cause in names]


@knowledge_page
def listed(request: ExpertRequest, project: Project, model: type[Named]) -> HttpResponse:
    form = forms.EntryNameForm(posted(request) if model is Observation else None)
    added: list[str] = []
    if went_through(form, lambda **given: added.append(observations.add_observation(request.user, project, **given))):
        return redirect(item_url(project.pk, added[0]))
    names = names_of(model, project)
    found = sorted(matching(request.GET.get("q", ""), names.items()), key=lambda key: names[key].casefold())
    page = Paginator(found, LISTED).get_page(request.GET.get("page"))
    entries = {entry.key: entry for entry in live(model, project).filter(key__in=page)}
    if model is Action:
        counts = Counter(live(Fix, project).filter(action__in=page).values_list("action", flat=True))
    else:
        counts = Counter(live(Link, project).filter(item__in=page).values_list("item", flat=True))
    rows = [(entries[key], counts[key]) for key in page if key in entries]
    return show(request, project, "entries", page=page, rows=rows, form=form, of_actions=model is Action)


@expert_post
def delete(request: ExpertRequest, project: Project, model: type[Named], key: str) -> HttpResponse:
    service, page = {
        Cause: (causes.delete_cause, "outline"),
        Observation: (observations.delete_observation, "observations"),
        Action: (actions.delete_action, "actions"),
    }[model]
    service(request.user, project, key)
    return done(request, project, reverse(f"acquisition:{page}", args=[project.pk]))


@expert_post
def assign(request: ExpertRequest, project: Project, key: str) -> HttpResponse:
    causes.assign_branch(request.user, project, key, checked(forms.AssignmentForm(request.POST))["assignee"])
    return done(request, project, reverse("acquisition:cause", args=[project.pk, key]))


@expert_post
def remove_photo(request: ExpertRequest, project: Project, key: str) -> HttpResponse:
    observations.set_photo(request.user, project, key, None)
    return done(request, project, reverse("acquisition:observation", args=[project.pk, key]))


@expert_view
def photo(request: ExpertRequest, project: Project, name: str) -> HttpResponse:
    return photos.photo_response(project.pk, name)
