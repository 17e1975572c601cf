"""The tables on one page of a PDF: those with ruled cells, and those that stand in columns under their headings."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from pdfplumber.utils import cluster_objects

BULLET = re.compile(r"[-–•·▪●◦*\uf0b7]\s|\(?(?:\d{1,2}|[a-h])[.)]\s")
_SLACK = 3  # points by which things may miss each other and still be in line
_LONGEST_HEADING = 30

Phrases = list[dict[str, Any]]  # of one printed line: runs of words with only ordinary spaces between them


class PlacedTable(NamedTuple):
    top: float
    bottom: float
    columns: list[float]  # where each begins
    rows: list[list[str]]

    def holds(self, line: dict[str, Any]) -> bool:
        return self.top - _SLACK <= line["top"] < self.bottom


def joined_lines(lines: Sequence[str]) -> str:
    """Printed lines as running text. A break stays before a bullet, and after a full stop."""
    text = ""
    for line in filter(None, lines):
        if not text or (text[-1] > "\u2e80" and line[0] > "\u2e80"):  # Chinese and Japanese have no spaces
            text += line
        elif BULLET.match(line) or (text.endswith(".") and line[0].isupper()):
            text += f"\n{line}"
        elif re.search(r"\w-$", text):
            text = text.removesuffix("-") + line if line[0].islower() else text + line
        else:
            text += f" {line}"
    return text


def tables_on(page: Any, cues: re.Pattern[str], carried_columns: Sequence[float]) -> list[PlacedTable]:
    ruled = [_ruled(table) for table in page.find_tables() if len(table.rows[0].cells) > 1]
    ruled = [table for table in ruled if any(map(any, table.rows))]
    words = [word for word in page.extract_words() if not any(table.holds(word) for table in ruled)]
    lines = [_phrases(line) for line in cluster_objects(words, "top", _SLACK)]
    rules = sorted(edge["top"] for edge in page.horizontal_edges)
    return [*ruled, *_unruled(lines, cues, [] if ruled else list(carried_columns), rules)]


def _ruled(table: Any) -> PlacedTable:
    """A cell that spans rows says the same in each."""
    rows: list[list[str]] = []
    bottoms: dict[int, float] = {}
    for row, texts in zip(table.rows, table.extract(), strict=True):
        cells = [joined_lines((text or "").split("\n")) for text in texts]
        for column, box in enumerate(row.cells):
            if box:
                bottoms[column] = box[3]
            elif bottoms.get(column, 0) > row.bbox[1] + _SLACK:
                cells[column] = rows[-1][column]
        rows.append(cells)
    return PlacedTable(table.bbox[1], table.bbox[3], sorted({cell[0] for cell in table.cells}), rows)


def _phrases(words: Phrases) -> Phrases:
    phrases: Phrases = []
    for word in sorted(words, key=lambda word: word["x0"]):
        if phrases and word["x0"] - phrases[-1]["x1"] < 0.6 * word["height"]:
            phrases[-1] |= {"text": f"{phrases[-1]['text']} {word['text']}", "x1": word["x1"]}
        else:
            phrases.append(word)
    return phrases


def _unruled(
    lines: Sequence[Phrases], cues: re.Pattern[str], columns: list[float], rules: Sequence[float]
) -> Iterator[PlacedTable]:
    """A table begins at a line of headings, and ends before a line that runs across its columns or is set larger."""
    runs: list[tuple[list[float], list[Phrases]]] = [(columns, [])]
    for line in lines:
        columns, run = runs[-1]
        texts = [phrase["text"] for phrase in line]
        is_short = len(line) > 1 and max(map(len, texts)) <= _LONGEST_HEADING
        if is_short and not (columns and run) and any(map(cues.search, texts)):
            runs.append(([phrase["x0"] - _SLACK for phrase in line], [line]))
        elif columns and _fits(line, columns) and (not run or line[0]["height"] < run[0][0]["height"] + 1):
            run.append(line)
        else:
            runs.append(([], []))
    for columns, run in runs:
        if sum(len(line) > 1 for line in run) > 1:
            yield PlacedTable(run[0][0]["top"], run[-1][0]["bottom"], columns, _rows(run, columns, rules))


def _fits(line: Phrases, columns: Sequence[float]) -> bool:
    return not any(phrase["x0"] < start < phrase["x1"] - _SLACK for phrase in line for start in columns[1:])


def _rows(lines: Sequence[Phrases], columns: Sequence[float], rules: Sequence[float]) -> list[list[str]]:
    """Rows are parted by rules, or else by wider spacing, or else begin where no cell goes on in lower case."""
    steps = list(pairwise(line[0]["top"] for line in lines))
    closest = min(below - above for above, below in steps)
    ruled = [bisect_right(rules, above) < bisect_right(rules, below) for above, below in steps]
    spaced = [below - above > closest + 1.5 for above, below in steps]
    capitals = [not any(phrase["text"][0].islower() for phrase in line) for line in lines[1:]]
    starts = next((signs for signs in (ruled, spaced) if any(signs[1:])), capitals)
    rows: list[list[list[str]]] = []
    for line, is_start in zip(lines, [True, *starts], strict=True):
        if is_start:
            rows.append([[] for _ in columns])
        for phrase in line:
            rows[-1][max(0, bisect_right(columns, phrase["x0"]) - 1)].append(phrase["text"])
    return [[joined_lines(cell) for cell in row] for row in rows]
