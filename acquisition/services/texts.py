"""What people type, made fit for storing."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from pydantic import TypeAdapter

from acquisition.knowledge.field_checks import is_text, most_characters
from acquisition.knowledge.fields import Holds, written_fields
from acquisition.knowledge.limits import MAX_NAME_LENGTH, MAX_TEXT_LENGTH
from acquisition.knowledge.name_lists import quoted_list
from acquisition.knowledge.schema import Entry
from workspace.errors import InputError, TooLarge


def clean_text(text: str, field: str, most: int = MAX_TEXT_LENGTH) -> str:
    if len(text) > most:
        raise TooLarge(f"This is longer than {most:,} characters.", field=field)
    if not is_text(text):
        raise InputError("This holds a character that is not text.", field=field)
    return text.replace("\r\n", "\n").strip()


def required_text(text: str, field: str, most: int = MAX_TEXT_LENGTH) -> str:
    text = clean_text(text, field, most)
    if not text:
        raise InputError("This cannot be empty.", field=field)
    return text


def clean_name(text: str, field: str = "name") -> str:
    return " ".join(required_text(text, field, MAX_NAME_LENGTH).split())


def cleaned(values: Mapping[str, Any], declaration: type[Entry]) -> dict[str, Any]:
    """The new values of an entry's fields, as they are stored. Rules that span entries are checked with the change."""
    fields = written_fields(declaration)
    unknown = values.keys() - fields.keys()
    if unknown:
        raise InputError(f"“{min(unknown)}” cannot be changed here.", field=min(unknown))
    return {name: _cleaned(value, name, declaration) for name, value in values.items()}


def _cleaned(value: Any, name: str, declaration: type[Entry]) -> Any:
    field = written_fields(declaration)[name]
    match field.holds:
        case Holds.NAME:
            return clean_name(value, name)
        case Holds.LINE | Holds.QUESTION | Holds.PROSE:
            return clean_text(value, name, most_characters(name))
        case Holds.LINES:
            return [required_text(line, name, most_characters(name)) for line in value]
        case Holds.CHOICE:
            choices = dict(field.choices)
            if value not in choices:
                raise InputError(f"The choices are {quoted_list(filter(None, choices))}.", field=name)
            return str(value)
    shape = _shape_of(declaration, name)
    return shape.dump_python(shape.validate_python(value), mode="json")


@cache
def _shape_of(declaration: type[Entry], name: str) -> TypeAdapter[Any]:
    annotation: Any = declaration.model_fields[name].annotation
    return TypeAdapter(annotation)
