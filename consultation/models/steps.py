"""What a person can do in a consultation, and the facts that those steps add up to."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import Literal

from pydantic import TypeAdapter

from acquisition.knowledge.limits import MAX_COMPLAINT_LENGTH

GivenAnswers = dict[str, str | float | None]  # a state, a reading's number, or None for "don't know"

Kind = Literal[
    "notice",  # answers given unasked, under "What do you notice?"
    "ask",  # go on to the questions, also after finishing early
    "answer",  # answers, new or changed; `questions` no longer apply after them
    "remove",  # the answers to `questions`
    "finish",
    "did_not_help",  # `action`
    "fixed",  # by `action`, which removed `causes` if it is clear which
    "second_fault",  # set the ending's `causes` aside, and look for another fault
    "back",
    "outcome",  # `causes`, or none of them and a `description`
    "take_over",
    "escalate",  # ask the project's contact for help, with a `description` and how to `reach` the person
]
LASTING = ("outcome", "take_over", "escalate")  # going back passes over these


@dataclass(frozen=True)
class UserStep:
    kind: Kind
    answers: GivenAnswers = field(default_factory=dict)
    questions: tuple[str, ...] = ()
    action: str = ""
    causes: tuple[str, ...] = ()
    description: str = ""
    reach: str = ""
    complaint: str = ""  # in the person's own words, with `notice`, `ask` or `answer`
    format: Literal[1] = 1

    def repeats(self, recorded: "UserStep") -> bool:
        """Recording adds what follows from a step: the `causes` of a repair or an ending, and `questions`."""
        if self.kind == "outcome":
            return self == recorded
        if self.kind == "remove":
            return recorded.kind == "remove" and set(self.questions) <= set(recorded.questions)
        return self == replace(recorded, causes=self.causes, questions=self.questions, complaint=self.complaint)

    def to_text(self) -> str:
        return _STEP.dump_json(self, exclude_defaults=True).decode()

    @staticmethod
    def from_text(text: str) -> "UserStep":
        return _STEP.validate_json(text)


_STEP = TypeAdapter(UserStep)


@dataclass(frozen=True)
class Facts:
    answers: GivenAnswers = field(default_factory=dict)  # oldest first
    volunteered: tuple[str, ...] = ()
    tried: tuple[str, ...] = ()
    found: tuple[tuple[str, ...], ...] = ()  # the short lists of earlier endings
    noticing: bool = True
    finished: bool = False
    fixed_by: str = ""  # by the latest step, which ends the consultation for now
    helped: tuple[UserStep, ...] = ()  # every `fixed` step
    outcome: UserStep | None = None
    escalation: UserStep | None = None
    depth: int = 0  # how many steps one can go back
    complaint: str = ""  # all that the steps have said

    @property
    def set_aside(self) -> list[str]:
        return [cause for causes in self.found for cause in causes]

    @property
    def helping_actions(self) -> list[str]:
        return [step.action for step in self.helped]

    @property
    def done(self) -> list[str]:
        """The actions that have been carried out."""
        return [*self.tried, *self.helping_actions]

    @property
    def mended(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(cause for step in self.helped for cause in step.causes))

    @property
    def known_outcome(self) -> UserStep | None:
        """What the person said it was, or else what the repairs that helped show."""
        return self.outcome or (UserStep("outcome", causes=self.mended) if self.mended else None)

    @property
    def evidence(self) -> "AdviceInput":
        return AdviceInput(self.answers, sorted(self.tried), sorted(self.set_aside), self.complaint)


@dataclass(frozen=True)
class AdviceInput:
    """All that a guide's advice depends on."""

    answers: GivenAnswers
    tried: list[str]
    found: list[str]
    complaint: str = ""


def after(facts: Facts, step: UserStep) -> Facts:
    """The facts after any step but `back`, which needs the whole log."""
    match step.kind:
        case "outcome":
            return replace(facts, outcome=step)
        case "escalate":
            return replace(facts, escalation=step)
        case "take_over":
            return facts
    answers = {name: given for name, given in (facts.answers | step.answers).items() if name not in step.questions}
    volunteered = (*facts.volunteered, *step.answers) if step.kind == "notice" else facts.volunteered
    helped = tuple(earlier for earlier in facts.helped if earlier.action != step.action)
    return replace(
        facts,
        answers=answers,
        volunteered=tuple(name for name in dict.fromkeys(volunteered) if name in answers),
        tried=(*facts.tried, step.action) if step.kind == "did_not_help" else facts.tried,
        found=(*facts.found, step.causes) if step.kind == "second_fault" else facts.found,
        noticing=step.kind == "notice" or (facts.noticing and step.kind == "remove"),
        finished=step.kind == "finish" or (facts.finished and step.kind == "fixed"),
        fixed_by=step.action if step.kind == "fixed" else "",
        helped=(*helped, step) if step.kind == "fixed" else helped,
        depth=facts.depth + 1,
        complaint=_joined(facts.complaint, step.complaint),
    )


def _joined(earlier: str, later: str) -> str:
    """The same text is often sent with several steps, or typed further, and must count once."""
    if later in earlier:
        return earlier
    return later if earlier in later else f"{earlier}. {later}"[:MAX_COMPLAINT_LENGTH]


def replay(log: Iterable[UserStep]) -> Facts:
    standing: list[UserStep] = []
    lasting: list[UserStep] = []
    for step in log:
        if step.kind == "back":
            standing.pop()
        else:
            (lasting if step.kind in LASTING else standing).append(step)
    return reduce(after, [*standing, *lasting], Facts())
