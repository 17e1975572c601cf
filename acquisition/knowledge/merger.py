"""The one place where entries and links are put into a project's knowledge from elsewhere.

A knowledge file, a foreign table and an exported sheet differ in how they tell which of the project's entries they
mean: by id, by name and place, or by a row's reference. Each finds its matches and hands them to a `Merger`.
"""

from collections import defaultdict
from collections.abc import Collection, Hashable
from typing import Any, TypeVar, cast

from acquisition.knowledge.identifiers import unused_id
from acquisition.knowledge.schema import (
    CONTINUE,
    ActionData,
    CauseData,
    FixData,
    Knowledge,
    LinkData,
    ObservationData,
    Role,
    SetupData,
)

Merged = TypeVar("Merged", bound=CauseData | ObservationData | ActionData | SetupData | LinkData)


class Merger:
    """Knowledge while it is merged. Entries keep their order, and new ones follow."""

    def __init__(self, present: Knowledge, deleted_ids: Collection[str] = ()) -> None:
        self._present = present
        self.causes = {cause.id: cause for cause in present.causes}
        self.observations = {each.id: each for each in present.observations}
        self.actions = {action.id: action for action in present.actions}
        self.setups = {setup.id: setup for setup in present.setups}
        self.links = {(link.cause, link.item, link.role): link for link in present.links}
        # By action and cause. These count, and not the fixes that the entries of `actions` carry.
        self.fixes = {(action.id, fix.cause): fix for action in present.actions for fix in action.fixes}
        self.guessed = dict.fromkeys(present.guessed)
        # Causes and observations share their ids, and the id of something deleted is never given again.
        self.item_ids = {*self.causes, *self.observations, *deleted_ids}
        self.action_ids = {CONTINUE, *self.actions, *deleted_ids}

    def new_item_id(self, wanted: str) -> str:
        return _take(wanted, self.item_ids)

    def new_action_id(self, wanted: str) -> str:
        return _take(wanted, self.action_ids)

    def add(self, entry: Merged) -> Merged:
        """Returns the entry that now stands in its place: the earlier one, if there is one."""
        if isinstance(entry, CauseData | ObservationData):
            self.item_ids.add(entry.id)
        elif isinstance(entry, ActionData):
            self.action_ids.add(entry.id)
        return self._like(entry).setdefault(_key_of(entry), entry)

    def change(self, entry: Merged, /, **fields: Any) -> Merged:
        """Sets these fields of the entry that stands in its place, which keeps all others."""
        entries = self._like(entry)
        key = _key_of(entry)
        entries[key] = cast(Merged, entries[key].model_copy(update=fields))
        return entries[key]

    def add_fix(self, action: str, fix: FixData) -> None:
        self.fixes.setdefault((action, fix.cause), fix)

    def remove_fix(self, action: str, cause: str) -> None:
        del self.fixes[action, cause]

    def remove_link(self, cause: str, item: str, role: Role) -> None:
        del self.links[cause, item, role]

    def knowledge(self) -> Knowledge:
        fixes = defaultdict(list)
        for (action, _), fix in self.fixes.items():
            fixes[action].append(fix)
        actions = (action.model_copy(update={"fixes": tuple(fixes[id_])}) for id_, action in self.actions.items())
        parts = {
            "causes": tuple(self.causes.values()),
            "observations": tuple(self.observations.values()),
            "links": tuple(self.links.values()),
            "actions": tuple(actions),
            "setups": tuple(self.setups.values()),
            "guessed": tuple(self.guessed),
        }
        return self._present.model_copy(update=parts)

    def _like(self, entry: Merged) -> dict[Hashable, Merged]:
        by_kind: dict[type, Any] = {
            CauseData: self.causes,
            ObservationData: self.observations,
            ActionData: self.actions,
            SetupData: self.setups,
            LinkData: self.links,
        }
        return cast(dict[Hashable, Merged], by_kind[type(entry)])


def _key_of(entry: CauseData | ObservationData | ActionData | SetupData | LinkData) -> Hashable:
    return (entry.cause, entry.item, entry.role) if isinstance(entry, LinkData) else entry.id


def _take(wanted: str, taken: set[str]) -> str:
    id_ = unused_id(wanted, taken)
    taken.add(id_)
    return id_
