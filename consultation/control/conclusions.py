"""What a guide has concluded, in the words of the pages, the API and the terminal, and how sure that is."""

import math
from typing import Literal, NamedTuple

from consultation.control.results import Advice
from consultation.control.wording import Wording
from frontend.figures import percent
from frontend.language import gettext as _
from frontend.language import ngettext

LIKELY, VERY_LIKELY = 0.9, 0.99

Certainty = Literal["settled", "very_likely", "likely", "undecidable", "open"]


class Conclusion(NamedTuple):
    title: str
    summary: str
    belief: float | None = None  # of what the title names


def conclusion_of(wording: Wording, advice: Advice, *, second_fault: bool = False, cut_short: str = "") -> Conclusion:
    """`cut_short` is the title for advice that still has a question."""
    if wording.guide.differential is None:
        return _on_hypothesis(wording, advice, cut_short)
    within = ""
    if advice.heading:
        within = _("The fault is under “{heading}”.").format(heading=wording.name(advice.heading)) + " "
    if advice.question:
        return Conclusion(cut_short, within + _("These are the likeliest causes so far."))
    if advice.status == "confirmed":
        return _confirmation(wording, advice, within)
    if advice.status == "inconclusive":
        unlisted = advice.candidates and advice.candidates[0].unlisted
        title = _("Perhaps something not listed") if unlisted else _("No single cause stands out")
        return Conclusion(title, within + _("Check these, in this order."))
    if second_fault:
        return Conclusion(_("No further fault"), _("Nothing points to another fault."))
    return Conclusion(_("No fault found"), _("The answers point to none of the causes that this guide knows."))


def _on_hypothesis(wording: Wording, advice: Advice, cut_short: str) -> Conclusion:
    """The title names the hypothesis only beside a verdict, or it would be read as the finding."""
    belief = advice.diagnoses[0][1]
    if advice.question:
        summary = _("There is no verdict. So far, the chance of “{hypothesis}” is {belief}.")
        return Conclusion(cut_short, summary.format(hypothesis=wording.hypothesis, belief=percent(belief)))
    summary = _("The answers neither confirm this nor rule it out.") if advice.status == "inconclusive" else ""
    titles = {
        "confirmed": _("Confirmed: {hypothesis}"),
        "ruled_out": _("Ruled out: {hypothesis}"),
        "inconclusive": _("Inconclusive: {hypothesis}"),
    }
    return Conclusion(titles[advice.status].format(hypothesis=wording.hypothesis), summary, belief)


def _confirmation(wording: Wording, advice: Advice, within: str) -> Conclusion:
    """The short list says what is confirmed. That may be a heading, and so none of the candidates."""
    causes = advice.shortlist
    candidate = next((each for each in advice.candidates if set(each.causes) == set(causes)), None)
    if candidate and candidate.unlisted:
        summary = within + _("None of the causes that this guide knows fits the answers.")
        return Conclusion(_("Something not listed"), summary, candidate.belief)
    if len(causes) == 1:
        return Conclusion(wording.cause(causes[0]), "", dict(advice.diagnoses).get(causes[0]))
    summary = _("No question tells them apart. Check them in this order.")
    title = ngettext("This {count} cause", "One of these {count} causes", len(causes)).format(count=len(causes))
    return Conclusion(title, summary, candidate.belief if candidate else None)


def certainty_of(wording: Wording, advice: Advice) -> tuple[Certainty, str]:
    """How sure it is that more questions would change nothing."""
    proven = advice.guaranteed and advice.exact
    if advice.question is not None:
        return "open", _("Questions remain that could change this.")
    if advice.skipped:
        names = "; ".join(map(wording.name, advice.skipped))
        return "open", _("An answer to what was skipped could change this: {names}.").format(names=names)
    if advice.status == "inconclusive":
        if proven:
            return "undecidable", _("No answers to the remaining questions could decide it.")
        return "undecidable", _("No remaining question is likely to decide it.")
    if proven:
        return "settled", _("This stands whatever the answers to the remaining questions.")
    if advice.confidence is None:
        return "open", _("No remaining question is worth asking on its own, but it is not proven that none matters.")
    stands = _at_least(advice.confidence)
    if not advice.exact:
        line = _(
            "The chance that this stands after all remaining questions is at least {chance}, by a sampled estimate."
        )
    elif advice.sampling_confidence:
        line = _(
            "The chance that this stands after all remaining questions is at least {chance} "
            "(by sampling, with {confidence} confidence)."
        )
    else:
        line = _("The chance that this stands after all remaining questions is at least {chance}.")
    line = line.format(chance=stands, confidence=_at_least(advice.sampling_confidence or 0))
    if advice.confidence >= VERY_LIKELY:
        return "very_likely", line
    return "likely" if advice.confidence >= LIKELY else "open", line


def _at_least(chance: float) -> str:
    """Rounded down, and never to certainty."""
    steps = 1000 if chance >= VERY_LIKELY else 100
    return percent(min(math.floor(chance * steps + 1e-9) / steps, 0.999))
