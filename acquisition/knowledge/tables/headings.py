"""What a column's heading says, by the word lists."""

import re
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from acquisition.knowledge.tables.cells import as_name, code_in, without_markup
from acquisition.knowledge.tables.vocabulary import HEADING_WORDS, UNSPACED, WORDS, folded, pattern_of
from workspace.caches import MEGABYTE, cached

KINDS = list(HEADING_WORDS)
_WORD = re.compile(rf"[{UNSPACED}]|[^\W\d_{UNSPACED}]+")
_PARTS = re.compile(rf"(?!\(e?s\))[/&(（]| {pattern_of(WORDS['and'])} ", re.IGNORECASE)
_PHRASES = {
    tuple(_WORD.findall(folded(text))): (kind, text[0] == "=") for kind in KINDS for text in HEADING_WORDS[kind]
}
_FILLERS = {word for text in WORDS["fillers"] for word in _WORD.findall(folded(text))}
_VOCABULARY = _FILLERS | {word for phrase in _PHRASES for word in phrase}
_LONG_WORDS = sorted(word for word in _VOCABULARY if len(word) > 4)
_LONGEST_PHRASE = max(map(len, _PHRASES))
_LONGEST_HEADING = 120
_OUTLINE_NUMBER = re.compile(r"^(?:\d{1,2}(?:\.\d+)*[.)]|\d{1,2}(?:\.\d+)+|Q\d*[:.])\s+|(?:[¶#]|\{#[^{}]*\})$")


class Sense(NamedTuple):
    """`kind` names a word list. In a `plain` heading every word is known, and an `exact` one is a single phrase."""

    kind: str
    plain: bool
    exact: bool


def sense_of(heading: str) -> Sense | None:
    return _sense_of(heading) if 0 < len(heading) <= _LONGEST_HEADING else None


def is_plain_heading(text: str) -> bool:
    sense = sense_of(text)
    return sense is not None and sense.plain


def title_in(text: str) -> str:
    """Without a label or number before it, as in "Section: Heating" and "3.2 Heating"."""
    label, _, rest = without_markup(text).replace("：", ":").partition(":")
    title = rest if rest.strip() and is_plain_heading(label) else without_markup(text)
    return as_name(_OUTLINE_NUMBER.sub("", title) or text)


@cached(4 * MEGABYTE)
def _sense_of(heading: str) -> Sense | None:
    """In "Action / owner" and "Cause (effect)", the first part that is known decides."""
    if code_in(heading)[0]:
        return None
    senses = (_sense_of_words(_words(part)) for part in _PARTS.split(without_markup(heading).replace("#", " no ")))
    return next(filter(None, senses), None)


def _sense_of_words(words: tuple[str, ...]) -> Sense | None:
    """A phrase hides those inside it. Among the rest, the word list that stands first in the files wins."""
    found: dict[range, str] = {}
    for length in range(_LONGEST_PHRASE, 0, -1):
        for start in range(len(words) - length + 1):
            span = range(start, start + length)
            kind, must_be_whole = _PHRASES.get(words[start : span.stop], ("", False))
            is_hidden = any(start in longer and span[-1] in longer for longer in found)
            if kind and not is_hidden and (length == len(words) or not must_be_whole):
                found[span] = kind
    if not found:
        return None
    others = [word for at, word in enumerate(words) if not any(at in span for span in found)]
    plain = all(word in _FILLERS or (len(word) == 1 and word.isascii()) for word in others)
    return Sense(min(found.values(), key=KINDS.index), plain, plain and len(found) == 1)


def _is_known(word: str) -> bool:
    return word in _VOCABULARY or word[:-1] in _VOCABULARY


def _words(text: str) -> tuple[str, ...]:
    spaced = re.sub("(?<=[a-z]{2})(?=[A-Z][a-z]|ID)", " ", re.sub(r"\(e?[ns]?\)", "", text))
    return tuple(part for word in _WORD.findall(folded(spaced)) for part in _known_form(word))


@cached(4 * MEGABYTE)
def _known_form(word: str) -> tuple[str, ...]:
    """The known word that it is a plural or a misspelling of, or the two of a compound such as "Fehlerursache"."""
    forms = [word, re.sub("ies$", "y", word), *(word.removesuffix(end) for end in WORDS["endings"] if len(word) > 3)]
    for form in forms:
        if form in _VOCABULARY:
            return (form,)
    for cut in range(4, len(word) - 3):
        for form in forms:
            if form[cut:] in _VOCABULARY and len(form) - cut > (3 if _is_known(word[:cut]) else 6):
                return *_known_form(word[:cut]), form[cut:]
    for form in forms if len(word) > 4 else ():
        close = process.extractOne(form, _LONG_WORDS, scorer=OSA.distance, score_cutoff=1 if len(word) < 9 else 2)
        if close and close[0][0] == word[0] and (len(word) > 5 or sorted(word) == sorted(close[0])):
            return (close[0],)
    return (word,)
