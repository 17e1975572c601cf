"""What one cell says: its text, whether it says nothing, and its number."""

import html
import math
import re
import unicodedata
from contextlib import suppress

from acquisition.knowledge.number_text import parse_chance
from workspace.errors import InputError

_UNSEEN = re.compile(r"\x1b\[[0-9;]*m|_x000D_|[\x00-\x08\x0e-\x1f\x7f\u00ad\u200b\u2060\ufeff\ufffe\uffff]")
_BREAK = re.compile(r"<(?:br|/?li|/?p|/?[uo]l)\s*/?>", re.IGNORECASE)
_TAG = re.compile(r"</?(?:b|i|u|em|strong|span|code|kbd|a|font|div|sub|sup)(?:\s[^<>]*)?>", re.IGNORECASE)
_ENTITY = re.compile(r"&(?:[a-z]{2,8}|#[0-9]{2,5});")
_EMPHASIS = re.compile(r"(?<![\w*])(\*{1,3}|`)(?=\S)([^*`\n]+)(?<=\S)\1(?![\w*])")
_HYPERLINK = re.compile(r"\[([^\[\]\n]+)\]\([^()\s]+\)")
_WORD = re.compile(r"\w+|(?<!\w)-(?=\d)|[^\w\s.,;:!?()\[\]{}\"“”/\\*–—-]")
_JOINER = re.compile(r"['’]|(?<=[^\W\d])-(?=[^\W\d])")
_NOTHING = re.compile(
    r"[-–—_?./ ]*|n[/.]?a\.?|n/d|nan|null|nil|tb[dac]|unknown|not (applicable|available|known|defined)|#[a-z/0]+[!?]?"
    r"|none( (known|required|needed|identified|noted|at present|currently|yet))?"
    r"|no (\w+ )?(effects?|controls?|actions?|symptoms?|impact)( (required|needed))?"
)
_DITTO = re.compile(r"[\"″〃“”„^↑]{1,2}|''|-\"-|-do-|ditto|idem|same|\(?(same as|as|see) (above|before|previous)\)?")
_NUMBER = re.compile(r"([+-]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[+-]?\d{1,3})?) ?(%?)", re.ASCII)
_TICKS = {*"x×✓✔✅☑√●•■*+y", "yes", "true", "xx"}
_CROSSES = {"no", "n", "false", "○", "☐", "❌"}


def tidy(text: str) -> str:
    """Without unseen characters, doubled spaces or empty lines."""
    if not (text.isascii() and text.isprintable() and "_x" not in text):
        lines = unicodedata.normalize("NFC", _UNSEEN.sub("", text)).splitlines()
        return "\n".join(filter(None, map(one_line, lines)))
    return one_line(text)


def one_line(text: str) -> str:
    return " ".join(text.split())


def without_markup(text: str) -> str:
    """The words of a cell that was copied from a web page or written in Markdown."""
    if not any(mark in text for mark in "<&*`["):
        return text
    text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), _TAG.sub("", _BREAK.sub("\n", text)))
    return tidy(_EMPHASIS.sub(r"\2", _HYPERLINK.sub(r"\1", text)))


def key(text: str) -> str:
    """Equal for two wordings that differ only in letter case, spacing or punctuation."""
    return " ".join(_WORD.findall(_JOINER.sub("", text.casefold()))) or text


def says_nothing(text: str) -> bool:
    return len(text) < 40 and bool(_NOTHING.fullmatch(text.casefold().rstrip(".")))


def is_ditto(text: str) -> bool:
    return len(text) < 20 and bool(_DITTO.fullmatch(text.casefold().rstrip(".")))


def is_tick(text: str) -> bool:
    return text.casefold().rstrip("\ufe0f") in _TICKS


def number(text: str) -> float | None:
    """A bare number, with a decimal point or comma. A percent sign is the caller's to weigh."""
    match = len(text) < 40 and _NUMBER.fullmatch(unicodedata.normalize("NFKC", text).lower())
    if match and math.isfinite(value := float(match[1].replace(",", "."))):
        return value
    return None


def stated_chance(text: str) -> float | None:
    """A chance that needs no scale: "85%", "1 in 20", "probable" or "no"."""
    if text.casefold() in _CROSSES:
        return 0
    if (value := number(text)) is not None:
        return value / 100 if text[-1] in "%％" and 0 <= value <= 100 else None
    with suppress(InputError):
        return parse_chance(text) if len(text) < 40 else None
    return None


def as_name(text: str) -> str:
    name = one_line(text).rstrip(".,;: ") or one_line(text)
    first = name.partition(" ")[0]
    return name[0].upper() + name[1:] if first.replace("-", "").isalpha() and first.islower() else name


def column_letters(index: int) -> str:
    return (column_letters(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)
