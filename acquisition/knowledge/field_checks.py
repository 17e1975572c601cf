"""Checks of single fields, which the rules for all kinds of entry share."""

import re
from collections.abc import Collection, Iterable, Iterator, Sized
from contextlib import contextmanager
from difflib import get_close_matches

from acquisition.knowledge import limits
from workspace.errors import InputError, TooLarge

_ROUNDING = 1e-9
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")
_SHORT_FIELDS = ("name", "group", "states", "aliases", "unit", "cost_unit", "number", "photos")


def is_text(text: str) -> bool:
    """JSON can spell characters that PostgreSQL or UTF-8 cannot store."""
    return not _NOT_TEXT.search(text)


def did_you_mean(word: str, known: Iterable[str]) -> str:
    close = get_close_matches(word[: limits.MAX_ID_LENGTH].lower(), list(known), n=1, cutoff=0.75)
    return f" Did you mean “{close[0]}”?" if close else ""


@contextmanager
def at_place(place: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        error.place = error.place or place
        raise


def most_characters(field: str) -> int:
    return limits.MAX_NAME_LENGTH if field in _SHORT_FIELDS else limits.MAX_TEXT_LENGTH


def check_text(text: str, field: str) -> None:
    most = most_characters(field)
    if len(text) > most:
        raise TooLarge(f"“{field}” is longer than {most:,} characters.", field=field)
    if not is_text(text):
        raise InputError(f"“{field}” holds a character that is not text, such as NUL.", field=field)


def check_length(entries: Sized, most: int, field: str) -> None:
    if len(entries) > most:
        raise TooLarge(f"“{field}” has {len(entries):,} entries; the limit is {most:,}.", field=field)


def check_text_list(texts: Collection[str], most: int, field: str) -> None:
    check_length(texts, most, field)
    for text in texts:
        check_text(text, field)
        if not text.strip():
            raise InputError(f"“{field}” has an empty entry.", field=field)


def check_known(id_: str, known: Collection[str], field: str, what: str) -> None:
    if id_ not in known:
        shown = id_[: limits.MAX_ID_LENGTH]
        raise InputError(f"“{shown}” is not the id of {what}.{did_you_mean(id_, known)}", field=field)


def check_state(state: str, states: Collection[str], owner: str, field: str) -> None:
    if state not in states:
        shown = state[: limits.MAX_ID_LENGTH]
        raise InputError(f"“{owner}” has no state “{shown}”.{did_you_mean(state, states)}", field=field)


def check_chances(chances: tuple[float, ...] | None, grades: int, field: str, *, exclusive: bool = True) -> None:
    if chances is None:
        return
    if len(chances) != grades:
        wanted = "one number" if grades == 1 else f"{grades} numbers, one for each state after the first"
        raise InputError(f"“{field}” needs {wanted}, and has {len(chances)}.", field=field)
    for chance in chances:
        if not 0 <= chance <= 1:
            hint = f" For {chance:g}%, write {chance / 100:g}." if 1 < chance <= 100 else ""
            raise InputError(f"“{field}” is {chance:g}, but a chance lies between 0 and 1.{hint}", field=field)
    if exclusive and sum(chances) > 1 + _ROUNDING:
        raise InputError(f"The chances in “{field}” add up to {sum(chances):g}, which is more than 1.", field=field)
