"""Causes in a file that the project may already have under another wording."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from acquisition.knowledge.schema import CauseData, Knowledge
from acquisition.knowledge.similar_names import alike
from acquisition.knowledge.tables.lists import item_key

_MOST_OFFERED = 3
_COMMON_WORD = 100  # causes that have it; looking through them all for each new one would take quadratic time


class CauseMatch(NamedTuple):
    cause: CauseData  # of the file
    candidates: list[CauseData]  # of the project, likeliest first
    chosen: CauseData | None

    def __str__(self) -> str:
        if self.chosen:
            return f"“{self.cause.name}” is taken to be the project's “{self.chosen.name}”."
        return f"“{self.cause.name}” is added, but may be the project's “{self.candidates[0].name}”."


def match_causes(present: Knowledge, incoming: Knowledge, answers: Mapping[str, str]) -> list[CauseMatch]:
    """Names match unasked if they differ only in spelling or order, or one holds the other and a remedy agrees.

    A cause that the file also names in the project's own wording is no candidate: the file tells the two apart.
    """
    known = {item_key(name) for cause in present.causes for name in (cause.name, *cause.aliases)}
    named = {item_key(cause.name) for cause in incoming.causes}
    ours = {cause.id: cause for cause in _leaves(present) if item_key(cause.name) not in named}
    by_word = defaultdict(list)
    for cause in ours.values():
        for word in _words(cause):
            by_word[word].append(cause.id)
    our_remedies = _remedies(present)
    their_remedies = _remedies(incoming)
    matches = []
    for cause in _leaves(incoming):
        if item_key(cause.name) in known:
            continue
        near = {
            id_: ours[id_].name
            for word in sorted(_words(cause))
            if len(by_word[word]) < _COMMON_WORD
            for id_ in by_word[word]
        }
        respelt = alike(cause.name, near)
        holding = [id_ for id_ in near if _one_holds_other(_words(cause), _words(ours[id_]))]
        repaired = [id_ for id_ in near if our_remedies[id_] & their_remedies[cause.id]]
        sure = respelt or [id_ for id_ in holding if id_ in repaired]
        candidates = list(dict.fromkeys([*sure, *holding, *repaired]))[:_MOST_OFFERED]
        chosen = answers.get(cause.id, sure[0] if len(sure) == 1 else "")
        if candidates:
            matches.append(
                CauseMatch(cause, [ours[id_] for id_ in candidates], ours[chosen] if chosen in candidates else None)
            )
    return matches


def _leaves(knowledge: Knowledge) -> list[CauseData]:
    headings = {cause.parent for cause in knowledge.causes}
    return [cause for cause in knowledge.causes if cause.parent and cause.id not in headings]


def _words(cause: CauseData) -> set[str]:
    return set(item_key(cause.name).split())


def _one_holds_other(first: set[str], second: set[str]) -> bool:
    return min(len(first), len(second)) > 1 and (first <= second or second <= first)


def _remedies(knowledge: Knowledge) -> dict[str, set[str]]:
    remedies = defaultdict(set)
    for action in knowledge.actions:
        for fix in action.fixes:
            remedies[fix.cause].add(item_key(action.name))
    return remedies
