"""What `schema` says about a field besides its type. Storage, forms, the API, merging and differences all read it."""

from dataclasses import dataclass
from enum import Enum, auto
from functools import cache
from typing import Literal, TypeVar

from pydantic import BaseModel

_M = TypeVar("_M")
Quantity = Literal["base", "harm", "cost", "strength", "action_cost", "success"]


class Holds(Enum):
    """What a field holds, which decides how it is typed in, cleaned and merged."""

    NAME = auto()  # one line that cannot be empty
    LINE = auto()
    QUESTION = auto()  # a text of which a merged entry keeps only one
    PROSE = auto()
    LINES = auto()
    FLAG = auto()
    CHOICE = auto()
    AMOUNT = auto()
    CONDITION = auto()
    SETUPS = auto()
    PARTS = auto()
    RANGES = auto()
    PHOTO = auto()
    PHOTOS = auto()


@dataclass(frozen=True)
class Edited:
    """A field that experts fill in."""

    holds: Holds
    label: str
    hint: str = ""
    fold: str = ""  # the title of the folded part of the form that it is in, if it is in one
    choices: tuple[tuple[str, str], ...] = ()
    told_as: str = ""  # completes "The ... “Worn seal” changed", where "LABEL of" would not do


@dataclass(frozen=True)
class InSlot:
    """A number that is pooled from assessments, and so has no column."""

    quantity: Quantity


def _marked(entry: type[BaseModel], marker: type[_M]) -> dict[str, _M]:
    fields = entry.model_fields.items()
    return {name: mark for name, field in fields for mark in field.metadata if isinstance(mark, marker)}


@cache
def edited_fields(entry: type[BaseModel]) -> dict[str, Edited]:
    return _marked(entry, Edited)


@cache
def written_fields(entry: type[BaseModel]) -> dict[str, Edited]:
    """The edited fields that a form or a request can set. Photos are uploaded."""
    uploaded = (Holds.PHOTO, Holds.PHOTOS)
    return {name: field for name, field in edited_fields(entry).items() if field.holds not in uploaded}


@cache
def number_fields(entry: type[BaseModel]) -> dict[str, InSlot]:
    return _marked(entry, InSlot)


@cache
def column_fields(entry: type[BaseModel]) -> tuple[str, ...]:
    """Those that the entry's row stores under the same name. The id is its `key`, and fixes have their own rows."""
    elsewhere = {"id", "fixes", *number_fields(entry)}
    return tuple(name for name in entry.model_fields if name not in elsewhere)
