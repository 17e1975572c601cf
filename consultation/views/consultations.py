"""The consultation's own page, and the steps taken on it."""

import json
from typing import Any, get_args
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase, QueryDict
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_safe
from pydantic import TypeAdapter, ValidationError

from acquisition.services.photos import has_photo, photo_response
from consultation.control.wording import Question, WordedAnswer, Wording
from consultation.models import Consultation
from consultation.models.states import Stage
from consultation.models.steps import LASTING, Kind, UserStep
from consultation.presenters.consultations import Present, present_of
from consultation.services import checks, consultations
from consultation.services.access import Visitor, consultation_for
from consultation.services.symptom_search import find_symptoms
from consultation.services.wording_cache import wording_for
from consultation.views.visitors import visitor_view
from frontend.language import current_language
from workspace.caches import MEGABYTE, cached
from workspace.errors import Conflict, InputError
from workspace.middleware.repeats import repeatable
from workspace.views.common import is_fragment

BUTTONS: list[Kind] = [kind for kind in get_args(Kind) if kind not in LASTING]
_ANSWERS = TypeAdapter(dict[str, str | None])


@repeatable
@require_http_methods(["GET", "HEAD", "POST"])
@visitor_view
def show(request: HttpRequest, visitor: Visitor, token: UUID) -> HttpResponse:
    """`?question=` asks another question or changes an answer; `?notice=` searches the symptoms."""
    if request.method == "POST":
        return _take_step(request, visitor, token)
    consultation = checks.resume(visitor, token)
    return _page(request, consultation, request.GET.get("question"), request.GET.get("notice"))


@require_safe
@visitor_view
def symptoms(request: HttpRequest, visitor: Visitor, token: UUID) -> HttpResponse:
    consultation = consultation_for(visitor, token)
    context = _symptoms(wording_for(consultation), present_of(consultation), request.GET.get("notice", ""))
    return render(request, "consultation/step/symptoms.html", context)


@require_safe
@visitor_view
def follow_check(request: HttpRequest, visitor: Visitor, token: UUID) -> HttpResponse:
    """Polled while a worker checks. Only a page that is out of date is replaced as a whole."""
    consultation = checks.resume(visitor, token)
    now = present_of(consultation)
    same_panel = (
        bool(now.stage == Stage.WORKING and now.check) if "working" in request.GET else now.stage == Stage.ASKING
    )
    if str(now.step) != request.GET.get("step") or not same_panel:
        response = _page(request, consultation)
        response["HX-Retarget"] = "#consultation"
        return response
    context = {"now": now, "step": str(now.step), "address": consultation.address}
    if now.check:
        return render(request, "consultation/step/progress.html", context)
    response = render(request, "consultation/step/check.html", context)
    response["HX-Retarget"] = "#check"
    return response


@require_safe
@visitor_view
def photo(request: HttpRequest, visitor: Visitor, token: UUID) -> HttpResponseBase:
    """By question, so that no picture of the draft can be reached."""
    consultation = consultation_for(visitor, token)
    return photo_response(consultation.project_id, wording_for(consultation).question(request.GET.get("of", "")).photo)


def _seen_step(data: QueryDict) -> int:
    try:
        return int(data.get("step", ""))
    except ValueError:
        raise InputError(_("The form is incomplete. Reload the page and try again.")) from None


def _take_step(request: HttpRequest, visitor: Visitor, token: UUID) -> HttpResponse:
    try:
        if "cancel_check" in request.POST:
            consultation = checks.cancel_check(visitor, token)
        else:
            consultation = consultations.take_step(visitor, token, _seen_step(request.POST), _posted_step(request.POST))
    except Conflict as conflict:
        consultation = checks.resume(visitor, token)
        warning = " ".join([str(conflict), _("This is where it stands now.")])
        if is_fragment(request):
            return _page(request, consultation, warning=warning)
        messages.warning(request, warning)
    return _page(request, consultation) if is_fragment(request) else redirect(consultation)


def _posted_step(data: QueryDict) -> UserStep:
    """Each button is named for its kind of step. An answer's button names the variable, so none can go astray."""
    kind = next((kind for kind in BUTTONS if kind in data), None)
    if kind is None:
        raise InputError(_("No button was pressed. Reload the page and try again."))
    value = data.get(kind, "")
    try:
        answers = _ANSWERS.validate_json(value) if kind in ("answer", "notice") else {}
    except ValidationError:
        raise InputError(_("That answer could not be read. Reload the page and try again.")) from None
    action = value if kind in ("did_not_help", "fixed") else ""
    return UserStep(kind, answers, questions=(value,) if kind == "remove" else (), action=action)


def _page(
    request: HttpRequest,
    consultation: Consultation,
    picked: str | None = None,
    search: str | None = None,
    warning: str = "",
) -> HttpResponse:
    now = present_of(consultation)
    wording = wording_for(consultation)
    language = current_language()
    context: dict[str, Any] = {
        "consultation": consultation,
        "address": consultation.address,
        "now": now,
        "warning": warning,
        "answer_rows": SafeString("".join(_answer_row(finding, language) for finding in now.findings)),
        "step": str(now.step),
        "detour": picked is not None or search is not None,
    }
    if picked is not None:
        context |= _question(consultation, wording.question(picked), now) | {"panel": "question"}
    elif search is not None or now.stage == Stage.NOTICING:
        context |= _symptoms(wording, now, search or "") | {"panel": "notice"}
    elif now.question:
        context |= _question(consultation, now.question, now) | {"panel": "question"}
    elif now.stage == Stage.WORKING:
        context["panel"] = "working"
    else:
        context["panel"] = "ending" if now.ending else "conflict"
    context["panel"] = f"consultation/step/{context['panel']}.html"
    return render(request, "consultation/step/form.html" if is_fragment(request) else "consultation/show.html", context)


@cached(4 * MEGABYTE)
def _answer_row(finding: WordedAnswer, language: str) -> str:
    """Kept for each language, so that the fiftieth answer is as quick as the first."""
    return render_to_string("consultation/parts/finding.html", {"finding": finding})


def _question(consultation: Consultation, question: Question, now: Present) -> dict[str, Any]:
    return {
        "question": question,
        "has_photo": has_photo(consultation.project_id, question.photo),
        "options": [
            (option.label, json.dumps(option.answers), option.answers.items() <= now.answers.items())
            for option in (*question.options, question.skip)
        ],
        "answered": any(name in now.answers for name in question.variables),
    }


def _symptoms(wording: Wording, now: Present, search: str) -> dict[str, Any]:
    matches = find_symptoms(wording, search)
    rows = [
        (question, [(option.label, json.dumps(option.answers)) for option in question.options if option.abnormal])
        for question in matches
        if now.answers.get(question.id) is None
    ]
    return {"search": search, "symptoms": rows, "matched": bool(matches)}
