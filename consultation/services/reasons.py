"""Explanations in the end user's words. Each costs about a propagation per answer, so they are made on request."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from consultation.control.explanations import LEAST_RATIO, Explainer, Move, Weight
from consultation.control.results import Advice, Candidate
from consultation.control.wording import WordedAnswer, Wording
from consultation.limits import MAX_EXPLAINED_ON_A_SCREEN, MAX_SHOWN_ARGUMENTS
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
    runner_up_fell_from: float | None = None  # its belief before any answer or repair, if they have lowered it


@dataclass(frozen=True)
class Threat:
    """Answers that would take the subject back across the threshold, to this belief."""

    subject: str
    findings: list[WordedAnswer]
    belief: float


def why_question(wording: Wording, state: ConsultationState) -> list[Prospect]:
    """On a screen of several questions: the likeliest of the answers that would be a finding."""
    advice = state.advice
    if state.stage != Stage.ASKING or advice is None or advice.question is None:
        return []
    if len(advice.together) <= 1:
        return [prospect for _, prospect in _prospects(wording, state, advice.question)]
    prospects = [
        replace(prospect, answer=str(wording.finding(name, given)))
        for name in list(dict.fromkeys([advice.question, *advice.together]))[:MAX_EXPLAINED_ON_A_SCREEN]
        for given, prospect in _prospects(wording, state, name)
        if wording.is_abnormal(name, given) or wording.questions[name].kind == "context"
    ]
    return sorted(prospects, key=lambda each: -each.chance)[:MAX_SHOWN_ARGUMENTS]


def _prospects(wording: Wording, state: ConsultationState, name: str) -> Iterator[tuple[str | None, Prospect]]:
    states = wording.guide.model.states_of(state.facts.answers)
    explainer = Explainer(wording.guide, complaint=state.facts.complaint)
    effects = {each.state: each for each in explainer.why_question(states, name, state.facts.tried)}
    for option in wording.questions[name].options:
        effect = effects.get(option.answers[name] or "")
        if effect:
            moves = [replace(move, label=wording.causes(move.causes)) for move in effect.moves]
            yield effect.state, Prospect(option.label, effect.chance, moves)


def why_result(wording: Wording, state: ConsultationState) -> Reasons | None:
    """For and against the leading candidate, and why it is not the next one."""
    explainer = Explainer(wording.guide, complaint=state.facts.complaint)
    advice = state.advice
    answers = state.facts.answers
    tried = state.facts.tried
    causes = wording.aim.subject(advice) if advice else []
    if advice is None or not causes:
        return None
    weights = explainer.weigh(answers, causes, tried)
    reasons = Reasons(wording.causes(causes), _arguments(wording, weights, True), _arguments(wording, weights, False))
    rival = _rival(wording, advice, causes)
    if rival is None:
        return reasons
    against = _arguments(wording, explainer.why_not(answers, causes, rival.causes, tried), True)
    # An answer that counts against both alike does not set them apart, and yet speaks against the rival.
    against = against or _arguments(wording, explainer.weigh(answers, rival.causes, tried), False)
    believer = wording.guide.believer
    at_first = believer.candidates.belief_in(rival.causes, believer.beliefs(believer.situation({})).present)
    return replace(
        reasons,
        runner_up=wording.causes(rival.causes),
        runner_up_belief=rival.belief,
        against_runner_up=tuple(against[:3]),
        runner_up_fell_from=at_first if at_first >= rival.belief * LEAST_RATIO else None,
    )


def _rival(wording: Wording, advice: Advice, causes: list[str]) -> Candidate | None:
    """A sub-cause is no rival of its heading, and a candidate that is past the threshold too is a second fault."""
    for candidate in advice.candidates:
        if candidate.unlisted:  # the ending gives its chance already
            continue
        lineages = {id_ for cause in candidate.causes for id_ in (cause, *wording.aim.lineage(cause))}
        if lineages.isdisjoint(causes) and candidate.belief <= wording.guide.settings.threshold:
            return candidate
    return None


def overturn(wording: Wording, state: ConsultationState) -> Threat | None:
    explainer = Explainer(wording.guide, complaint=state.facts.complaint)
    if not (state.advice and past_threshold(wording.guide, state.advice)):
        return None
    leader = state.advice.candidates[0]
    verdict = state.advice.verdict
    witness = verdict.witness if verdict else None
    found = explainer.overturn(state.facts.answers, witness, leader.causes, state.facts.tried)
    return Threat(wording.causes(leader.causes), wording.findings(found.answers), found.belief) if found else None


def _arguments(wording: Wording, weights: list[Weight], supporting: bool) -> list[Argument]:
    return [
        Argument(wording.finding(weight.variable, weight.state), weight.strength, weight.ratio)
        for weight in weights
        if weight.supports == supporting and weight.variable in wording.questions
    ][:MAX_SHOWN_ARGUMENTS]
