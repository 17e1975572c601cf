"""An indented list, as people paste it from a document or a spreadsheet."""

import re
from typing import NamedTuple

from acquisition.knowledge.schema import Mark

_LINE = re.compile(r"(?P<indent>\s*)(?:(?P<bullet>[-+−*•◦▪‣·–])\s+|(?P<number>\d+(?:\.\d+)*[.)]?)\s+)?(?P<name>.*)")
_TAB = 4


class Line(NamedTuple):
    depth: int
    name: str
    mark: Mark | None = None


def parse_outline(text: str) -> list[Line]:
    """Depth starts at 0 and grows by one at most. Each column of a spreadsheet is one level deeper."""
    matches = [match for line in text.splitlines() if (match := _LINE.fullmatch(line)) and match["name"].strip()]
    marks: dict[str, Mark] = {"+": "+", "−": "-"}
    if any(match["bullet"] == "+" for match in matches):
        marks["-"] = "-"  # and otherwise only a bullet
    numbered = _numbers_are_an_outline([match["number"] for match in matches if match["number"]])
    lines: list[Line] = []
    path: list[tuple[tuple[int, int], str]] = []  # the level and name of each open heading
    for match in matches:
        number, indent = match["number"] or "", len(match["indent"].expandtabs(_TAB))
        cells = (match["name"] if numbered else f"{number} {match['name']}").rstrip().split("\t")
        for column, cell in enumerate(cells):
            level = (indent + column * _TAB, number.rstrip(".").count(".") if numbered else 0)
            name = " ".join(cell.split())
            if not name or (column < len(cells) - 1 and (level, name) in path):  # a heading repeated in each row
                continue
            while path and path[-1][0] >= level:
                path.pop()
            lines.append(Line(len(path), name, marks.get(match["bullet"])))
            path.append((level, name))
    return lines


def _numbers_are_an_outline(numbers: list[str]) -> bool:
    """Unlike those of "12 V rail" and "3.3 V rail", an outline's have a closing sign, or a "1.1" under a "1"."""
    return any(number.endswith((".", ")")) for number in numbers) or {"1", "1.1"} <= set(numbers)
