"""Knowledge under construction, in which the same wording in the same place is the same thing."""

from collections import defaultdict
from dataclasses import dataclass, field

from acquisition.knowledge.guesses import SOMETHING_ELSE
from acquisition.knowledge.identifiers import make_id
from acquisition.knowledge.limits import MAX_CAUSES, MAX_NAME_LENGTH, MAX_TEXT_LENGTH
from acquisition.knowledge.schema import (
    CONTINUE,
    ActionData,
    CauseData,
    FixData,
    Knowledge,
    LinkData,
    Mark,
    ObservationData,
    Role,
)
from acquisition.knowledge.slots import Slot
from acquisition.knowledge.tables.cells import key
from acquisition.knowledge.tables.lists import check_entries, item_key
from acquisition.knowledge.tables.scales import rates
from workspace.errors import TooLarge


@dataclass
class DraftCause:
    id: str
    name: str
    parent: str | None
    mark: Mark | None = None
    question: str = ""
    weight: float | None = None
    harm: float | None = None
    remarks: dict[str, None] = field(default_factory=dict)
    links: dict[str, tuple[Role, float | None]] = field(default_factory=dict)  # by item
    actions: dict[str, None] = field(default_factory=dict)


class Assembly:
    def __init__(self, problem: str) -> None:
        self.causes: dict[str, DraftCause] = {}
        self.actions: dict[str, ActionData] = {}
        self._observations: dict[str, ObservationData] = {}
        self._by_wording: dict[tuple[str, ...], str] = {}
        self._ids: set[str] = set()
        self._action_ids = {CONTINUE}
        self._entries = 0
        self.root = self.cause(problem, None)

    def cause(self, name: str, heading: DraftCause | None) -> DraftCause:
        id_ = self._id(name, self._ids, "cause", heading.id if heading else "", key(name))
        if id_ not in self.causes:
            self.causes[id_] = DraftCause(id_, _fitted(name), heading.id if heading else None)
            if len(self.causes) > MAX_CAUSES:
                raise TooLarge(f"A table may give {MAX_CAUSES:,} causes and headings at most.")
        return self.causes[id_]

    def observation(self, name: str) -> str:
        id_ = self._id(name, self._ids, "observation", item_key(name))
        if id_ not in self._observations:
            self._observations[id_] = ObservationData(id=id_, name=_fitted(name))
        return id_

    def action(self, name: str, scope: str, workaround: bool) -> str:
        """Actions of one wording are one only within a scope: each part has its own seal to replace."""
        id_ = self._id(name, self._action_ids, "action", scope, key(name))
        if id_ not in self.actions:
            self.actions[id_] = ActionData(
                id=id_, name=_fitted(name), workaround=workaround, kind="recovery" if workaround else "repair"
            )
        return id_

    def _id(self, name: str, taken: set[str], *wording: str) -> str:
        self.count(1)
        if wording not in self._by_wording:
            self._by_wording[wording] = make_id(name, taken)
            taken.add(self._by_wording[wording])
        return self._by_wording[wording]

    def count(self, entries: int) -> None:
        self._entries += entries
        check_entries(self._entries)

    def children(self) -> dict[str | None, list[DraftCause]]:
        children = defaultdict(list)
        for cause in self.causes.values():
            children[cause.parent].append(cause)
        return dict(children)

    def knowledge(self) -> Knowledge:
        children, fixes = self.children(), defaultdict(list)
        bases = rates({id_: cause.weight for id_, cause in self.causes.items() if id_ not in children})
        bases[self.root.id] = SOMETHING_ELSE
        causes, links = [], []
        for id_, cause in self.causes.items():
            causes.append(_finished(cause, bases.get(id_), None if id_ in children else cause.harm))
            for item, (role, strength) in cause.links.items():
                links.append(LinkData(cause=id_, item=item, role=role, strength=(strength,) if strength else None))
            for action in cause.actions:
                fixes[action].append(FixData(cause=id_))
        guessed = [Slot("base", id_) for id_ in bases] + [Slot("harm", c.id) for c in causes if c.harm is not None]
        return Knowledge(
            name=self.root.name,
            causes=tuple(causes),
            observations=tuple(self._observations.values()),
            links=tuple(links),
            actions=tuple(
                action.model_copy(update={"fixes": tuple(fixes[id_])}) for id_, action in self.actions.items()
            ),
            guessed=tuple(map(str, guessed)),
        )


def _finished(cause: DraftCause, base: float | None, harm: float | None) -> CauseData:
    return CauseData(
        id=cause.id,
        name=cause.name,
        parent=cause.parent,
        mark=cause.mark,
        question=cause.question,
        base=None if base is None else (base,),
        harm=harm,
        remarks=_fitted("\n".join(cause.remarks), MAX_TEXT_LENGTH),
    )


def _fitted(text: str, most: int = MAX_NAME_LENGTH) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"
