"""What the fault really was. Engineers read these as cases; whatever is said in words goes to the experts."""

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from acquisition.services.proposals import propose_row, withdraw_row
from consultation.control.wording import Wording
from consultation.limits import MAX_PROPOSALS_AN_HOUR
from consultation.models import Consultation, Outcome
from consultation.models.states import VERDICTS, ConsultationState, Stage
from consultation.models.steps import UserStep
from consultation.services.access import Visitor, limit_outsider
from workspace.errors import InputError
from workspace.models import Project
from workspace.text import shortened


def recorded_outcomes(project: Project) -> QuerySet[Outcome]:
    """Latest first. Trials of the draft record none."""
    return Outcome.objects.filter(project=project).order_by("-at")


def allow(visitor: Visitor, consultation: Consultation, step: UserStep) -> None:
    if consultation.trial:
        raise InputError(_("A trial of the draft records no outcome."))
    if step.description:
        limit_outsider(visitor, consultation, gettext_noop("Too many descriptions."), MAX_PROPOSALS_AN_HOUR, 3600)


def store(consultation: Consultation, wording: Wording, state: ConsultationState, step: UserStep) -> None:
    """Within the step's transaction. A later outcome of the same consultation takes the place of the earlier one."""
    facts = state.facts
    answers = {name: given for name, given in facts.answers.items() if given is not None}
    values = {
        "project_id": consultation.project_id,
        "at": timezone.now(),
        "stage": consultation.stage,
        "right": _was_right(wording, state, step.causes) if consultation.stage in VERDICTS else None,
        "label": shortened(wording.outcome_label(step.causes), 200),
        "causes": list(step.causes),
        "description": step.description,
        "answers": answers,
        "volunteered": list(facts.volunteered),
        "tried": list(facts.tried),
    }
    Outcome.objects.update_or_create(consultation=consultation, defaults=values)
    source = f"consultation {consultation.pk}"
    if not step.description:
        withdraw_row(consultation.project_id, source)
    else:
        abnormal = [name for name, given in answers.items() if given != wording.variables[name].states[0]]
        heading = (state.advice and state.advice.heading) or ""
        propose_row(consultation.project_id, source, step.description, findings=abnormal, heading=heading)


def _was_right(wording: Wording, state: ConsultationState, actual: tuple[str, ...]) -> bool | None:
    advice = state.advice
    assert advice
    if wording.guide.differential is None:
        return None if state.stage == Stage.INCONCLUSIVE else bool(actual) == (state.stage == Stage.CONFIRMED)
    listed = state.stage == Stage.CONFIRMED or not state.facts.found
    named = {*state.facts.set_aside, *(advice.shortlist if listed else ())}
    if not actual:
        return not named or not named <= wording.possible_causes.keys()  # it said "something not listed"
    return any(not named.isdisjoint(wording.lineage(cause)) for cause in actual)
