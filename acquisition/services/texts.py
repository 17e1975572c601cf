"""What people type, made fit for storing."""

from collections.abc import Collection, Mapping
from typing import Any

from acquisition.knowledge.field_checks import is_text
from acquisition.knowledge.limits import MAX_NAME_LENGTH, MAX_TEXT_LENGTH
from workspace.errors import InputError, TooLarge


def clean_text(text: str, field: str, most: int = MAX_TEXT_LENGTH) -> str:
    if len(text) > most:
        raise TooLarge(f"This is longer than {most:,} characters.", field=field)
    if not is_text(text):
        raise InputError("This holds a character that is not text.", field=field)
    return text.replace("\r\n", "\n").strip()


def required_text(text: str, field: str, most: int = MAX_TEXT_LENGTH) -> str:
    if cleaned := clean_text(text, field, most):
        return cleaned
    raise InputError("This cannot be empty.", field=field)


def clean_name(text: str, field: str = "name") -> str:
    return " ".join(required_text(text, field, MAX_NAME_LENGTH).split())


def cleaned(values: Mapping[str, Any], fields: Collection[str]) -> dict[str, Any]:
    """The new values of an entry's fields, with those that are text cleaned."""
    if unknown := values.keys() - set(fields):
        raise InputError(f"“{min(unknown)}” cannot be changed here.", field=min(unknown))
    return {field: _cleaned(value, field) if isinstance(value, str) else value for field, value in values.items()}


def _cleaned(text: str, field: str) -> str:
    if field == "name":
        return clean_name(text)
    return clean_text(text, field, MAX_NAME_LENGTH if field == "group" else MAX_TEXT_LENGTH)
