"""How our own sheet writes each kind of field in a cell, and reads it back."""

import json
import re
from collections.abc import Iterable, Mapping
from math import isfinite
from typing import Any

from acquisition.knowledge.fields import Holds
from acquisition.knowledge.number_text import parse_amount, parse_reading
from acquisition.knowledge.schema import Knowledge, OnlyWhen, PartData, Range, Ranges, RangesWhen
from acquisition.knowledge.similar_names import plain
from acquisition.knowledge.tables.cells import one_line, paragraphs, tidy
from acquisition.knowledge.tables.own_format import labels_of, state_called, state_words
from workspace.errors import InputError

LedTo = tuple[tuple[str, str | None], ...]  # symptoms, each with the state that it shows

_QUOTED = r'"(?:[^"\\]|\\.)*"'
_HAS_SYNTAX = re.compile(r'[":;|]|(?:^| )or(?: |$)|^when\b', re.IGNORECASE)
_RANGE = re.compile(r"(?:(?:from )?(?P<start>\S+))?(?:(?:^| )(?:to below|below|to) (?P<end>\S+))?", re.IGNORECASE)
_FLAGS = {"yes": True, "true": True, "x": True, "no": False, "false": False, "": False}


def number_as_text(number: float) -> str:
    """With all its digits."""
    return repr(float(number)).removesuffix(".0")


def exact_number(text: str) -> float | None:
    """The way back from `number_as_text`."""
    try:
        number = float(text)
    except ValueError:
        return None
    return number if isfinite(number) else None


def _as_line(text: str) -> str:
    """In quotation marks if a spreadsheet would not hand it back as it is."""
    is_safe = text and text == one_line(tidy(text)) and not text.startswith(('"', "```"))
    return text if is_safe else json.dumps(text, ensure_ascii=not text.isprintable())


def _as_term(text: str) -> str:
    """In quotation marks also if it holds what separates the terms of a line."""
    return json.dumps(text, ensure_ascii=not text.isprintable()) if _HAS_SYNTAX.search(text) else _as_line(text)


def _unquoted(text: str) -> str:
    text = text.strip()
    try:
        return str(json.loads(text)) if re.fullmatch(_QUOTED, text) else tidy(text)
    except ValueError:
        return tidy(text)


def _split(text: str, separator: str) -> list[str]:
    """At each match of the pattern that is outside quotation marks."""
    parts = []
    start = 0
    for match in re.finditer(f"{_QUOTED}|({separator})", text):
        if match[1]:
            parts.append(text[start : match.start()])
            start = match.end()
    return [*parts, text[start:]]


def _lines_in(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]


class _Names:
    """The entries of one kind by what the sheet calls them, which may be an older or a newer name."""

    def __init__(self, labels: Mapping[str, str], kind: str, other_names: Mapping[str, str]) -> None:
        self.labels = labels
        self._kind = kind
        self._ids = {plain(name): id_ for id_, name in (*other_names.items(), *labels.items()) if id_ in labels}

    def find(self, text: str) -> str:
        bracketed = re.search(r"\[(\w+)\]$", text)
        id_ = self._ids.get(plain(text)) or (bracketed[1] if bracketed else "")
        if id_ not in self.labels:
            raise InputError(f"No {self._kind} is called “{text}”.")
        return id_


class CellWords:
    """Cells name observations, answers and set-ups as people see them. `sheet_names` has a sheet's own, by kind."""

    def __init__(self, knowledge: Knowledge, sheet_names: Mapping[str, Mapping[str, str]] | None = None) -> None:
        names = sheet_names or {}
        self._observations = {each.id: each for each in knowledge.observations}
        self._items = _Names(labels_of(knowledge.observations), "observation", names.get("observations", {}))
        self._setups = _Names(labels_of(knowledge.setups), "set-up", names.get("setups", {}))

    def write(self, field: str, holds: Holds, value: Any, id_: str) -> str:
        if field == "leads_to":
            return "\n".join(self._write_states(item, [shows] if shows is not None else []) for item, shows in value)
        if field == "ranges_when":
            return "\n".join(self._write_case(case, id_) for case in value)
        match holds:
            case Holds.FLAG:
                return "yes" if value else ""
            case Holds.AMOUNT:
                return number_as_text(value)
            case Holds.LINES | Holds.PHOTOS:
                return "\n".join(map(_as_line, value))
            case Holds.SETUPS:
                return "\n".join(_as_line(self._setups.labels[setup]) for setup in value)
            case Holds.CONDITION:
                return self._write_condition(value)
            case Holds.RANGES:
                return self._write_ranges(value, id_)
            case Holds.PARTS:
                return "\n".join(map(self._write_part, value))
        return paragraphs(value)

    def read(self, field: str, holds: Holds, text: str, id_: str) -> Any:
        if field == "leads_to":
            return tuple(map(self._read_led_to, _lines_in(text)))
        if field == "ranges_when":
            return self._read_cases(text, id_)
        match holds:
            case Holds.FLAG if plain(text) in _FLAGS:
                return _FLAGS[plain(text)]
            case Holds.FLAG:
                raise InputError("Write “yes”, or leave it empty.")
            case Holds.AMOUNT:
                return exact_number(text) or parse_amount(text)
            case Holds.LINES | Holds.PHOTOS:
                return tuple(map(_unquoted, _lines_in(text)))
            case Holds.SETUPS:
                return tuple(self._setups.find(_unquoted(line)) for line in _lines_in(text))
            case Holds.CONDITION:
                return self._read_condition(text)
            case Holds.RANGES:
                return dict(self._read_range(line, id_) for line in _lines_in(text))
            case Holds.PARTS:
                return tuple(map(self._read_part, _lines_in(text)))
            case Holds.NAME | Holds.LINE:
                return one_line(tidy(text))
        return paragraphs(text)

    def _read_state(self, text: str, id_: str) -> str:
        state = state_called(_unquoted(text), self._observations[id_])
        if state is None:
            raise InputError(f"“{self._observations[id_].name}” has no answer “{_unquoted(text)}”.")
        return state

    def _write_states(self, id_: str, states: Iterable[str]) -> str:
        labels = state_words(self._observations[id_])
        name = _as_term(self._items.labels[id_])
        answers = " or ".join(_as_term(labels.get(state, state)) for state in states)
        return f"{name}: {answers}" if answers else name

    def _read_states(self, text: str) -> tuple[str, tuple[str, ...]]:
        name, *rest = _split(text, ":")
        id_ = self._items.find(_unquoted(name))
        answers = _split(":".join(rest), " or ") if rest else []
        return id_, tuple(self._read_state(answer, id_) for answer in answers)

    def _read_led_to(self, line: str) -> tuple[str, str | None]:
        id_, states = self._read_states(line)
        if len(states) > 1:
            raise InputError("Name one answer of the symptom, or none.")
        return id_, states[0] if states else None

    def _write_condition(self, condition: OnlyWhen) -> str:
        return "; ".join(self._write_states(id_, states) for id_, states in condition.items())

    def _read_condition(self, text: str) -> OnlyWhen:
        condition = dict(self._read_states(entry) for entry in _split(text, "[;\n]") if entry.strip())
        if not all(condition.values()):
            raise InputError("Write a condition like “Model: small or large”.")
        return condition

    def _write_ranges(self, ranges: Ranges, id_: str) -> str:
        labels = state_words(self._observations[id_])
        lines = []
        for state, (start, end) in ranges.items():
            words = [] if start is None else [f"from {number_as_text(start)}"]
            words += [] if end is None else [f"below {number_as_text(end)}"]
            lines.append(f"{_as_term(labels.get(state, state))}: {' to '.join(words)}")
        return "\n".join(lines)

    def _read_range(self, line: str, id_: str) -> tuple[str, Range]:
        *state, limits = _split(line, ":")
        match = _RANGE.fullmatch(one_line(limits)) if state else None
        if not match:
            raise InputError("Write a range like “low: below 4”, “normal: from 4 to below 10” or “high: from 10”.")
        return self._read_state(":".join(state), id_), (_limit(match["start"]), _limit(match["end"]))

    def _write_case(self, case: RangesWhen, id_: str) -> str:
        return f"when {self._write_condition(case.when)}\n{self._write_ranges(case.ranges, id_)}"

    def _read_cases(self, text: str, id_: str) -> tuple[RangesWhen, ...]:
        cases: list[tuple[OnlyWhen, Ranges]] = []
        for line in _lines_in(text):
            word, _, condition = line.partition(" ")
            if word.casefold() == "when":
                cases.append((self._read_condition(condition), {}))
            elif cases:
                cases[-1][1].update([self._read_range(line, id_)])
            else:
                raise InputError("Begin with a line like “when Model: large”, and put its ranges under that.")
        return tuple(RangesWhen(when=when, ranges=ranges) for when, ranges in cases)

    def _write_part(self, part: PartData) -> str:
        terms = [_as_term(part.number), part.name and _as_term(part.name), self._write_condition(part.only_when)]
        return " | ".join(terms).rstrip(" |")

    def _read_part(self, line: str) -> PartData:
        number, name, condition, *surplus = [*_split(line, r"\|"), "", ""]
        if any(surplus):
            raise InputError("Write a part like “C-12 | Capacitor | Model: small”.")
        return PartData(number=_unquoted(number), name=_unquoted(name), only_when=self._read_condition(condition))


def _limit(text: str | None) -> float | None:
    if text is None:
        return None
    number = exact_number(text)
    if number is None:
        number = parse_reading(text)
    if number is None:
        raise InputError(f"“{text}” is not a number.")
    return number
