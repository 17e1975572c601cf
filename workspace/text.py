"""Users' text, cut to fit."""

import unicodedata


def shortened(text: str, length: int) -> str:
    """At most `length` code points, which is how a database column counts. An ellipsis marks a cut.

    Django's `Truncator.chars` does not count combining marks, so it overflows a column on Hindi or Thai text.
    """
    if len(text) <= length:
        return text
    end = length - 1
    while end > 0 and unicodedata.category(text[end]).startswith("M"):  # a letter keeps its marks
        end -= 1
    return f"{text[:end]}…"
