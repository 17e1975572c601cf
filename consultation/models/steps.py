"""What a person can do in a consultation, and the facts that those steps add up to."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import Literal

from pydantic import TypeAdapter

Kind = Literal[
    "notice",  # answers given unasked, under "What do you notice?"
    "ask",  # go on to the questions, also after finishing early
    "answer",  # answers, new or changed; None is "don't know"
    "remove",  # the answers to `questions`
    "finish",
    "did_not_help",  # `action`
    "fixed",  # by `action`
    "second_fault",  # set the present short list aside, and look for another fault
    "back",
    "outcome",  # `causes`, or none of them and a `description`
    "take_over",
]
LASTING = ("outcome", "take_over")  # going back passes over these


@dataclass(frozen=True)
class UserStep:
    kind: Kind
    answers: dict[str, str | None] = field(default_factory=dict)
    questions: tuple[str, ...] = ()
    action: str = ""
    causes: tuple[str, ...] = ()
    description: str = ""
    format: Literal[1] = 1

    def repeats(self, recorded: "UserStep") -> bool:
        """Recording adds the short list to `second_fault`, and a reading's other direction to `remove`."""
        if self.kind == recorded.kind and self.kind in ("second_fault", "remove"):
            return set(self.questions) <= set(recorded.questions)
        return self == recorded

    def to_text(self) -> str:
        return _STEP.dump_json(self, exclude_defaults=True).decode()

    @staticmethod
    def from_text(text: str) -> "UserStep":
        return _STEP.validate_json(text)


_STEP = TypeAdapter(UserStep)


@dataclass(frozen=True)
class Facts:
    answers: dict[str, str | None] = field(default_factory=dict)  # oldest first
    volunteered: tuple[str, ...] = ()
    tried: tuple[str, ...] = ()
    found: tuple[tuple[str, ...], ...] = ()  # the short lists of earlier endings
    noticing: bool = True
    finished: bool = False
    fixed_by: str = ""
    outcome: UserStep | None = None
    depth: int = 0  # how many steps one can go back

    @property
    def set_aside(self) -> list[str]:
        return [cause for causes in self.found for cause in causes]

    @property
    def evidence(self) -> "AdviceInput":
        return AdviceInput(self.answers, sorted(self.tried), sorted(self.set_aside))


@dataclass(frozen=True)
class AdviceInput:
    """All that a guide's advice depends on."""

    answers: dict[str, str | None]
    tried: list[str]
    found: list[str]


def after(facts: Facts, step: UserStep) -> Facts:
    """The facts after any step but `back`, which needs the whole log."""
    if step.kind in LASTING:
        return replace(facts, outcome=step) if step.kind == "outcome" else facts
    answers, volunteered, tried, found = facts.answers, facts.volunteered, facts.tried, facts.found
    match step.kind:
        case "answer":
            answers = answers | step.answers
        case "notice":
            answers = answers | step.answers
            volunteered = tuple(dict.fromkeys((*volunteered, *step.answers)))
        case "remove":
            answers = {name: state for name, state in answers.items() if name not in step.questions}
            volunteered = tuple(name for name in volunteered if name in answers)
        case "did_not_help":
            tried = (*tried, step.action)
        case "second_fault":
            found = (*found, step.causes)
    # A fault that was set aside rested on the answers of that time.
    if any(answers.get(name) != state for name, state in facts.answers.items() if state is not None):
        found = ()
    return Facts(
        answers=answers,
        volunteered=volunteered,
        tried=tried,
        found=found,
        noticing=step.kind == "notice" or (facts.noticing and step.kind == "remove"),
        finished=step.kind == "finish" or (facts.finished and step.kind == "fixed"),
        fixed_by=step.action if step.kind == "fixed" else "",
        outcome=facts.outcome,
        depth=facts.depth + 1,
    )


def replay(log: Iterable[UserStep]) -> Facts:
    standing: list[UserStep] = []
    lasting: list[UserStep] = []
    for step in log:
        if step.kind == "back":
            standing.pop()
        else:
            (lasting if step.kind in LASTING else standing).append(step)
    return reduce(after, [*standing, *lasting], Facts())
