"""The tree of causes: its order, its marks and who lies under whom."""

from collections.abc import Iterable
from typing import Protocol, cast

from acquisition.knowledge.limits import MAX_DEPTH
from acquisition.knowledge.schema import Mark
from workspace.errors import InputError, TooLarge


class CauseLike(Protocol):
    @property
    def id(self) -> str: ...
    @property
    def name(self) -> str: ...
    @property
    def parent(self) -> str | None: ...
    @property
    def mark(self) -> str | None: ...


class Hierarchy:
    """Built in linear time. Raises InputError unless the causes form one tree."""

    def __init__(self, causes: Iterable[CauseLike]) -> None:
        by_id = {cause.id: cause for cause in causes}
        self.parent = {id_: cause.parent for id_, cause in by_id.items()}
        self.root = _only_root(by_id)
        self.children = _children(by_id)
        self.depth = self._walk(by_id)
        self.order = tuple(self.depth)  # as an outline is read: each heading, then all that is under it
        self.leaves = tuple(id_ for id_ in self.order if self.is_leaf(id_))
        self.marks = {id_: cast(Mark, by_id[id_].mark or self._usual_mark(id_)) for id_ in self.order}
        self.diagnoses = tuple(id_ for id_ in self.order if self.marks[id_] == "+")
        self.eligible = set(self.diagnoses)
        self._position = {id_: position for position, id_ in enumerate(self.order)}
        self._size = dict.fromkeys(self.order, 1)
        for id_ in reversed(self.order):
            heading = self.parent[id_]
            if heading is not None:
                self._size[heading] += self._size[id_]
                if id_ in self.eligible:
                    self.eligible.add(heading)

    def __contains__(self, id_: object) -> bool:
        return id_ in self.parent

    def is_leaf(self, cause: str) -> bool:
        return not self.children[cause]

    def size(self, cause: str) -> int:
        return self._size[cause]

    def subtree(self, cause: str) -> tuple[str, ...]:
        """The cause and all that is under it, in outline order."""
        start = self._position[cause]
        return self.order[start : start + self._size[cause]]

    def is_under(self, cause: str, heading: str) -> bool:
        """Whether the cause is a proper sub-cause of the heading, at any depth."""
        return 0 < self._position[cause] - self._position[heading] < self._size[heading]

    def ancestors(self, cause: str) -> list[str]:
        """The headings above the cause, nearest first."""
        above = []
        heading = self.parent[cause]
        while heading is not None:
            above.append(heading)
            heading = self.parent[heading]
        return above

    def _usual_mark(self, cause: str) -> Mark:
        return "+" if self.is_leaf(cause) else "abstract"

    def _walk(self, causes: dict[str, CauseLike]) -> dict[str, int]:
        depths: dict[str, int] = {}
        waiting = [(self.root, 0)]
        while waiting:
            id_, depth = waiting.pop()
            if depth > MAX_DEPTH:
                raise TooLarge(f"The hierarchy is more than {MAX_DEPTH} levels deep.", place=f"cause {id_}")
            depths[id_] = depth
            waiting.extend((child, depth + 1) for child in reversed(self.children[id_]))
        for id_, cause in causes.items():
            if id_ not in depths:
                raise InputError(
                    f"The headings above “{cause.name}” go round in a circle and never reach the overall problem.",
                    place=f"cause {id_}",
                    field="parent",
                )
        return depths


def _only_root(causes: dict[str, CauseLike]) -> str:
    roots = [cause for cause in causes.values() if cause.parent is None]
    if not roots:
        raise InputError("One cause, the overall problem, must have no parent.", place="causes")
    if len(roots) > 1:
        raise InputError(
            f"“{roots[0].name}” and “{roots[1].name}” both have no parent. Only the overall problem may have none.",
            place=f"cause {roots[1].id}",
            field="parent",
        )
    return roots[0].id


def _children(causes: dict[str, CauseLike]) -> dict[str, list[str]]:
    children: dict[str, list[str]] = {id_: [] for id_ in causes}
    for id_, cause in causes.items():
        if cause.parent is None:
            continue
        if cause.parent not in children:
            raise InputError(f"Its parent “{cause.parent}” is not a cause.", place=f"cause {id_}", field="parent")
        children[cause.parent].append(id_)
    return children
