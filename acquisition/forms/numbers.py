from collections.abc import Callable
from functools import partial
from typing import Any

from django import forms
from django.http import QueryDict

from acquisition.forms.texts import Prose
from acquisition.knowledge.number_text import parse_amount, parse_base, parse_chance, parse_factor, softened
from acquisition.limits import MAX_COMMENT_LENGTH, MAX_WORDING_LENGTH
from acquisition.presenters.numbers import NumberQuestion
from workspace.errors import InputError

EXAMPLES = {"chance": "85%, 1 in 20 or a word", "rare": "1 in 500, or 0.2%", "amount": "15"}
RATE_EXAMPLES = "3 a year, MTBF 20000 h, 1 in 500"


class NumberField(forms.CharField):
    def __init__(self, parse: Callable[[str], float], label: str, example: str) -> None:
        widget = forms.TextInput({"placeholder": example, "autocomplete": "off"})
        super().__init__(label=label, max_length=MAX_WORDING_LENGTH, widget=widget)
        self.parse = parse

    def clean(self, value: Any) -> float:
        try:
            return self.parse(super().clean(value))
        except InputError as error:
            raise forms.ValidationError(str(error)) from None


def _parser_for(question: NumberQuestion) -> Callable[[str], float]:
    if question.rates:
        return partial(parse_base, scale=question.rates)
    return partial(_parse_cost, unit=question.unit) if question.sentence.scale == "amount" else parse_chance


def _parse_cost(text: str, unit: str) -> float:
    """The project's own unit may stand before or after the number."""
    return parse_amount(text.casefold().removesuffix(unit.casefold()).removeprefix(unit.casefold()))


def _ids(question: NumberQuestion, form: str) -> str:
    return f"{form}-{str(question.slot).replace(':', '-')}-%s"


class AnswerForm(forms.Form):
    """One field for each state, named after it, so that a form from before the states changed is not misread."""

    def __init__(self, data: QueryDict | None, question: NumberQuestion) -> None:
        self.question = question
        self.names = [f"value_{state}" for state in question.shape.states]
        if data and "word" in data:
            data = data.copy()
            data[self.names[0]] = str(data["word"])
        super().__init__(data, auto_id=_ids(question, type(self).__name__.lower()))
        parse = _parser_for(question)
        example = RATE_EXAMPLES if question.rates else EXAMPLES[question.sentence.scale]
        for name, label in zip(self.names, question.labels, strict=True):
            self.fields[name] = NumberField(parse, label, example)

    def number_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.names]

    def values(self) -> list[float]:
        values = [self.cleaned_data[name] for name in self.names]
        scale = self.question.sentence.scale
        if scale == "amount":
            return values
        return softened(values, rare=scale == "rare", exclusive=self.question.shape.exclusive)

    def wording(self) -> str:
        return "; ".join(self.data[name].strip() for name in self.names)


class SettleForm(AnswerForm):
    reason = Prose("Reason", required=True, max_length=MAX_COMMENT_LENGTH)


class RelativeForm(forms.Form):
    factor = NumberField(parse_factor, "How many times as often", "twice, 5 times, 1/10")
    other = forms.ChoiceField(label="as often as")

    def __init__(self, data: QueryDict | None, question: NumberQuestion) -> None:
        super().__init__(data, auto_id=_ids(question, "relative"))
        self.fields["other"].choices = question.siblings  # type: ignore[attr-defined]
