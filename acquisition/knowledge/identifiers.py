"""Ids: ASCII letters, digits and underscores, so that every file format and address can hold them."""

import re
import unicodedata
from collections.abc import Container
from itertools import count

from acquisition.knowledge.limits import MAX_ID_LENGTH

_STEM_LENGTH = 40


def is_id(text: str) -> bool:
    return text.isascii() and text.isidentifier() and len(text) <= MAX_ID_LENGTH


def make_id(text: str, taken: Container[str] = ()) -> str:
    """An id that recalls the text and is not among those taken."""
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode().lower()
    stem = "_".join(re.findall("[a-z0-9]+", plain))[:_STEM_LENGTH].rstrip("_")
    return unused_id(stem if stem[:1].isalpha() else f"item_{stem}".rstrip("_"), taken)


def unused_id(wanted: str, taken: Container[str]) -> str:
    if wanted not in taken:
        return wanted
    return next(numbered for number in count(2) if (numbered := f"{wanted}_{number}") not in taken)
