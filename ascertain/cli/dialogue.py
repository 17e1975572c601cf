"""A consultation on the terminal."""

from collections.abc import Iterator, Sequence
from typing import Any

import click

from ascertain.cli.terminal import printable, working
from consultation.control.diagnosis import DifferentialAdvice
from consultation.control.guide import Guide
from consultation.control.repairs import Repairs
from consultation.control.results import Advice
from frontend.figures import percent
from networks.engine.network import Answers
from workspace.errors import ImpossibleEvidence

SHOWN = 3  # diagnoses beside a question; and actions at the ending
_ENDINGS = {"confirmed": "Confirmed", "ruled_out": "Ruled out", "inconclusive": "Inconclusive"}

Choice = tuple[str, Answers]


def _say(text: str = "", **style: Any) -> None:
    click.secho(printable(text), **style)


class Dialogue:
    def __init__(self, guide: Guide, answers: Answers, tried: Sequence[str], seconds: float) -> None:
        self._guide, self._tried, self._seconds = guide, tried, seconds
        self._variables, self._repairs = guide.model.network.variables, Repairs(guide.model)
        self._steps = [answers]

    def advise(self) -> Advice:
        answers = {name: state for step in self._steps for name, state in step.items()}
        with working("Thinking"):
            return self._guide.advise(answers, self._seconds, self._tried)

    def wording(self, advice: Advice) -> dict[str, Any]:
        """What a program needs to show the advice without reading the model itself."""
        named = [*advice.shortlist, *(id_ for id_, _ in advice.diagnoses)]
        labels = {id_: self._label(id_) for id_ in named}
        actions = {each.action: self._repairs.label(each.action) for each in advice.actions}
        return {
            "question_text": advice.question and self._question(advice.question),
            "states": list(self._variables[advice.question].states) if advice.question else [],
            "labels": labels,
            "action_labels": actions,
        }

    def run(self) -> None:
        advice = self.advise()
        _say(self._guide.model.network.name, bold=True)
        while advice.question is not None:
            _say()
            _say("So far: " + ", ".join(self._leaders(advice)), dim=True)
            if (step := self._ask(advice.question, advice)) is not None:
                self._steps.append(step)
            elif len(self._steps) > 1:
                self._steps.pop()
            try:
                advice = self.advise()
            except ImpossibleEvidence as conflict:
                _say(f"{conflict}. Answer again, or go back.")
                self._steps.pop()
        _say()
        _say(self._headline(advice), bold=True)
        for line in self._ending(advice):
            _say(line)

    def _ask(self, question: str, advice: Advice) -> Answers | None:
        """None means go back."""
        opposite = advice.opposite if isinstance(advice, DifferentialAdvice) else None
        if isinstance(advice, DifferentialAdvice) and advice.try_first:
            _say(f"It may be quicker to try this first: {self._repairs.label(advice.try_first.action)}")
        _say("Which is it?" if opposite else self._question(question), bold=True)
        for line in self._guidance(question):
            _say(line)
        choices = self._either(question, opposite) if opposite else self._choices(question)
        replies: dict[str, Answers | None] = {"b": None, "?": dict.fromkeys(choices[0][1])}
        replies |= {label.casefold(): step for label, step in choices}
        for number, (label, step) in enumerate(choices, 1):
            _say(f"  {number}  {label}")
            replies[str(number)] = step
        prompt = f"Answer (1-{len(choices)}, ? for don't know, b for back)"
        while (reply := click.prompt(prompt).strip().casefold()) not in replies:
            _say(f"{reply!r} is not one of the answers.")
        return replies[reply]

    def _choices(self, name: str) -> list[Choice]:
        variable = self._variables[name]
        labels = variable.state_labels or variable.states
        return [(label, {name: state}) for label, state in zip(labels, variable.states, strict=True)]

    def _either(self, *names: str) -> list[Choice]:
        """Too low and too high are one question."""
        normal = {name: self._variables[name].states[0] for name in names}
        abnormal = [
            (self._variable_label(name) + (f": {label}" if len(choices) > 1 else ""), {**normal, **step})
            for name in names
            for choices in [self._choices(name)[1:]]
            for label, step in choices
        ]
        return [("Neither", normal), *abnormal]

    def _guidance(self, name: str) -> list[str]:
        analysis = self._guide.model.analysis
        if not (observation := analysis and analysis.observations.get(name)):
            return []
        return [line for line in (observation.safety and f"Safety: {observation.safety}", observation.help) if line]

    def _question(self, name: str) -> str:
        return self._variables[name].question or f"{self._variable_label(name).rstrip('?')}?"

    def _variable_label(self, name: str) -> str:
        return self._variables[name].label or name

    def _label(self, id_: str) -> str:
        if self._guide.differential:
            return self._guide.differential.label(id_)
        name, state = self._guide.settings.hypothesis or (id_, "")
        return f"{self._variable_label(name)} = {state}"

    def _leaders(self, advice: Advice) -> list[str]:
        if isinstance(advice, DifferentialAdvice):
            return [f"{candidate.label} {percent(candidate.belief)}" for candidate in advice.candidates[:SHOWN]]
        return [f"{self._label(id_)} {percent(belief)}" for id_, belief in advice.diagnoses[:SHOWN]]

    def _headline(self, advice: Advice) -> str:
        if isinstance(advice, DifferentialAdvice) and advice.status == "ruled_out":
            return "None of the known causes seems to be present"
        leader = self._leaders(advice)[:1] if advice.status == "confirmed" or not self._guide.differential else []
        return ": ".join([_ENDINGS.get(advice.status, advice.status), *leader])

    def _ending(self, advice: Advice) -> Iterator[str]:
        if advice.guaranteed:
            yield "In this model, no remaining answer can change that."
        elif advice.confidence is not None:
            yield f"Not proven. The chance that further answers leave it so is at least {percent(advice.confidence)}."
        else:
            yield "Not proven, but no remaining question is likely to help."
        if not advice.exact:
            yield "The beliefs are estimates from sampling."
        if isinstance(advice, DifferentialAdvice):
            yield from self._differential_ending(advice)
        if advice.actions:
            yield "What to do:"
        for number, each in enumerate(advice.actions[:SHOWN], 1):
            yield f"  {number}  {self._repairs.label(each.action)}{' (workaround)' * each.workaround}"

    def _differential_ending(self, advice: DifferentialAdvice) -> Iterator[str]:
        if advice.guessed:
            yield "It rests on guessed numbers."
        if advice.status != "confirmed" and advice.heading:
            yield f"The cause lies under: {self._variable_label(advice.heading)}"
        if len(advice.shortlist) > (advice.status == "confirmed"):
            yield "Check in this order:"
            yield from (f"  {number}  {self._label(id_)}" for number, id_ in enumerate(advice.shortlist, 1))
        if advice.dangerous:
            yield "Harmful, and not ruled out: " + ", ".join(
                f"{self._label(i)} {percent(p)}" for i, p in advice.dangerous
            )
        if advice.unexplained:
            yield "Not explained: " + ", ".join(map(self._variable_label, advice.unexplained))
