"""The queue of numbers. Nobody sees what others said of a number before answering it, but an engineer may ask to."""

from collections.abc import Sequence
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect

from acquisition.forms.numbers import AnswerForm, RelativeForm, SettleForm
from acquisition.knowledge.number_text import WORDS
from acquisition.knowledge.slots import Slot
from acquisition.presenters.numbers import NumberQuestion, questions_for
from acquisition.services import numbers
from acquisition.services.drafts import draft_of
from acquisition.views.common import ExpertRequest, expert_view, knowledge_page, show
from workspace.errors import NotFound
from workspace.models import Project, User
from workspace.views.common import errors_on, is_fragment

AT_A_TIME = 10


def _card(question: NumberQuestion, sent: QueryDict | None = None, *, revealed: bool = False) -> dict[str, Any]:
    def data(form: str) -> QueryDict | None:
        return sent if sent and sent.get("form") == form else None

    return {
        "question": question,
        "address": str(question.slot),
        "answer": AnswerForm(data("answer"), question),
        "relative": RelativeForm(data("relative"), question),
        "settle": SettleForm(data("settle"), question),
        "words": WORDS if question.sentence.scale == "chance" and len(question.labels) == 1 else (),
        "revealed": revealed or question.answered,
    }


def cards_for(person: User, project: Project, slots: Sequence[Slot], *, revealed: bool = False) -> list[dict[str, Any]]:
    return [_card(question, revealed=revealed) for question in questions_for(person, project, slots)]


@knowledge_page
def queue(request: ExpertRequest, project: Project, part: str = "waiting") -> HttpResponse:
    draft = draft_of(project)
    person = request.user.pk
    analysis = draft.analysis
    ordered = draft.queue
    parts = {
        "waiting": ordered.waiting_for(person),
        "answered": ordered.answered_by(person),
        "disputed": ordered.disputed(None if project.for_engineer else person),
    }
    key = request.GET.get("about", "")
    about = (
        analysis.actions[key].name if key in analysis.actions and "action" in request.GET else analysis.names.get(key)
    )
    slots = ordered.about(key, of_action="action" in request.GET) if about else parts[part]
    page = Paginator(slots, AT_A_TIME).get_page(request.GET.get("page"))
    cards = cards_for(request.user, project, list(page), revealed=part == "disputed" and not about)
    counts = {name: len(slots) for name, slots in parts.items()}
    part = "" if about else part
    return show(request, project, "numbers", part=part, about=about, page=page, cards=cards, counts=counts)


@expert_view
def number(request: ExpertRequest, project: Project, slot: Slot) -> HttpResponse:
    questions = questions_for(request.user, project, [slot])
    if not questions:
        raise NotFound(numbers.NO_SUCH_NUMBER)
    card = _card(questions[0], request.POST, revealed=project.for_engineer and "all" in request.GET)
    if request.method == "POST" and _saved(request, project, slot, card):
        return redirect(request.get_full_path())
    return show(request, project, "number" if is_fragment(request) else "number_page", card=card)


def _saved(request: ExpertRequest, project: Project, slot: Slot, card: dict[str, Any]) -> bool:
    actor = request.user
    answer = card["answer"]
    relative = card["relative"]
    settle = card["settle"]
    if "pass" in request.POST:
        numbers.answer_number(actor, project, slot, [])
        return True
    if answer.is_valid():
        with errors_on(answer):
            numbers.answer_number(actor, project, slot, answer.values(), answer.wording())
    if relative.is_valid():
        with errors_on(relative):
            numbers.answer_relatively(actor, project, slot.subject, **relative.cleaned_data)
    if settle.is_valid():
        with errors_on(settle):
            reason = settle.cleaned_data["reason"]
            numbers.settle_number(actor, project, slot, settle.values(), reason, settle.wording())
    return answer.is_valid() or relative.is_valid() or settle.is_valid()
