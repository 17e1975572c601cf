"""Telling a reworded entry in our own sheet from one that was removed while another was added."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from itertools import islice, product
from typing import NamedTuple

from rapidfuzz import fuzz, utils

from acquisition.knowledge.similar_names import plain
from acquisition.knowledge.tables.own_format import fingerprint
from acquisition.knowledge.tables.own_lines import SheetLine

_SIMILAR = 60  # of 100
_MOST_COMPARED = 1_000  # pairs in one cell, since their number grows with the square of its entries


class Rewording(NamedTuple):
    id: str
    text: str
    old_print: str  # the fingerprint of the text that it replaces
    line: SheetLine  # the first that has it


def rewordings(
    lines: Iterable[SheetLine], columns: Sequence[str], names: Mapping[str, str], name_in: Callable[[str], str]
) -> list[Rewording]:
    """Of the things in `names`, by id, those that one and the same text has replaced wherever the sheet listed them.

    `name_in` strips a text of what may differ from cell to cell, such as the state in "Superheat: low".
    """
    ids = {fingerprint(id_): id_ for id_ in names}
    still_written: set[str] = set()
    still_listed: set[str] = set()
    uses: Counter[str] = Counter()
    written_instead: dict[str, list[set[str]]] = defaultdict(list)
    found: dict[str, Rewording] = {}
    for line, then, written in _cells(lines, columns):
        still_written.update(written)
        still_listed.update(id_ for old, id_ in then.items() if old in written)
        uses.update(plain(name_in(text)) for text in written.values())
        removed = {old: ids[id_] for old, id_ in then.items() if old not in written and id_ in ids}
        for id_ in removed.values():
            written_instead[id_].append({fingerprint(name_in(written[new])) for new in written.keys() - then.keys()})
        old_names = {old: names[id_] for old, id_ in removed.items()}
        for old, new in _pairs(list(then), written, old_names).items():
            found.setdefault(removed[old], Rewording(removed[old], written[new], old, line))

    def holds_everywhere(rewording: Rewording) -> bool:
        name = name_in(rewording.text)
        new = fingerprint(name)
        cells = written_instead[rewording.id]
        is_kept = rewording.old_print in still_written or fingerprint(rewording.id) in still_listed
        if is_kept or not all(new in added for added in cells):
            return False
        # An unlike text that other rows gain too is something new.
        return uses[plain(name)] == len(cells) or _likeness(names[rewording.id], name) >= _SIMILAR

    return list(filter(holds_everywhere, found.values()))


def _likeness(first: str, second: str) -> float:
    return fuzz.token_sort_ratio(first, second, processor=utils.default_process)


def _cells(
    lines: Iterable[SheetLine], columns: Sequence[str]
) -> Iterator[tuple[SheetLine, Mapping[str, str], dict[str, str]]]:
    for line in lines:
        for column in columns:
            if column in line.texts:
                yield line, line.reference.lists[column] if line.reference else {}, line.entries(column)


def _pairs(then: list[str], written: Mapping[str, str], removed: Mapping[str, str]) -> dict[str, str]:
    """In one cell, which new entry stands for which removed one: a similar text, or else the one in its place.

    Entries are given by their fingerprints, and the mappings hold their texts.
    """
    added = {new: text for new, text in written.items() if new not in then} if removed else {}
    if not added:
        return {}
    compared = islice(product(removed, added), _MOST_COMPARED)
    scores = [(_likeness(removed[old], added[new]), old, new) for old, new in compared]
    similar = [(old, new) for score, old, new in sorted(scores, key=lambda scored: -scored[0]) if score >= _SIMILAR]
    pairs: dict[str, str] = {}
    for old, new in (*similar, *_in_the_same_place(then, list(written))):
        if old in removed and old not in pairs and new in added:
            pairs[old] = new
            del added[new]
    return pairs


def _in_the_same_place(then: list[str], now: list[str]) -> Iterator[tuple[str, str]]:
    for kind, old_start, old_end, new_start, new_end in SequenceMatcher(a=then, b=now).get_opcodes():
        if kind == "replace":
            yield from zip(then[old_start:old_end], now[new_start:new_end], strict=False)
