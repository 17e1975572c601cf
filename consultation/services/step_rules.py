"""Which steps make sense in which state."""

from django.utils.translation import gettext as _

from consultation.control.wording import Wording
from consultation.limits import MAX_DESCRIPTION_LETTERS
from consultation.models.states import ConsultationState, Stage
from consultation.models.steps import UserStep
from workspace.errors import InputError


def checked(wording: Wording, state: ConsultationState, step: UserStep) -> UserStep:
    """The step as it is to be recorded, or an InputError."""
    match step.kind:
        case "answer" | "notice":
            _check_answers(wording, step)
            return UserStep(step.kind, answers=step.answers)
        case "remove":
            questions = tuple(name for id_ in step.questions for name in wording.question(id_).variables)
            if not state.facts.answers.keys() & questions:
                raise InputError(_("That question has no answer to remove."), field="questions")
            return UserStep(step.kind, questions=questions)
        case "did_not_help" | "fixed":
            if step.action not in offered_actions(state):
                raise InputError(_("That action is not among those recommended."), field="action")
            return UserStep(step.kind, action=step.action)
        case "second_fault":
            if not (state.advice and can_look_further(wording, state)):
                raise InputError(_("A second fault can be looked for once the first has been found."))
            return UserStep(step.kind, causes=tuple(state.advice.shortlist))
        case "outcome":
            return _checked_outcome(wording, step)
        case "back" if not state.facts.depth:
            raise InputError(_("There is nothing to go back to."))
    return UserStep(step.kind)


def offered_actions(state: ConsultationState) -> set[str]:
    if state.advice is None:
        return set()
    return {each.action for each in (*state.advice.actions, state.advice.try_first) if each}


def can_look_further(wording: Wording, state: ConsultationState) -> bool:
    ended = state.stage in (Stage.CONFIRMED, Stage.INCONCLUSIVE)
    return bool(ended and wording.guide.differential and state.advice and state.advice.shortlist)


def _check_answers(wording: Wording, step: UserStep) -> None:
    if not step.answers:
        raise InputError(_("No answer was given."), field="answers")
    for name, given in step.answers.items():
        wording.question(name)
        states = wording.variables[name].states
        if given is not None and given not in states:
            cause = _("{question} has no answer {given!r}; it has {states}.")
            cause = cause.format(question=wording.name(name), given=given, states=", ".join(states))
            raise InputError(cause, field="answers")


def _checked_outcome(wording: Wording, step: UserStep) -> UserStep:
    for cause in step.causes:
        if cause not in wording.possible_causes:
            raise InputError(_("This guide has no cause {cause!r}.").format(cause=cause), field="causes")
    description = step.description.replace("\x00", "").strip()
    if len(description) > MAX_DESCRIPTION_LETTERS:
        refusal = _("Keep the description under {most:,} letters.").format(most=MAX_DESCRIPTION_LETTERS)
        raise InputError(refusal, field="description")
    if not step.causes and not description and wording.guide.differential:
        raise InputError(_("Describe what it was, so that the experts can add it."), field="description")
    return UserStep("outcome", causes=tuple(dict.fromkeys(step.causes)), description=description)
