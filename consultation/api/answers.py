from typing import Annotated

from pydantic import BeforeValidator


def _state_or_number(value: object) -> object:
    if isinstance(value, bool) or not isinstance(value, str | int | float | None):
        raise ValueError("must be a state, a number or null")
    return value


PostedAnswers = dict[str, Annotated[str | float | None, BeforeValidator(_state_or_number)]]
