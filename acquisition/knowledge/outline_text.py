"""An indented list, as people paste it from a document or a spreadsheet."""

import re
from typing import NamedTuple

from acquisition.knowledge.schema import Mark

_LINE = re.compile(
    r"(?P<indent>\s*)(?:(?P<bullet>[-+−*•◦▪‣·–])\s+|(?P<number>\d+(?:\.\d+)+\.?|\d+[.)])\s+)?(?P<name>.*)", re.DOTALL
)
_TAB = 4


class Line(NamedTuple):
    depth: int
    name: str
    mark: Mark | None = None


def parse_outline(text: str) -> list[Line]:
    """Depth starts at 0 and grows by one at most. "-" is a mark only where "+" is used too, and otherwise a bullet."""
    matches = [match for line in text.splitlines() if (match := _LINE.fullmatch(line)) and match["name"].strip()]
    bullets = {match["bullet"] for match in matches}
    marks: dict[str, Mark] = {"+": "+", "−": "-"} | ({"-": "-"} if "+" in bullets else {})  # type: ignore[assignment]
    numbered = _numbers_are_an_outline([match["number"] for match in matches if match["number"]])
    lines: list[Line] = []
    open_levels: list[tuple[int, int]] = []
    for match in matches:
        number = match["number"] or ""
        level = (len(match["indent"].expandtabs(_TAB)), number.rstrip(".").count(".") if numbered else 0)
        while open_levels and open_levels[-1] >= level:
            open_levels.pop()
        name = match["name"] if numbered else f"{number} {match['name']}"
        lines.append(Line(len(open_levels), " ".join(name.split()), marks.get(match["bullet"])))
        open_levels.append(level)
    return lines


def _numbers_are_an_outline(numbers: list[str]) -> bool:
    """Unlike the "3.3" of "3.3 V rail", an outline's numbers include a plain one or a first one."""
    return any(number.endswith((".", ")", ".1")) for number in numbers)
