"""The bullets, numbers and letters that begin the lines of a list, as against the first word of a name."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

# Word's bullets arrive as characters of its symbol fonts, and its second level as the letter o.
_BULLETS = {"bullet": "-+−*•·–\uf0b7", "circle": "o◦○", "square": "▪■‣§\uf0a7"}
_KIND_OF_BULLET = {bullet: kind for kind, bullets in _BULLETS.items() for bullet in bullets}
_NUMBER = re.compile(r"\(?(?P<digits>\d{1,6}(?:\.\d{1,6}){0,20})(?P<closing>[.)])?")
_LETTERS = re.compile(r"\(?(?P<letters>[a-zA-Z]{1,6})[.)]")
_ROMAN_UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_SEQUENCES = {
    "letter": list("abcdefghijklmnopqrstuvwxyz"),
    "roman": ["x" * (number // 10) + _ROMAN_UNITS[number % 10] for number in range(1, 40)],
}

Numbering = tuple[int, ...]


class Marker(NamedTuple):
    sign: str = ""
    kind: str = ""  # one level of a list has markers of one kind
    rank: int = 0  # 1 for "2.1", 2 for "2.1.1"


def markers_of(lines: Sequence[str]) -> list[Marker]:
    """One for each line, which has no indent. It is empty where the line is all name."""
    markers = [Marker()] * len(lines)
    signs = {}
    for place, line in enumerate(lines):
        sign, *name = line.split(maxsplit=1)
        if sign in _KIND_OF_BULLET and (sign != "o" or _is_letter_o_a_bullet(line)):
            markers[place] = Marker(sign, _KIND_OF_BULLET[sign])
        elif name:
            signs[place] = sign
    for place, marker in (*_numbers(signs), *_letters(signs)):
        markers[place] = marker
    return markers


def _is_letter_o_a_bullet(line: str) -> bool:
    """In "o ring worn" it is not."""
    return not (line.startswith("o ") and line[2:3].islower())


def _numbers(signs: dict[int, str]) -> Iterator[tuple[int, Marker]]:
    """Unlike those of "24 V supply" and "3.3 V rail", a list's have a closing sign, or count on as 2, 2.1, 2.2 do."""
    matches = {place: _NUMBER.fullmatch(sign) for place, sign in signs.items()}
    numbers = {place: tuple(map(int, match["digits"].split("."))) for place, match in matches.items() if match}
    closed = {place for place, match in matches.items() if match and match["closing"]}
    if any(len(numbers[place]) == 1 for place in closed):  # then the top level is not numbered without the sign
        numbers = {place: number for place, number in numbers.items() if place in closed or len(number) > 1}
    for run in _runs(numbers):
        is_outline = len(run) > 1 and any(len(numbers[place]) > 1 for place in run)
        for place in run:
            if is_outline or place in closed:
                yield place, Marker(signs[place], "number", len(numbers[place]) - 1)


def _runs(numbers: dict[int, Numbering]) -> list[list[int]]:
    """The places, gathered so that each number of a run counts on from an earlier one."""
    runs: list[list[int]] = []
    expecting: dict[Numbering, list[int]] = {}
    for place, number in numbers.items():
        run = expecting.pop(number, [])
        if not run:
            runs.append(run)
        run.append(place)
        expecting |= dict.fromkeys(_successors(number), run)
    return runs


def _successors(number: Numbering) -> Iterator[Numbering]:
    yield (*number, 1)
    for level, count in enumerate(number):
        yield (*number[:level], count + 1)
        yield (*number[:level], count + 1, 1)


def _letters(signs: dict[int, str]) -> Iterator[tuple[int, Marker]]:
    """Unlike that of "E. coli", a list's begin with "a." or "i." and count on from there."""
    expected: dict[str, str] = {}  # by kind
    for place, sign in signs.items():
        match = _LETTERS.fullmatch(sign)
        if not match:
            continue
        letters = match["letters"].lower()
        case = "small" if match["letters"].islower() else "capital"
        sequences = {f"{case} {name}": sequence for name, sequence in _SEQUENCES.items()}
        continued = [kind for kind in sequences if expected.get(kind) == letters]
        begun = [kind for kind, sequence in sequences.items() if sequence[0] == letters]
        for kind in (continued + begun)[:1]:
            sequence = sequences[kind]
            expected[kind] = sequence[(sequence.index(letters) + 1) % len(sequence)]
            yield place, Marker(sign, kind)
