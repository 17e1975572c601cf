"""Asking a consultation's screens on the terminal."""

from collections.abc import Iterator, Sequence
from typing import Any

import click

from acquisition.knowledge.conditions import KnownStates
from acquisition.knowledge.number_text import parse_reading
from acquisition.knowledge.readings import RawAnswers, state_at, with_unit
from acquisition.knowledge.schema import NO, YES, SetupData
from ascertain.cli.terminal import printable
from consultation.control.worded_screens import WordedRange, WordedScreen
from consultation.control.wording import Question, Wording
from frontend.language import gettext as _
from workspace.errors import InputError

BACK = "b"
DONT_KNOW = "?"
SHORT_REPLIES = {"y": {"yes", "true"}, "n": {"no", "false"}}


def say(text: str = "", **style: Any) -> None:
    click.secho(printable(text), **style)


def setup_lines(setups: Sequence[SetupData], unit: str) -> Iterator[str]:
    for setup in setups:
        yield _("First: {setup} ({cost})").format(setup=setup.name, cost=with_unit(setup.cost, unit))


def ask(wording: Wording, screen: WordedScreen, states: KnownStates) -> RawAnswers | None:
    """The answers to all its questions. None means go back."""
    say(screen.title, bold=True)
    for note in dict.fromkeys(question.safety for question in screen.questions if question.safety):
        say(_("Safety: {note}").format(note=note))
    for line in setup_lines(screen.setups, wording.cost_unit):
        say(line)
    if screen.layout == "ticks":
        return _ask_ticks(screen.questions)
    answers: dict[str, str | float | None] = {}
    for question in screen.questions:
        if len(screen.questions) > 1:
            say(question.text)
        if question.help:
            say(question.help)
        if question.kind == "reading":
            known = wording.guide.model.states_of({**states, **answers})
            answer = _ask_reading(wording, question, screen.ranges.get(question.id, []), known)
        else:
            answer = _ask_choice(wording, question)
        if answer is None:
            return None
        answers |= answer
    return answers


def _ask_choice(wording: Wording, question: Question) -> RawAnswers | None:
    replies = _replies_in_words(wording, question)
    for number, option in enumerate(question.options, 1):
        say(f"  {number}  {option.label}")
        replies[str(number)] = option.answers
    prompt = _("Answer (1-{last}, ? for don't know, b for back)").format(last=len(question.options))
    while True:
        reply = _reply_to(prompt)
        if reply in replies:
            return replies[reply]
        _refuse(reply)


def _ask_reading(
    wording: Wording, question: Question, ranges: list[WordedRange], states: KnownStates
) -> RawAnswers | None:
    words = {each.state: each.words for each in ranges}
    for state in dict.fromkeys([*words, *wording.variables[question.id].states]):
        say(f"  {wording.state(question.id, state)}  {words.get(state, '')}".rstrip())
    replies = _replies_in_words(wording, question)
    prompt = _("Reading (a number, one of these words, ? for don't know, b for back)")
    if question.unit:
        prompt = _("Reading (a number in {unit}, one of these words, ? for don't know, b for back)")
    while True:
        reply = _reply_to(printable(prompt.format(unit=question.unit)))
        if reply in replies:
            return replies[reply]
        try:
            number = parse_reading(reply, question.unit)
            if number is not None:
                state_at(number, wording.observations[question.id], states, wording.observations)
                return {question.id: float(number)}
            _refuse(reply)
        except InputError as error:
            say(error.cause)


def _ask_ticks(questions: Sequence[Question]) -> RawAnswers | None:
    """An entry is ticked by its number, or by a word that only its name has, such as a code."""
    for number, question in enumerate(questions, 1):
        say(f"  {number}  {question.name}")
    say(f"  0  {_('None of these')}")
    none = dict.fromkeys((question.id for question in questions), NO)
    replies: dict[str, RawAnswers | None] = {BACK: None, DONT_KNOW: dict.fromkeys(none), "0": none}
    while True:
        reply = _reply_to(_("All that apply (such as 1, 3; ? for don't know, b for back)"))
        if reply in replies:
            return replies[reply]
        for pieces in (reply.split(","), reply.replace(",", " ").split()):
            ticked = [_entry_for(piece.strip(), questions) for piece in pieces]
            if ticked and all(ticked):
                return none | dict.fromkeys(ticked, YES)
        _refuse(reply)


def _entry_for(piece: str, questions: Sequence[Question]) -> str:
    """Empty unless exactly one is meant."""
    numbered = {str(number): question.id for number, question in enumerate(questions, 1)}
    named = [question.id for question in questions if piece in question.name.casefold()]
    return numbered.get(piece) or (named[0] if len(named) == 1 and not piece.isdigit() else "")


def _replies_in_words(wording: Wording, question: Question) -> dict[str, RawAnswers | None]:
    replies: dict[str, RawAnswers | None] = {BACK: None, DONT_KNOW: question.skip.answers}
    for option in question.options:
        replies[wording.state(question.id, option.answers[question.id]).casefold()] = option.answers
        replies[option.label.casefold()] = option.answers
    for letter, words in SHORT_REPLIES.items():
        for word in words & replies.keys():
            replies.setdefault(letter, replies[word])
    return replies


def _reply_to(prompt: str) -> str:
    return str(click.prompt(prompt)).strip().casefold()


def _refuse(reply: str) -> None:
    say(_("{reply!r} is not one of the answers.").format(reply=reply))
