"""Whether a piece of advice repairs a fault, looks for one, or only prevents and records."""

import re
from typing import Literal

from acquisition.knowledge.tables.cells import key

Use = Literal["repair", "test", "remark"]


def _any_of(phrases: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{phrases.replace(', ', '|')})\b", re.IGNORECASE)


_ROUTINE = _any_of(
    r"regular(ly)?, periodic\w*, routine\w*, schedul\w+, prevent[a]?t?ive, daily, weekly, monthly, quarterly, "
    r"(bi-?)?annual\w*, yearly, intervals?, (every|each) (\d\w*|shift|day|week|month|year|service), "
    r"\d+\W{0,2}(h|hrs?|hours?|km)?\W{0,2}service, training, train (the )?(staff|operators?|users?), sops?, audit\w*, "
    r"checklists?, record.?keeping, keep (a )?(records?|logs?), redesign, redundan\w+, upon \w+ failure"
)
_RECORDING = _any_of(r"^(record|document|log(?! (in|out|on|off))|monitor|track|educate|train|consider|avoid|prevent)")
_REPAIRING = _any_of(
    r"replac\w+, repair\w*, (re-?)?(clean|tighten|adjust|align|calibrate|seal|fit|seat|fill|charge|torque|program), "
    r"re-?(set|start|boot|paint|print|work|build|new|place|connect|position|install|wire|solder|move|flash|load|try), "
    r"fix, flush, drain, bleed, clear, unblock, lubricate, grease, change, swap, top up, secure, free, weld, correct, "
    r"patch, straighten, sharpen, prime, purge, restore, overhaul, stop, abort, shut, switch (to|off|on), isolate"
)
_LOOKING = _any_of(
    r"^(check|inspect|test|measure|verify|examine|investigate|look|listen), ^perform .{0,40}(test|check)"
)
_VAGUE_WORDS = (
    "replace replacement repair clean adjust tighten fix check inspect inspection test testing visual visually "
    "part parts component unit item it them the a as if when or and necessary needed required worn faulty "
    "defective damaged new with renew reset refill lubricate recalibrate calibrate realign change operator manual "
)
_VAGUE = frozenset(_VAGUE_WORDS.split())


def is_routine(text: str) -> bool:
    return bool(_ROUTINE.search(text) or _RECORDING.search(text))


def use_of(text: str, *, recommended: bool) -> Use:
    """A manual's remedy is taken as a repair unless it is routine. An FMEA's recommendation has to sound like one."""
    repairs = _REPAIRING.search(text)
    if is_routine(text) and (recommended or not repairs or repairs.start() > 0):
        return "remark"
    if recommended:
        return "repair" if repairs else "remark"
    return "test" if _LOOKING.search(text) and not repairs else "repair"


def is_vague(text: str) -> bool:
    """“Replace” and “Visual inspection” mean something else in each row."""
    return _VAGUE.issuperset(key(text).split())
