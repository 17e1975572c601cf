"""What a preview shows of the knowledge that would result."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from acquisition.knowledge.name_lists import quoted_list
from acquisition.knowledge.number_text import amount_in_words, chance_in_words
from acquisition.knowledge.schema import CauseData, Knowledge, ObservationData, OnlyWhen
from acquisition.knowledge.tables.changes import changes_between, losses_between, renamings_between
from acquisition.knowledge.tables.own_format import HEADINGS, LISTS, CauseRow, cause_rows

_MOST_SHOWN, _ALL_OPEN = 3_000, 60


@dataclass
class PreviewBranch:
    row: CauseRow
    new: bool
    changes: Sequence[str]
    open: bool
    numbers: Sequence[tuple[str, str]]
    below: list["PreviewBranch"] = field(default_factory=list)

    @property
    def entries(self) -> list[tuple[str, str]]:
        texts = {name: "; ".join(self.row.lists[name].values()) for name in LISTS} | {"remarks": self.row.cause.remarks}
        return [*((HEADINGS[name], text) for name, text in texts.items() if text), *self.numbers]


class _NumbersInWords:
    def __init__(self, knowledge: Knowledge) -> None:
        self._names = {entry.id: entry.name for entry in _entries(knowledge)}
        self._links = defaultdict(list)
        for link in knowledge.links:
            self._links[link.cause].append(link)

    def of(self, cause: CauseData) -> list[tuple[str, str]]:
        links = self._links[cause.id]
        shown = [f"{self._names[link.item]} {sum(link.strength):.0%}" for link in links if link.strength]
        texts = {
            "Readings": "; ".join(f"{self._names[link.item]} {link.shows}" for link in links if link.shows),
            "Only for": _models_in(cause.only_when),
            "Rate": chance_in_words(sum(cause.base)) if cause.base and cause.parent else "",
            "Harm": amount_in_words(cause.harm) if cause.harm is not None else "",
            "How often each shows": "; ".join(shown),
        }
        return [(heading, text) for heading, text in texts.items() if text]


class PreviewTree:
    """The resulting tree. In a merge it holds only the causes that change, under their headings."""

    def __init__(self, knowledge: Knowledge, present: Knowledge | None) -> None:
        before, rows = present or Knowledge(causes=()), cause_rows(knowledge, exact=False)
        changes = changes_between(present, knowledge) if present else {}
        wanted = set(changes) if present else {row.cause.id for row in rows}
        for row in reversed(rows):
            if row.cause.id in wanted and row.cause.parent:
                wanted.add(row.cause.parent)
        shown = [row for row in rows if row.cause.id in wanted]
        self.not_shown = max(0, len(shown) - _MOST_SHOWN)
        branches: dict[str | None, PreviewBranch] = {}
        numbers = _NumbersInWords(knowledge)
        for at, row in enumerate(shown[:_MOST_SHOWN]):
            said = changes.get(row.cause.id)
            leads_the_way = at == row.depth  # the first branch is open to its end, as an example
            branch = PreviewBranch(
                row, said == [], said or (), len(shown) <= _ALL_OPEN or leads_the_way, numbers.of(row.cause)
            )
            if row.cause.parent:
                branches[row.cause.parent].below.append(branch)
            branches[row.cause.id] = branch
        self.top = list(branches.values())[:1]
        self.completions = list(_completions(before, knowledge))
        self.has_changes = bool(self.top or self.completions)
        kept = {each.id for each in knowledge.observations}
        self.counts = [
            (_leaves(knowledge, before), "cause"),
            (len(kept - {each.id for each in before.observations}), "observation"),
            (len(knowledge.actions) - len(before.actions), "action"),
        ]
        self.changed = sum(map(bool, changes.values()))
        self.renamings = renamings_between(before, knowledge)
        # A symptom that is gone has become the state of a reading, which the preview says elsewhere.
        joined = {each.id for each in before.observations} - kept
        links = tuple(link for link in before.links if link.item not in joined)
        self.losses = losses_between(before.model_copy(update={"links": links}), knowledge)


def _completions(before: Knowledge, after: Knowledge) -> Iterator[str]:
    """What entries gain that no row of the tree shows."""
    earlier = {entry.id: entry for entry in _entries(before)}
    for entry in _entries(after):
        old = earlier.get(entry.id, entry)
        if entry.only_when != old.only_when:
            yield f"“{entry.name}” applies to {_models_in(entry.only_when) or 'all models'}."
        if entry.aliases != old.aliases:
            yield f"“{entry.name}” is also called {quoted_list(entry.aliases)}."
        if isinstance(entry, ObservationData) and isinstance(old, ObservationData):
            if entry.ranges != old.ranges:
                yield f"“{entry.name}” gets its ranges, and can be answered with a number."
            if entry.states != old.states:
                yield f"“{entry.name}” can be {quoted_list(entry.state_labels or entry.states)}."


def _entries(knowledge: Knowledge) -> list[CauseData | ObservationData]:
    return [*knowledge.causes, *knowledge.observations]


def _models_in(only_when: OnlyWhen) -> str:
    return "; ".join(", ".join(states) for states in only_when.values())


def _leaves(knowledge: Knowledge, before: Knowledge) -> int:
    headings = {cause.parent for cause in knowledge.causes}
    return len({cause.id for cause in knowledge.causes} - headings - {cause.id for cause in before.causes})
