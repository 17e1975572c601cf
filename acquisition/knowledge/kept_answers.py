"""Which of an observation's new answers are old ones. An answer that stays keeps its id, and so its numbers."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from acquisition.knowledge.identifiers import make_id
from acquisition.knowledge.schema import YES


class Regrading(NamedTuple):
    """The labels before and after, each with the normal one first. The answers of a context have no normal one."""

    old: Sequence[str]
    new: Sequence[str]
    has_normal: bool = True

    def evident(self) -> dict[str, str]:
        """The new label of each old one that is kept, moved, or beyond doubt reworded."""
        by_letters = {label.casefold(): label for label in self.new}
        kept = {label: by_letters[label.casefold()] for label in self.old if label.casefold() in by_letters}
        gone = [place for place, label in enumerate(self.old) if label not in kept]
        fresh = [place for place, label in enumerate(self.new) if label not in kept.values()]
        normal = {0} if self.has_normal else set()
        reworded = gone if gone == fresh else normal.intersection(gone, fresh)
        return kept | {self.old[place]: self.new[place] for place in reworded}

    def fresh(self) -> list[str]:
        known = self.evident().values()
        return [label for label in self._abnormal(self.new) if label not in known]

    def unclear(self) -> list[str]:
        """The old labels that may have been removed, or reworded as any of the fresh ones."""
        if not self.fresh() or self._abnormal(self.old) == [YES]:  # a plain yes covers all the grades that replace it
            return []
        evident = self.evident()
        return [label for label in self._abnormal(self.old) if label not in evident]

    def _abnormal(self, labels: Sequence[str]) -> list[str]:
        return list(labels[1:] if self.has_normal else labels)

    def states(self, old_states: Sequence[str], reworded: Mapping[str, str]) -> list[str]:
        """The ids of the new answers. `reworded` has the new labels of unclear ones."""
        old_ids = dict(zip(self.old, old_states, strict=True))
        ids = {new: old_ids[old] for old, new in {**reworded, **self.evident()}.items()}
        for label in self.new:
            ids.setdefault(label, make_id(label.casefold(), {*old_states, *ids.values()}))
        return [ids[label] for label in self.new]
