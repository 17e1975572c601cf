"""Ids: ASCII letters, digits and underscores, so that every file format and address can hold them."""

import re
import unicodedata
from collections.abc import Container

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
    # Names in another script all share one stem, so counting up from 2 would take quadratic time over a table.
    used, free = 1, 2
    while f"{wanted}_{free}" in taken:
        used, free = free, 2 * free
    while free - used > 1:
        middle = (used + free) // 2
        used, free = (middle, free) if f"{wanted}_{middle}" in taken else (used, middle)
    return f"{wanted}_{free}"
