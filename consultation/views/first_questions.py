"""The part of a table's preview that needs a guide."""

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from acquisition.models import PendingTable
from acquisition.services.sheets import preview_held
from consultation.limits import MAX_PREVIEWED_LINKS
from consultation.presenters.first_questions import first_questions
from workspace.errors import InputError
from workspace.services.access import SignedInRequest, one


@require_safe
def show(request: SignedInRequest, table_id: int) -> HttpResponse:
    preview = preview_held(request.user, one(PendingTable.objects.filter(uploader=request.user), pk=table_id))
    context: dict[str, object] = {"problem": preview.problem}
    if preview.reading and len(preview.reading.knowledge.links) > MAX_PREVIEWED_LINKS:
        context["problem"] = "It is too large to try here. Use “Try it” after the import."
    elif preview.reading:
        try:
            context["start"] = first_questions(preview.reading.knowledge)
        except InputError as error:
            context["problem"] = str(error)
    return render(request, "consultation/transfer/first_questions.html", context)
