"""The tables in CSV, TSV, Markdown and pasted text."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from acquisition.knowledge import limits
from acquisition.knowledge.tables.cells import as_name, key, tidy, without_markup
from acquisition.knowledge.tables.grid import Allowance, Sheet, SheetRow
from acquisition.knowledge.tables.headings import is_plain_heading
from workspace.errors import InputError, TooLarge

_SEPARATORS = "\t;,|"
_SAMPLE_ROWS = 200
_RULE = re.compile(r"^(?=[^|\n]*\|)(?=[^-\n]*-)[-|:+ \t]+$", re.MULTILINE)
_FENCE = re.compile(r"^```\w*$", re.MULTILINE)
_BAR = re.compile(r"(?<!\\)\|")
_TITLE = re.compile(r"(?:#{1,6} +|\*\*(?=[^*]+\*\*:?$))(?:[\d.]+ )?(?:(?:problem|symptom|issue) ?\d*: )?(.+)", re.I)
_ESCAPED = re.compile(r"\\([|_#.()\[\]<>+!-])")


def read_text(data: bytes, markdown: bool) -> list[Sheet]:
    try:
        text = data.decode("utf-8-sig").replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        message = "This is not UTF-8 text. Save it as “CSV UTF-8” or as .xlsx."
        raise InputError(message, place=f"line {line}") from None
    if text.count("\n") > limits.MAX_CELLS // 4:
        raise TooLarge(f"A table may have {limits.MAX_ROWS:,} rows at most.")
    if sum(map(text.count, _SEPARATORS)) > 2 * limits.MAX_CELLS:
        raise TooLarge(f"A file may have {limits.MAX_CELLS:,} cells at most.")
    if _RULE.search(text) and (markdown or _separator(text) == "|") and (sheets := _markdown_tables(text)):
        return sheets
    separator = _separator(text := _FENCE.sub("", text))
    return [Sheet("", Allowance().rows(_records(text, separator)), separator)]


def _separator(text: str) -> str:
    """The one that yields a row of headings, or else the most rows of one width."""

    def merit(separator: str) -> tuple[int, int]:
        sample = io.StringIO(text[: csv.field_size_limit()])
        rows = list(islice(csv.reader(sample, delimiter=separator, skipinitialspace=True), _SAMPLE_ROWS))
        headings = max((len({*filter(is_plain_heading, row[:50])}) for row in rows[: limits.HEADER_WITHIN]), default=0)
        widths = Counter(len(row) for row in rows if len(row) > 1)
        return headings if headings > 1 else 0, max(widths.values(), default=0)

    return max(_SEPARATORS, key=merit)


def _records(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    # Otherwise the spaces are kept: they indent sub-causes, and show where a comma belongs to the text.
    spaced = text.count(f"{separator} ") > 0.8 * text.count(separator) or f'{separator} "' in text
    end = "\ud800"  # decoded text cannot hold it, so it ends up inside a cell only if a quote is never closed
    reader = csv.reader(io.StringIO(f"{text}\n{end}"), delimiter=separator, skipinitialspace=spaced)
    number = 0
    try:
        for number, cells in enumerate(reader, 1):
            if cells == [end]:
                return
            if not (cells and cells[-1].endswith(end)):
                yield number, cells
    except csv.Error:
        message = f'A cell may hold {limits.MAX_CELL_LENGTH:,} characters at most. Is a closing quote (") missing?'
        raise TooLarge(message, place=f"row {number + 1}") from None
    raise InputError('A quote (") opens a cell here and is never closed.', place=f"row {number}")


def _markdown_tables(text: str) -> list[Sheet]:
    """Tables with the same headings are one sheet, since manuals repeat one under each problem or part."""
    allowance, lines = Allowance(), text.split("\n")
    tables: dict[tuple[str, ...], list[SheetRow]] = {}
    section, at = "", 0
    while at < len(lines):
        line, start, at = lines[at].strip(), at, at + 1
        if "|" in line and at < len(lines) and _RULE.match(lines[at]):
            while at < len(lines) and "|" in lines[at]:
                at += 1
            numbered = ((n + 1, _markdown_cells(lines[n])) for n in range(start, at) if not _RULE.match(lines[n]))
            if rows := allowance.rows(numbered, section):
                table = tables.setdefault(tuple(map(key, rows[0].cells)), rows[:1])
                table += rows[1:]
            if len(tables) > limits.MAX_SHEETS or any(len(rows) > limits.MAX_ROWS for rows in tables.values()):
                raise TooLarge(f"A file may have {limits.MAX_SHEETS} kinds of table, of {limits.MAX_ROWS:,} rows each.")
        elif len(line) < 300 and (title := _TITLE.fullmatch(line)):
            section = as_name(without_markup(tidy(title[1])).strip("*#: "))
    return [Sheet(f"Table on line {rows[0].number}", rows) for rows in tables.values()]


def _markdown_cells(line: str) -> list[str]:
    cells = _BAR.split(line.strip().removeprefix("|"), limits.MAX_COLUMNS + 1)
    return [_ESCAPED.sub(r"\1", cell.strip()) for cell in cells]
