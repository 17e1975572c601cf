"""An ending in plain words: what was found, and how sure it is that more questions would not change that."""

import math
from dataclasses import dataclass
from typing import Literal

from consultation.consulting.models import STAGE_WORDS, Stage
from consultation.consulting.rules import can_look_further
from consultation.consulting.state import State
from consultation.consulting.wording import Finding, Wording
from consultation.control.diagnosis import DifferentialAdvice
from frontend.figures import percent

LIKELY, VERY_LIKELY = 0.9, 0.99

Certainty = Literal["settled", "very_likely", "likely", "undecidable", "open"]
BADGES: dict[Certainty, str] = {
    "settled": "Settled",
    "very_likely": "Very unlikely to change",
    "likely": "Unlikely to change",
    "undecidable": "Not decidable",
    "open": "Could still change",
}


@dataclass(frozen=True)
class Suspect:
    id: str
    label: str
    belief: float | None
    remarks: str


@dataclass(frozen=True)
class Ending:
    title: str
    summary: str
    certainty: Certainty
    badge: str
    assurance: str
    belief: float | None  # of what the title names
    shortlist: list[Suspect]  # in the order in which to check them
    unexplained: list[Finding]
    dangerous: bool  # what it confirms is
    rests_on_guesses: bool
    can_look_further: bool


def ending_of(wording: Wording, state: State) -> Ending:
    advice, stage = state.advice, state.stage
    assert advice
    title, summary = _name_causes(wording, state, advice) if wording.guide.differential else _judge(wording, stage)
    certainty, assurance = _certainty(stage, advice)
    beliefs = dict(advice.diagnoses)
    return Ending(
        title=title,
        summary=summary,
        certainty=certainty,
        badge=BADGES[certainty],
        assurance=assurance,
        belief=_belief(wording, stage, advice),
        shortlist=[
            Suspect(id_, wording.cause(id_), beliefs.get(id_), wording.remarks(id_))
            for id_ in (advice.shortlist if wording.guide.differential else ())
        ],
        unexplained=[wording.finding(name, state.facts.answers[name]) for name in advice.unexplained],
        dangerous=stage == Stage.CONFIRMED and any(id_ in advice.shortlist for id_, _ in advice.dangerous),
        rests_on_guesses=bool(advice.guessed),
        can_look_further=can_look_further(wording, state),
    )


def _judge(wording: Wording, stage: Stage) -> tuple[str, str]:
    summary = "The answers neither confirm this nor rule it out." if stage == Stage.INCONCLUSIVE else ""
    return f"{STAGE_WORDS[stage]}: {wording.hypothesis}", summary


def _name_causes(wording: Wording, state: State, advice: DifferentialAdvice) -> tuple[str, str]:
    within = f"The fault is under “{wording.name(advice.heading)}”. " if advice.heading else ""
    if state.stage == Stage.RULED_OUT:
        if state.facts.found:
            return "No further fault", "Nothing points to another fault."
        return "No fault found", "The answers point to none of the causes that this guide knows."
    if state.stage == Stage.INCONCLUSIVE:
        unlisted = advice.candidates and advice.candidates[0].unlisted
        title = "Perhaps something not listed" if unlisted else "No single cause stands out"
        return title, f"{within}Check these, in this order."
    if state.stage != Stage.CONFIRMED:
        return STAGE_WORDS[state.stage], f"{within}These are the likeliest causes so far."
    if any(each.unlisted and set(each.causes) == set(advice.shortlist) for each in advice.candidates):
        return "Something not listed", f"{within}None of the causes that this guide knows fits the answers."
    if len(advice.shortlist) == 1:
        return wording.cause(advice.shortlist[0]), ""
    return f"One of these {len(advice.shortlist)} causes", "No question tells them apart. Check them in this order."


def _belief(wording: Wording, stage: Stage, advice: DifferentialAdvice) -> float | None:
    if wording.guide.differential is None:
        return advice.candidates[0].belief
    named = (each.belief for each in advice.candidates if set(each.causes) == set(advice.shortlist))
    return next(named, None) if stage == Stage.CONFIRMED else None


def _certainty(stage: Stage, advice: DifferentialAdvice) -> tuple[Certainty, str]:
    proven = advice.guaranteed and advice.exact
    if advice.question is not None:
        return "open", "Questions remain that could change this."
    if stage == Stage.INCONCLUSIVE:
        if proven:
            return "undecidable", "No answers to the remaining questions could decide it."
        return "undecidable", "No remaining question is likely to decide it."
    if proven:
        return "settled", "This stands whatever the answers to the remaining questions."
    if advice.confidence is None:
        return "open", "No remaining question is worth asking on its own, but it is not proven that none matters."
    figure = f"The chance that this stands after all remaining questions is at least {_at_least(advice.confidence)}"
    if not advice.exact:
        figure += ", by a sampled estimate"
    elif advice.sampling_confidence:
        figure += f" (by sampling, with {_at_least(advice.sampling_confidence)} confidence)"
    if advice.confidence >= VERY_LIKELY:
        return "very_likely", f"{figure}."
    return "likely" if advice.confidence >= LIKELY else "open", f"{figure}."


def _at_least(chance: float) -> str:
    """Rounded down, and never to certainty."""
    steps = 1000 if chance >= VERY_LIKELY else 100
    return percent(min(math.floor(chance * steps + 1e-9) / steps, 0.999))
