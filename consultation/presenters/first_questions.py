"""How a consultation would begin with knowledge that is only being previewed."""

from dataclasses import dataclass, field

from acquisition.knowledge.schema import Knowledge
from consultation.control.guide import Guide
from consultation.control.wording import Question, Wording
from networks.diagnostic_model import Model

_SCREENS = 3
_SECONDS_A_STEP = 0.2


@dataclass
class FirstQuestions:
    noticed: str = ""
    screens: list[list[Question]] = field(default_factory=list)


def first_questions(knowledge: Knowledge) -> FirstQuestions:
    """Someone notices the symptom that has most causes, and then finds everything that is asked normal."""
    guide = Guide(Model.from_knowledge(knowledge))
    wording = Wording(guide)
    observations = {each.id: each for each in knowledge.observations if not each.only_when}
    items = [link.item for link in knowledge.links if link.role == "symptom" and link.item in observations]
    start = FirstQuestions()
    answers = {}
    if items:
        noticed = observations[max(items, key=items.count)]
        start.noticed = noticed.name
        answers[noticed.id] = noticed.states[-1]
    for _ in range(_SCREENS):
        advice = guide.advise(answers, seconds=_SECONDS_A_STEP)
        if advice.question is None:
            break
        start.screens.append([wording.question(name) for name in advice.together])
        answers = {name: guide.model.network.variables[name].states[0] for name in advice.together} | answers
    return start
