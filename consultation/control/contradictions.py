"""Answers that the knowledge makes very unlikely together. One of them may be a mistake."""

from collections.abc import Collection, Sequence

from acquisition.knowledge.readings import RawAnswers
from consultation.control.explanations import Explainer
from consultation.control.wording import Wording

CHECKED_ANSWERS = 4  # of those given in one step, since each costs about one more step


def contradiction(
    wording: Wording, answers: RawAnswers, newest: Collection[str], tried: Sequence[str]
) -> dict[str, str]:
    """The first of the `newest` answers that is surprising, and the answers that make it so."""
    states = wording.guide.model.states_of(answers)
    asked = [name for name in newest if name in wording.questions and wording.questions[name].kind != "context"]
    given = [name for name in asked if states.get(name)]
    if len(states) < 2:
        return {}
    abnormal_first = sorted(given, key=lambda name: not wording.is_abnormal(name, states[name]))
    explainer = Explainer(wording.guide)
    for name in abnormal_first[:CHECKED_ANSWERS]:
        for surprise in explainer.surprises(states, tried, only=name):
            return {name: surprise.state, **surprise.against}
    return {}
