"""Knowledge under construction, in which the same wording in the same place is the same thing."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from acquisition.knowledge.guesses import MOST_GUESSED_FAULTS, SOMETHING_ELSE
from acquisition.knowledge.identifiers import make_id
from acquisition.knowledge.limits import MAX_CAUSES, MAX_NAME_LENGTH, MAX_STATES, MAX_TEXT_LENGTH
from acquisition.knowledge.schema import (
    CONTINUE,
    ActionData,
    CauseData,
    FixData,
    Knowledge,
    LinkData,
    Mark,
    ObservationData,
    OnlyWhen,
)
from acquisition.knowledge.slots import Slot, strength_slot
from acquisition.knowledge.tables.cells import code_in, key
from acquisition.knowledge.tables.lists import check_entries, item_key
from acquisition.knowledge.tables.scales import strength_among
from workspace.errors import TooLarge

CODES = "Codes"  # the group of observations
MODEL = "Model"
OTHER_MODEL = "Other"


@dataclass
class DraftCause:
    id: str
    name: str
    parent: str | None
    mark: Mark | None = None
    question: str = ""
    is_mode: bool = False
    is_title: bool = False
    rate: float | None = None
    harm: float | None = None
    remarks: dict[str, None] = field(default_factory=dict)
    links: dict[str, LinkData] = field(default_factory=dict)  # by item
    problems: set[str] = field(default_factory=set)  # the items under which a manual lists it
    actions: dict[str, None] = field(default_factory=dict)


class Assembly:
    def __init__(self, problem: str) -> None:
        self.causes: dict[str, DraftCause] = {}
        self.actions: dict[str, ActionData] = {}
        self.observations: dict[str, ObservationData] = {}
        # By cause or observation, the models that each of its rows names. An empty list stands for all.
        self.models: dict[str, list[list[str]]] = defaultdict(list)
        self._by_wording: dict[tuple[str, ...], str] = {}
        self._by_code: dict[str, str] = {}
        self._ids: set[str] = set()
        self._action_ids = {CONTINUE}
        self._entries = 0
        self.root = self.cause(problem, None)

    def cause(self, name: str, heading: DraftCause | None, *, anywhere: bool = False) -> DraftCause:
        """With `anywhere`, it is one cause under whatever titles it stands, and belongs to none if they differ."""
        parent = heading.id if heading else None
        id_ = self._id(name, self._ids, "cause", "*" if anywhere else parent or "", key(name))
        cause = self.causes.setdefault(id_, DraftCause(id_, _fitted(name), parent))
        if anywhere and cause.parent != parent:
            cause.parent = self.root.id
        if len(self.causes) > MAX_CAUSES:
            raise TooLarge(f"A table may give {MAX_CAUSES:,} causes and headings at most.")
        return cause

    def observation(self, name: str, **fields: Any) -> str:
        id_ = self._id(name, self._ids, "observation", item_key(name), str(fields or ""))
        if id_ not in self.observations:
            self.observations[id_] = ObservationData(id=id_, name=_fitted(name), **fields)
        return id_

    def code(self, name: str) -> str:
        """A bare code is the same observation as that code with its description."""
        code, description = code_in(name)
        known = self.observations.get(self._by_code.get(code, ""))
        if not code or not known or (description and code_in(known.name)[1]):
            bare = code and not description and not name.startswith("Code ")
            self._by_code[code] = self.observation(f"Code {name}" if bare else name, group=CODES)
        elif description:
            self.observations[known.id] = known.model_copy(update={"name": _fitted(name)})
        return self._by_code[code]

    def action(self, name: str, scope: str, **fields: Any) -> str:
        """Actions of one wording are one only within a scope: each part has its own seal to replace."""
        id_ = self._id(name, self._action_ids, "action", scope, key(name), *fields.get("steps", ()))
        if id_ not in self.actions:
            self.actions[id_] = ActionData(id=id_, name=_fitted(name), **fields)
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

    def tidy_headings(self) -> None:
        """A title whose causes have all moved up is dropped. Effects that all causes of a mode share are the mode's."""
        parents = set()
        latest_first = list(self.causes.values())[::-1]
        for cause in sorted(latest_first, key=lambda cause: cause.is_title):
            if cause.is_title and cause.id not in parents:
                del self.causes[cause.id]
            else:
                parents.add(cause.parent)
        for id_, below in self.children().items():
            mode = self.causes[id_ or self.root.id]
            for item, link in list(below[0].links.items()) if mode.is_mode else ():
                if link.role == "symptom" and all(
                    item in c.links and c.links[item].strength == link.strength for c in below
                ):
                    mode.links[item] = link.model_copy(update={"cause": mode.id})
                    for cause in below:
                        del cause.links[item]

    def knowledge(self) -> Knowledge:
        children = self.children()
        bases = self._bases([cause for cause in self.causes.values() if cause.id not in children])
        conditions = self._conditions()
        causes = [
            _finished(c, bases.get(c.id), c.id in children, conditions.get(c.id, {})) for c in self.causes.values()
        ]
        guessed = [Slot("base", id_) for id_ in bases] + [Slot("harm", c.id) for c in causes if c.harm is not None]
        links = []
        fixes = defaultdict(list)
        for cause in self.causes.values():
            for item, link in cause.links.items():
                if item in cause.problems and len(cause.problems) > 1 and not link.strength:
                    link = link.model_copy(update={"strength": (strength_among(len(cause.problems)),)})
                    guessed.append(strength_slot(link))
                links.append(link)
            for action in cause.actions:
                fixes[action].append(FixData(cause=cause.id))
        return Knowledge(
            name=self.root.name,
            causes=tuple(causes),
            observations=tuple(
                o.model_copy(update={"only_when": conditions.get(o.id, {})}) for o in self.observations.values()
            ),
            links=tuple(links),
            actions=tuple(each.model_copy(update={"fixes": tuple(fixes[each.id])}) for each in self.actions.values()),
            guessed=tuple(map(str, guessed)),
        )

    def _bases(self, leaves: list[DraftCause]) -> dict[str, float]:
        """Rates are scaled down only where they would make several faults at once the usual case."""
        rates = {cause.id: cause.rate for cause in leaves if cause.rate}
        total = sum(rates.values())
        scale = min(1, MOST_GUESSED_FAULTS / total) if rates else 1
        unlisted = min(SOMETHING_ELSE, total / 100) if rates else SOMETHING_ELSE
        return {id_: float(f"{rate * scale:.3g}") for id_, rate in (rates | {self.root.id: unlisted}).items()}

    def _conditions(self) -> dict[str, OnlyWhen]:
        """Adds the question for the model, if anything applies to only some."""
        rows = [row for rows in self.models.values() for row in rows]
        states = list(dict.fromkeys(model for row in rows for model in row))
        if [] in rows and any(set(row) == set(states) for row in rows):  # "all" then has to mean more than those
            states.append(OTHER_MODEL)
        named = {id_: {model for row in rows for model in row} for id_, rows in self.models.items() if all(rows)}
        limited = {id_: models for id_, models in named.items() if len(models) < len(states)}
        if not limited:
            return {}
        if len(states) > MAX_STATES:
            raise TooLarge(f"A table may name {MAX_STATES} models at most. Read that column as remarks instead.")
        model = self.observation(MODEL, states=tuple(states), context=True)
        return {id_: {model: tuple(state for state in states if state in models)} for id_, models in limited.items()}


def _finished(cause: DraftCause, base: float | None, is_heading: bool, only_when: OnlyWhen) -> CauseData:
    return CauseData(
        id=cause.id,
        name=cause.name,
        parent=cause.parent,
        mark=cause.mark,
        question=cause.question,
        base=None if base is None else (base,),
        harm=None if is_heading else cause.harm,
        remarks=_fitted("\n".join(cause.remarks), MAX_TEXT_LENGTH),
        only_when=only_when,
    )


def _fitted(text: str, most: int = MAX_NAME_LENGTH) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"
