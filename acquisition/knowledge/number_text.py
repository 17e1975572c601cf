"""Numbers as experts say them."""

import re
from collections.abc import Sequence
from math import fsum

from workspace.errors import InputError

# Renooij and Witteman's scale.
WORDS = {
    "certain": 1.0,
    "probable": 0.85,
    "expected": 0.75,
    "fifty-fifty": 0.5,
    "uncertain": 0.25,
    "improbable": 0.15,
    "impossible": 0.0,
}
_OTHER_WORDS = {"always": 1.0, "never": 0.0, "fifty fifty": 0.5, "50-50": 0.5, "50/50": 0.5, "half": 0.5}
_FACTORS = {"same": 1.0, "the same": 1.0, "equally": 1.0, "twice": 2.0, "double": 2.0, "half": 0.5}
_COUNTS = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8, "nine": 9, "ten": 10}
_COUNTS |= {"twenty": 20, "fifty": 50, "hundred": 100, "thousand": 1000, "million": 10**6}

# The ends are stored short of 1 and 0, so that one wrong answer cannot rule a cause out for good.
ALWAYS, NEVER, NEVER_AMONG_RARE = 0.99, 0.01, 1e-6

_DECIMAL = re.compile(r"(?:[0-9]+(?:[.,][0-9]+)?|[.,][0-9]+)(?:e-?[0-9]{1,2})?")
_GROUPED = re.compile(r"[1-9][0-9]{0,2}(?P<mark>[ ,.'’])[0-9]{3}(?:(?P=mark)[0-9]{3})*")
_SHARE = re.compile(r"(.+?)(?: in | out of | of | ?/ ?)(?:every )?(.+)")
_PERCENT = re.compile(r"(.+?) ?(?:%|per ?cent)")
_HEDGE = re.compile(r"^(?:about|around|roughly|~) ?")


def parse_chance(text: str) -> float:
    said = _tidied(text)
    if (chance := (WORDS | _OTHER_WORDS).get(said)) is not None:
        return chance
    if (match := _PERCENT.fullmatch(said)) and (hundredths := _decimal(match[1])) is not None:
        chance = hundredths / 100
    elif (chance := _share(said)) is None and (chance := _decimal(said)) is not None and chance >= 1:
        other = "“certain”" if chance == 1 else f"“1 in {said}”"
        raise InputError(f"Do you mean “{said}%” or {other}? Write it that way.")
    if chance is None:
        raise InputError("Write it like “1 in 20”, “85%” or “0.85”, or as a word such as “probable”.")
    if chance > 1:
        raise InputError("That is more often than always.")
    return chance


def softened(chances: Sequence[float], *, rare: bool, exclusive: bool) -> list[float]:
    """With "always" and "never" moved off the ends, and no higher a sum for it."""
    never = NEVER_AMONG_RARE if rare else NEVER
    soft = [ALWAYS if chance == 1 else chance or never for chance in chances]
    if exclusive and len(soft) > 1 and fsum(chances) <= 1 + 1e-9 and fsum(soft) > 1 - 1e-9:
        return [chance * ALWAYS / fsum(soft) for chance in soft]
    return soft


def parse_factor(text: str) -> float:
    """How many times as often: "twice", "3x", "half as often", "1/10"."""
    said = re.sub(r" ?(?:(?<![a-z])x|×|times)? ?(?:as often)?$", "", _tidied(text))
    if factor := _FACTORS.get(said) or _share(said) or _count(said):
        return factor
    raise InputError("Say how many times as often: “twice”, “5 times”, “half” or “1/10”.")


def parse_amount(text: str) -> float:
    said = _tidied(text)
    if (grouped := _GROUPED.fullmatch(said)) and said.count(grouped["mark"]) == 1 and grouped["mark"] in ",.":
        whole, part = said.split(grouped["mark"])
        raise InputError(f"Do you mean {whole}{part} or {float(f'{whole}.{part}'):.3g}? Write it that way.")
    if (amount := _count(said)) is None:
        raise InputError("Write a plain number, such as 15 or 2.5, without a unit.")
    return amount


def chance_in_words(chance: float) -> str:
    if chance in (0, 1):
        return "always" if chance else "never"
    if chance < 0.1:
        return f"1 in {float(f'{1 / chance:.2g}'):,.0f}"
    return f"{min(chance, ALWAYS):.0%}"


def amount_in_words(amount: float) -> str:
    return f"{amount:,.0f}" if amount >= 100 else f"{amount:.3g}"


def _tidied(text: str) -> str:
    return _HEDGE.sub("", " ".join(text.casefold().split()))


def _decimal(said: str) -> float | None:
    return float(said.replace(",", ".")) if _DECIMAL.fullmatch(said) else None


def _count(said: str) -> float | None:
    if _GROUPED.fullmatch(said):
        return float(re.sub("[^0-9]", "", said))
    return _COUNTS.get(said.removeprefix("a ")) or _decimal(said)


def _share(said: str) -> float | None:
    if match := _SHARE.fullmatch(said):
        part, whole = _count(match[1]), _count(match[2])
        if part is not None and whole:
            return part / whole
    return None
