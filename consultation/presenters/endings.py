"""All that a page or the API shows of how a consultation ended."""

from dataclasses import dataclass

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from consultation.control.conclusions import Certainty, certainty_of, conclusion_of
from consultation.control.wording import WordedAnswer, Wording
from consultation.models.states import STAGE_WORDS, ConsultationState, Stage
from consultation.services.step_rules import can_look_further

BADGES: dict[Certainty, str] = {
    "settled": gettext_noop("Settled"),
    "very_likely": gettext_noop("Very unlikely to change"),
    "likely": gettext_noop("Unlikely to change"),
    "undecidable": gettext_noop("Not decidable"),
    "open": gettext_noop("Could still change"),
}


@dataclass(frozen=True)
class ShownCause:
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
    shortlist: list[ShownCause]  # in the order in which to check them
    unexplained: list[WordedAnswer]
    skipped: list[WordedAnswer]  # questions answered with “don't know” that could change it
    dangerous: bool  # what it confirms is
    rests_on_guesses: bool
    can_look_further: bool


def ending_of(wording: Wording, state: ConsultationState) -> Ending:
    advice, stage = state.advice, state.stage
    assert advice
    second_fault = bool(state.facts.found)
    title, summary, belief = conclusion_of(
        wording, advice, second_fault=second_fault, cut_short=str(STAGE_WORDS[stage])
    )
    certainty, assurance = certainty_of(wording, advice)
    beliefs = dict(advice.diagnoses)
    return Ending(
        title=title,
        summary=summary,
        certainty=certainty,
        badge=_(BADGES[certainty]),
        assurance=assurance,
        belief=belief,
        shortlist=[
            ShownCause(id_, wording.cause(id_), beliefs.get(id_), wording.remarks(id_))
            for id_ in (advice.shortlist if wording.guide.differential else ())
        ],
        unexplained=[wording.finding(name, state.facts.answers[name]) for name in advice.unexplained],
        skipped=[wording.finding(name, None) for name in advice.skipped],
        dangerous=stage == Stage.CONFIRMED and any(id_ in advice.shortlist for id_, _ in advice.dangerous),
        rests_on_guesses=bool(advice.guessed),
        can_look_further=can_look_further(wording, state),
    )
