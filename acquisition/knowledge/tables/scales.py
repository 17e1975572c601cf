"""A table's ranks and percentages as rates, harms and strengths."""

import re
from collections.abc import Iterable, Mapping
from statistics import median

from acquisition.knowledge.guesses import ACTION_COST, EXPECTED_FAULTS, HARM_FACTOR, MOST_LEAF_BASE
from acquisition.knowledge.number_text import ALWAYS
from acquisition.knowledge.tables.cells import key, number, stated_chance

_RATE_PER_RANK, _HARM_PER_RANK = 2, 2**0.5
_RAREST = 1e-4  # beside the commonest: a nought in a table must not rule a cause out
_ORDINALS = {"very low": 1, "low": 3, "medium": 5, "med": 5, "moderate": 5, "high": 7, "very high": 9}
_ORDINALS |= {"l": 3, "m": 5, "h": 7}
_HOW_OFTEN = _ORDINALS | {"improbable": 1, "remote": 2, "rare": 2, "unlikely": 3, "uncommon": 3, "occasional": 5}
_HOW_OFTEN |= {"possible": 5, "probable": 7, "likely": 7, "common": 7, "frequent": 9, "very common": 9}
_HOW_BAD = _ORDINALS | {"negligible": 1, "minor": 3, "marginal": 4, "major": 7, "serious": 7, "severe": 8}
_HOW_BAD |= {"critical": 9, "hazardous": 10, "catastrophic": 10, "iv": 2, "iii": 4, "ii": 8, "i": 10}
_LABELLED_RANK = re.compile(r"(\d{1,2}) ?[-–:=(] ?[^\W\d].*|[^\W\d][^()]*\((\d{1,2})\)", re.DOTALL)


def _rank(text: str, words: Mapping[str, int]) -> float | None:
    if labelled := _LABELLED_RANK.fullmatch(text):
        return float(labelled[1] or labelled[2])
    value = number(text)
    return words.get(key(text)) if value is None else value if 0 <= value < 1e9 else None


def _ranks(texts: Iterable[str], words: Mapping[str, int]) -> tuple[dict[str, float], bool]:
    """The number in each text that has one, and whether they are ranks up to 10. A stray one past 10 is dropped."""
    cells = [(text, rank) for text in texts if (rank := _rank(text, words)) is not None]
    on_scale = [(text, rank) for text, rank in cells if (rank == 0 or 1 <= rank <= 10) and "%" not in text]
    return (dict(on_scale), True) if len(on_scale) >= 0.9 * len(cells) else (dict(cells), False)


def weights(texts: list[str]) -> dict[str, float]:
    """How common each occurrence is beside the others. Ranks double at each step; other numbers are proportional."""
    values, ranked = _ranks(texts, _HOW_OFTEN)
    if ranked and values:
        return {text: _RATE_PER_RANK**rank for text, rank in values.items()}
    return values | {text: chance for text in set(texts) if (chance := stated_chance(text)) is not None}


def rates(leaves: Mapping[str, float | None]) -> dict[str, float]:
    """The leaves share the usual number of expected faults by their weights. One without a weight is middling."""
    given = [weight for weight in leaves.values() if weight is not None]
    if not any(given):
        return {}
    middling, least = median(given), _RAREST * max(given)
    filled = {id_: max(least, middling if weight is None else weight) for id_, weight in leaves.items()}
    scale = min(EXPECTED_FAULTS, MOST_LEAF_BASE * len(leaves)) / sum(filled.values())
    return {id_: float(f"{weight * scale:.3g}") for id_, weight in filled.items()}


def harms(texts: list[str]) -> dict[str, float]:
    """Rank 5 of 10 is the usual harm, and it doubles with every two ranks. Other scales are stretched to 10."""
    values, ranked = _ranks(texts, _HOW_BAD)
    highest = max(values.values(), default=0)
    top = (5 if highest <= 5 and all(map(number, values)) else 10) if ranked else highest
    usual = HARM_FACTOR * ACTION_COST
    return {text: round(usual * _HARM_PER_RANK ** (10 * value / top - 5)) for text, value in values.items()}


def strengths(texts: list[str]) -> dict[str, float]:
    """Bare numbers are percentages, unless none in the whole matrix is above 1."""
    bare = {text: value for text in set(texts) if (value := number(text)) is not None and stated_chance(text) is None}
    whole = 100 if any(1 < value <= 100 for value in bare.values()) else 1
    chances = {text: value / whole for text, value in bare.items() if 0 <= value <= whole}
    chances |= {text: chance for text in set(texts) if (chance := stated_chance(text)) is not None}
    return {text: min(round(chance, 6), ALWAYS) for text, chance in chances.items()}
