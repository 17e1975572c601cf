"""What a preview shows of the knowledge that would result."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from acquisition.knowledge.schema import Knowledge
from acquisition.knowledge.tables.changes import changes_between, losses_between, renamings_between
from acquisition.knowledge.tables.own_format import HEADINGS, LISTS, CauseRow, cause_rows

_MOST_SHOWN, _ALL_OPEN = 3_000, 60


@dataclass
class PreviewBranch:
    row: CauseRow
    new: bool
    changes: Sequence[str]
    open: bool
    below: list["PreviewBranch"] = field(default_factory=list)

    @property
    def entries(self) -> list[tuple[str, str]]:
        texts = {name: "; ".join(self.row.lists[name].values()) for name in LISTS} | {"remarks": self.row.cause.remarks}
        return [(HEADINGS[name], text) for name, text in texts.items() if text]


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
        for at, row in enumerate(shown[:_MOST_SHOWN]):
            said = changes.get(row.cause.id)
            leads_the_way = at == row.depth  # the first branch is open to its end, as an example
            branch = PreviewBranch(row, said == [], said or (), len(shown) <= _ALL_OPEN or leads_the_way)
            if row.cause.parent:
                branches[row.cause.parent].below.append(branch)
            branches[row.cause.id] = branch
        self.top = list(branches.values())[:1]
        self.counts = [
            (_leaves(knowledge, before), "cause"),
            (len(knowledge.observations) - len(before.observations), "observation"),
            (len(knowledge.actions) - len(before.actions), "action"),
        ]
        self.changed = sum(map(bool, changes.values()))
        self.renamings = renamings_between(before, knowledge)
        self.losses = losses_between(before, knowledge)


def _leaves(knowledge: Knowledge, before: Knowledge) -> int:
    headings = {cause.parent for cause in knowledge.causes}
    return len({cause.id for cause in knowledge.causes} - headings - {cause.id for cause in before.causes})
