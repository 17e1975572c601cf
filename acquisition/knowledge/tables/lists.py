"""Cells that list several things."""

import re
from collections.abc import Iterable
from itertools import pairwise

from acquisition.knowledge import limits
from acquisition.knowledge.tables.cells import as_name, key, says_nothing
from workspace.errors import TooLarge

_BULLET = re.compile(r"(?:[-–•·▪●◦*]\s+|[•·▪●◦]|-(?=[^\W\d])|\(?(?:\d{1,2}|[a-hA-H])[.)]\s+)")
_INLINE_NUMBER = re.compile(r"(?:^|(?<=\s))\(?(\d{1,2})[.)]\s+(?=\D)")
# A separator inside brackets belongs to the remark that they hold.
_OUTSIDE = r"(?![^()]{0,200}\))"
_SURE = re.compile(rf";{_OUTSIDE}|\s[•▪●]\s?")
_COMMA = re.compile(rf"(?:(?<!\d),|,(?!\d)|(?<=[a-z]{{3}})\.\s|\s[/+]\s){_OUTSIDE}")
_CONJUNCTION = re.compile(rf"\s(?:and/or|and|or|&)\s{_OUTSIDE}", re.IGNORECASE)
_LEAD_IN = re.compile(r"^(?:and/or|and|or|also|then)\s+", re.IGNORECASE)
_HEDGE = re.compile(r"^(?:possible|possibly|potential|potentially) ")
_DEPENDENT = re.compile(
    r"(?:but|which|if|when|while|unless|so|because|especially|even|with|without|due|e\.g|i\.e)\b", re.I
)
_ROUNDS, _LONGEST_RUN = 2, 12


def item_key(text: str) -> str:
    """A possible leak and a leak are one thing to ask about."""
    return _HEDGE.sub("", key(text))


def check_entries(count: int) -> None:
    if count > limits.MAX_TABLE_MENTIONS:
        raise TooLarge(f"A table may list {limits.MAX_TABLE_MENTIONS:,} causes, symptoms and actions at most.")


def listed(cell: str) -> list[str]:
    """The entries that bullets, numbers, lines or semicolons set apart."""
    entries: list[str] = []
    bulleted = bool(_BULLET.match(cell))
    for line in cell.split("\n"):
        wrapped = bulleted or line[:1] == "(" or (line[:1].islower() and cell[:1].isupper())
        if entries and wrapped and not _BULLET.match(line):
            entries[-1] += f" {line}"
        else:
            entries.append(line)
    parts = (part.strip() for entry in entries for step in _numbered(entry) for part in _SURE.split(step))
    return _named(part[bullet.end() :] if (bullet := _BULLET.match(part)) else part for part in parts)


def _numbered(line: str) -> list[str]:
    marks = list(_INLINE_NUMBER.finditer(line))
    if len(marks) < 2 or marks[0].start() or [int(mark[1]) for mark in marks] != list(range(1, len(marks) + 1)):
        return [line]
    return [line[start:end] for start, end in pairwise([*(mark.start() for mark in marks), len(line)])]


def _named(parts: Iterable[str]) -> list[str]:
    return [as_name(text) for part in parts if not says_nothing(text := _LEAD_IN.sub("", part.strip()))]


class Splitter:
    """Splits at a comma, "and" or "or" only where one of the parts also occurs alone among the cells that it knows."""

    def __init__(self, cells: Iterable[str]) -> None:
        distinct = dict.fromkeys(cells)
        check_entries(sum(cell.count(separator) for cell in distinct for separator in (*",;\n•", " and ", " or ")))
        self._entries = {cell: listed(cell) for cell in distinct}
        whole = {entry for entries in self._entries.values() for entry in entries}
        self._alone = set(map(item_key, whole))
        for _ in range(_ROUNDS):  # a part that was split off now occurs alone too
            self._parts = {entry: self._split(entry) for entry in whole}
            self._alone |= {item_key(part) for parts in self._parts.values() if len(parts) > 1 for part in parts}

    def parts(self, cell: str) -> list[str]:
        return [part for entry in self._entries[cell] for part in self._parts[entry]]

    def _is_alone(self, part: str) -> bool:
        return item_key(part) in self._alone

    def _split(self, entry: str) -> list[str]:
        pieces = _named(_COMMA.split(entry))
        if len(pieces) < 2 or any(map(_DEPENDENT.match, pieces[1:])):
            return self._split_phrase(entry) if len(pieces) < 2 else [entry]
        parts = [part for piece in pieces for part in self._split_phrase(piece)]
        return parts if any(map(self._is_alone, parts)) else [entry]

    def _split_phrase(self, phrase: str) -> list[str]:
        """A lone word that is not known shares the rest of the phrase: "loose or broken belt"."""
        if len(parts := _CONJUNCTION.split(phrase)) > 1:
            parts = _named(parts)
            if any(map(self._is_alone, parts)) and all(" " in part or self._is_alone(part) for part in parts):
                return parts
        if 4 <= len(words := phrase.split()) <= _LONGEST_RUN:  # two known phrases with their comma forgotten
            keys = item_key(phrase).split()
            for cut in range(2, len(words) - 1) if len(keys) == len(words) else ():
                if " ".join(keys[:cut]) in self._alone and " ".join(keys[cut:]) in self._alone:
                    return _named([" ".join(words[:cut]), " ".join(words[cut:])])
        return [phrase]
