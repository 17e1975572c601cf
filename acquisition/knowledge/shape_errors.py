"""Pydantic's complaints about the shape of JSON data, in plain words."""

from collections.abc import Iterable

from pydantic import ValidationError

from acquisition.knowledge.field_checks import did_you_mean

_MUST_BE = {
    "string_type": "text in quotes",
    "float_type": "a number",
    "float_parsing": "a number, such as 0.85",
    "finite_number": "a finite number",
    "bool_type": "true or false",
    "bool_parsing": "true or false",
    "tuple_type": "a list in square brackets",
    "dict_type": "an object in curly brackets",
    "model_type": "an object in curly brackets",
    "model_attributes_type": "an object in curly brackets",
}
_SHOWN_LENGTH = 60


def explain(error: ValidationError, keys: Iterable[str]) -> tuple[tuple[int | str, ...], str, str]:
    """The path to the first fault, the key at fault and the cause. A misspelt key goes before the key that it lacks."""
    faults = error.errors(include_url=False)
    first = faults[0]["loc"][:-1]
    fault = next((f for f in faults if f["type"] == "extra_forbidden" and f["loc"][:-1] == first), faults[0])
    path = fault["loc"]
    kind = fault["type"]
    key = next((part for part in reversed(path) if isinstance(part, str)), "")[:_SHOWN_LENGTH]
    if kind == "missing":
        return path, key, f"“{key}” is missing."
    if kind == "extra_forbidden" and key == "opposite":
        return path, key, "“opposite” belongs to format 1. Give the two one “group”, or make them one reading."
    if kind == "extra_forbidden":
        return path, key, f"“{key}” is not a known key.{did_you_mean(key, set(keys) - {key})}"
    subject = f"“{key}”" if key else "It"
    given = repr(fault["input"])[:_SHOWN_LENGTH]
    if kind == "literal_error":
        return path, key, f"{subject} must be {fault['ctx']['expected']}, and is {given}."
    if kind in _MUST_BE:
        subject = f"Each entry of {subject}" if kind == "model_type" and key else subject
        return path, key, f"{subject} must be {_MUST_BE[kind]}, and is {given}."
    if kind == "value_error":
        return path, key, f"{subject} {fault['ctx']['error']}."
    return path, key, f"{subject}: {fault['msg']}."
