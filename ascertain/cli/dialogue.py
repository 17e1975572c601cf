"""A consultation on the terminal."""

from collections.abc import Iterator, Sequence
from typing import Any

import click

from ascertain.cli.terminal import printable, working
from consultation.control.conclusions import certainty_of, conclusion_of
from consultation.control.guide import Guide
from consultation.control.results import Advice
from consultation.control.wording import Question, Wording
from frontend.figures import percent
from networks.engine.network import Answers
from workspace.errors import ImpossibleEvidence

SHOWN = 3  # diagnoses beside a question; and actions at the ending
SHORT_REPLIES = {"y": {"yes", "true"}, "n": {"no", "false"}}


def _say(text: str = "", **style: Any) -> None:
    click.secho(printable(text), **style)


class Dialogue:
    def __init__(self, guide: Guide, answers: Answers, tried: Sequence[str], seconds: float) -> None:
        self._guide, self._tried, self._seconds = guide, tried, seconds
        self._wording = Wording(guide)
        self._steps = [answers]

    def advise(self) -> Advice:
        answers = {name: state for step in self._steps for name, state in step.items()}
        with working("Thinking"):
            return self._guide.advise(answers, self._seconds, self._tried)

    def wording(self, advice: Advice) -> dict[str, Any]:
        """What a program needs to show the advice without reading the model itself."""
        wording, named = self._wording, [*advice.shortlist, *(id_ for id_, _ in advice.diagnoses)]
        return {
            "question_text": advice.question and wording.question_about(advice.question).text,
            "states": list(wording.variables[advice.question].states) if advice.question else [],
            "labels": {id_: wording.cause(id_) for id_ in named},
            "action_labels": {each.action: wording.repairs.label(each.action) for each in advice.actions},
        }

    def run(self) -> None:
        advice = self.advise()
        _say(self._guide.model.network.name, bold=True)
        while advice.question is not None:
            _say()
            _say("So far: " + ", ".join(self._leaders(advice)), dim=True)
            if (step := self._ask(self._wording.question(advice.question), advice)) is not None:
                self._steps.append(step)
            elif len(self._steps) > 1:
                self._steps.pop()
            try:
                advice = self.advise()
            except ImpossibleEvidence as conflict:
                _say(f"{conflict}. Answer again, or go back.")
                self._steps.pop()
        self._conclude(advice)

    def _conclude(self, advice: Advice) -> None:
        title, summary, belief = conclusion_of(self._wording, advice)
        differential, confirmed = self._guide.differential is not None, advice.status == "confirmed"
        headline = f"Confirmed: {title}" if differential and confirmed else title
        _say()
        _say(headline if belief is None else f"{headline} {percent(belief)}", bold=True)
        if summary:
            _say(summary)
        if differential and len(advice.shortlist) > confirmed:
            for number, id_ in enumerate(advice.shortlist, 1):
                _say(f"  {number}  {self._wording.cause(id_)}")
        for line in self._ending(advice):
            _say(line)

    def _ask(self, question: Question, advice: Advice) -> Answers | None:
        """None means go back."""
        if advice.try_first:
            _say(f"It may be quicker to try this first: {self._wording.repairs.label(advice.try_first.action)}")
        _say(question.text, bold=True)
        for line in filter(None, [question.safety and f"Safety: {question.safety}", question.help]):
            _say(line)
        replies: dict[str, Answers | None] = {"b": None, "?": question.skip.answers}
        replies |= {option.label.casefold(): option.answers for option in question.options}
        for letter, words in SHORT_REPLIES.items():
            for word in words & replies.keys():
                replies.setdefault(letter, replies[word])
        for number, option in enumerate(question.options, 1):
            _say(f"  {number}  {option.label}")
            replies[str(number)] = option.answers
        prompt = f"Answer (1-{len(question.options)}, ? for don't know, b for back)"
        while (reply := click.prompt(prompt).strip().casefold()) not in replies:
            _say(f"{reply!r} is not one of the answers.")
        return replies[reply]

    def _leaders(self, advice: Advice) -> list[str]:
        if self._guide.differential:
            return [f"{candidate.label} {percent(candidate.belief)}" for candidate in advice.candidates[:SHOWN]]
        return [f"{self._wording.hypothesis} {percent(advice.diagnoses[0][1])}"]

    def _ending(self, advice: Advice) -> Iterator[str]:
        yield certainty_of(self._wording, advice)[1]
        if not advice.exact:
            yield "The beliefs are estimates from sampling."
        if self._guide.differential:
            yield from self._caveats(advice)
        if advice.actions:
            yield "What to do:"
        for number, each in enumerate(advice.actions[:SHOWN], 1):
            yield f"  {number}  {self._wording.repairs.label(each.action)}{' (workaround)' * each.workaround}"

    def _caveats(self, advice: Advice) -> Iterator[str]:
        if advice.guessed:
            yield "It rests on guessed numbers."
        if advice.dangerous:
            harmful = (f"{self._wording.cause(id_)} {percent(belief)}" for id_, belief in advice.dangerous)
            yield f"Harmful, and not ruled out: {', '.join(harmful)}"
        if advice.unexplained:
            yield f"Not explained: {', '.join(map(self._wording.name, advice.unexplained))}"
