"""Fault codes. "E-01", "e 1" and "E01" are one code, and "E02" is nothing like it."""

import re
from collections.abc import Collection
from typing import NamedTuple

_ANNOUNCED = r"\b(?:error|err|code|fault|alarm|fehler|erreur|codigo)[ :#]{1,3}(?P<bare>\d{1,6})(?![.,]?\d|[a-z])"
_LETTERED = (
    r"(?<![a-z0-9])(?P<letters>[a-z]{1,3})(?P<gap>[-_.: ]?)(?P<number>\d{1,6})"
    r"(?P<rest>(?:[.-]\d{1,3}|[a-z]\d{0,3})?)(?![a-z0-9])"
)
_CODE = re.compile(f"{_ANNOUNCED}|{_LETTERED}", re.IGNORECASE)


class FaultCode(NamedTuple):
    letters: str  # none in "error 21"
    number: str

    def means(self, listed: "FaultCode") -> bool:
        return self.number == listed.number and (
            self.letters == listed.letters or not (self.letters and listed.letters)
        )


def split_codes(text: str, series: Collection[str] = ()) -> tuple[list[FaultCode], str]:
    """The codes, and the text without them. Letters that stand apart must be capitals, or one of the `series`."""
    codes = []

    def take(found: re.Match[str]) -> str:
        letters = found["letters"] or ""
        if found["gap"] == " " and letters.casefold() not in series and (series or not letters.isupper()):
            return found[0]
        number = int(found["bare"] or found["number"])
        codes.append(FaultCode(letters.casefold(), f"{number}{found['rest'] or ''}".casefold()))
        return " "

    rest = _CODE.sub(take, text)
    return codes, rest.strip(" :-")
