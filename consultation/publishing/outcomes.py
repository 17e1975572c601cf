"""A consultation's recorded outcome, as a case for the engineer."""

import json
from collections.abc import Iterable

from django.utils.text import Truncator

from consultation.publishing.limits import MAX_CASE_NAME_LENGTH, MAX_DESCRIPTION_LENGTH
from consultation.publishing.models import SavedCase, StoredGuide
from networks.engine.network import Answers


def record_outcome_case(
    guide: StoredGuide,
    consultation: str,
    answers: Answers,
    causes: Iterable[str],
    *,
    name: str,
    volunteered: Iterable[str] = (),
    description: str = "",
) -> None:
    """The caller has checked access to the consultation, whose user may have no account: so this is no change to
    the project. Recording again replaces the case, unless an engineer has made it a test.
    """
    if not guide.published:  # trying the draft says nothing about how often things fail
        return
    fields = {
        "name": Truncator(name).chars(MAX_CASE_NAME_LENGTH),
        "answers_data": json.dumps({variable: state for variable, state in answers.items() if state is not None}),
        "causes": list(causes),
        "volunteered": list(volunteered),
        "description": description[:MAX_DESCRIPTION_LENGTH],
    }
    case, made = SavedCase.objects.get_or_create(
        project_id=guide.project_id, consultation=consultation, defaults=fields | {"is_test": False}
    )
    if not made:
        SavedCase.objects.filter(pk=case.pk, is_test=False).update(**fields)
