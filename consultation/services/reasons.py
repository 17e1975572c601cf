"""Explanations in the end user's words. Each costs about a propagation per answer, so they are made on request."""

from dataclasses import dataclass, replace

from consultation.control.explanations import Explainer, Move, Weight
from consultation.control.results import Advice, Candidate
from consultation.control.wording import WordedAnswer, Wording
from consultation.limits import MAX_SHOWN_ARGUMENTS
from consultation.models.states import ConsultationState, Stage
from consultation.services.states import past_threshold


@dataclass(frozen=True)
class Prospect:
    """What one answer would do."""

    answer: str
    chance: float
    moves: list[Move]


@dataclass(frozen=True)
class Argument:
    finding: WordedAnswer
    strength: str
    ratio: float


@dataclass(frozen=True)
class Reasons:
    subject: str
    speak_for: list[Argument]
    speak_against: list[Argument]
    runner_up: str = ""
    runner_up_belief: float = 0.0
    against_runner_up: tuple[Argument, ...] = ()


@dataclass(frozen=True)
class Threat:
    """Answers that would take the subject back across the threshold, to this belief."""

    subject: str
    findings: list[WordedAnswer]
    belief: float


def why_question(wording: Wording, state: ConsultationState) -> list[Prospect]:
    explainer = Explainer(wording.guide)
    if state.stage != Stage.ASKING or not (state.advice and (name := state.advice.question)):
        return []
    question = wording.questions[name]
    prospects = {
        (variable, each.state): each
        for variable in question.variables
        for each in explainer.why_question(state.facts.answers, variable, state.facts.tried)
    }
    # Of a reading with two directions, each option stands for its abnormal one, and "neither" for none.
    return [
        Prospect(option.label, each.chance, [replace(move, label=wording.causes(move.causes)) for move in each.moves])
        for option in question.options
        for variable, given in option.answers.items()
        if (len(option.answers) == 1 or given != wording.variables[variable].states[0])
        and (each := prospects.get((variable, given or "")))
    ]


def why_result(wording: Wording, state: ConsultationState) -> Reasons | None:
    """For and against the leading candidate, and why it is not the next one."""
    explainer = Explainer(wording.guide)
    advice, answers, tried = state.advice, state.facts.answers, state.facts.tried
    if advice is None or not advice.candidates or (wording.guide.differential and not advice.shortlist):
        return None
    causes = advice.shortlist if state.stage == Stage.CONFIRMED else advice.candidates[0].causes
    weights = explainer.weigh(answers, causes if wording.guide.differential else None, tried)
    reasons = Reasons(wording.causes(causes), _arguments(wording, weights, True), _arguments(wording, weights, False))
    if not (rival := _rival(wording, advice, causes)):
        return reasons
    decisive = _arguments(wording, explainer.why_not(answers, causes, rival.causes, tried), True)
    runner_up = wording.causes(rival.causes)
    return replace(reasons, runner_up=runner_up, runner_up_belief=rival.belief, against_runner_up=tuple(decisive[:3]))


def _rival(wording: Wording, advice: Advice, causes: list[str]) -> Candidate | None:
    """A sub-cause is no rival of its heading, and a candidate that is past the threshold too is a second fault."""
    for candidate in advice.candidates:
        lineages = {id_ for cause in candidate.causes for id_ in (cause, *wording.lineage(cause))}
        if lineages.isdisjoint(causes) and candidate.belief <= wording.guide.settings.threshold:
            return candidate
    return None


def overturn(wording: Wording, state: ConsultationState) -> Threat | None:
    explainer = Explainer(wording.guide)
    if not (state.advice and past_threshold(wording.guide, state.advice)):
        return None
    leader, verdict = state.advice.candidates[0], state.advice.verdict
    witness = verdict.witness if verdict else None
    about = leader.causes if wording.guide.differential else None
    found = explainer.overturn(state.facts.answers, witness, about, state.facts.tried)
    return Threat(wording.causes(leader.causes), wording.findings(found.answers), found.belief) if found else None


def _arguments(wording: Wording, weights: list[Weight], supporting: bool) -> list[Argument]:
    return [
        Argument(wording.finding(weight.variable, weight.state), weight.strength, weight.ratio)
        for weight in weights
        if weight.supports == supporting and weight.variable in wording.questions
    ][:MAX_SHOWN_ARGUMENTS]
