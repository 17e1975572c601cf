"""A table from elsewhere laid over a project's knowledge. It has no ids, so things are matched by name and place."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from acquisition.knowledge.hierarchy import Hierarchy
from acquisition.knowledge.identifiers import unused_id
from acquisition.knowledge.limits import MAX_TEXT_LENGTH
from acquisition.knowledge.schema import CONTINUE, ActionData, CauseData, Knowledge, LinkData, ObservationData
from acquisition.knowledge.slots import Slot, strength_slot
from acquisition.knowledge.tables.cells import key
from acquisition.knowledge.tables.lists import item_key


def merged_by_name(present: Knowledge, incoming: Knowledge, deleted_ids: Collection[str] = ()) -> Knowledge:
    """Adds what is new. Of what the project has, only guessed numbers give way, and remarks grow."""
    return _Merger(present, incoming, deleted_ids).knowledge()


def _by_name(entries: Iterable[CauseData | ObservationData | ActionData]) -> dict[str, list[str]]:
    ids = defaultdict(list)
    for entry in entries:
        ids[item_key(entry.name)].append(entry.id)
    return ids


class _Merger:
    def __init__(self, present: Knowledge, incoming: Knowledge, deleted_ids: Collection[str]) -> None:
        self._deleted_ids = deleted_ids
        self._present, self._incoming = present, incoming
        self._tree, self._guessed = Hierarchy(present.causes), dict.fromkeys(present.guessed)
        self._causes = {cause.id: cause for cause in present.causes}
        self._observations = {each.id: each for each in present.observations}
        self._taken = {*self._causes, *self._observations, *deleted_ids}
        self._ids: dict[str, str] = {}  # from the table's to the project's

    def knowledge(self) -> Knowledge:
        self._merge_causes()
        self._merge_observations()
        parts = {"causes": self._causes.values(), "observations": self._observations.values()}
        return self._present.model_copy(
            update={name: tuple(entries) for name, entries in parts.items()}
            | {"links": self._links(), "actions": self._actions(), "guessed": tuple(self._guessed)}
        )

    def _fresh_id(self, wanted: str) -> str:
        self._taken.add(id_ := unused_id(wanted, self._taken))
        return id_

    def _merge_causes(self) -> None:
        tree, causes = Hierarchy(self._incoming.causes), {cause.id: cause for cause in self._incoming.causes}
        places = {(cause.parent, key(cause.name)): cause.id for cause in self._present.causes}
        ours, theirs = _by_name(self._present.causes), _by_name(self._incoming.causes)
        for cause in map(causes.__getitem__, tree.order):
            heading, name = self._ids.get(cause.parent or ""), item_key(cause.name)
            found = places.get((heading, key(cause.name))) if heading else self._tree.root
            # The experts may have sorted it under a further heading since the table was last imported.
            if not found and heading in self._tree and len(ours[name]) == len(theirs[name]) == 1:
                only = ours[name][0]
                found = only if heading == self._tree.root or self._tree.is_under(only, heading or "") else None
            self._ids[cause.id] = id_ = found or self._fresh_id(cause.id)
            if not found:
                self._causes[id_] = CauseData(id=id_, name=cause.name, parent=heading)
            self._fill_in(id_, cause, rated=not found or (self._tree.is_leaf(id_) and id_ != self._tree.root))

    def _fill_in(self, id_: str, cause: CauseData, rated: bool) -> None:
        ours = self._causes[id_]
        lines = [line for line in cause.remarks.splitlines() if line not in ours.remarks]
        remarks = "\n".join(filter(None, [ours.remarks, *lines]))[:MAX_TEXT_LENGTH]
        update: dict[str, object] = {"remarks": remarks, "mark": ours.mark or cause.mark}
        update["question"] = ours.question or cause.question
        for slot in (Slot("base", id_), Slot("harm", id_)) if rated else ():
            value = getattr(cause, slot.quantity)
            if value is not None and (getattr(ours, slot.quantity) is None or str(slot) in self._guessed):
                update[slot.quantity], self._guessed[str(slot)] = value, None
        self._causes[id_] = ours.model_copy(update=update)

    def _merge_observations(self) -> None:
        ours = _by_name([*self._present.observations, *(cause for cause in self._present.causes if cause.question)])
        for each in self._incoming.observations:
            self._ids[each.id] = id_ = next(iter(ours[item_key(each.name)]), None) or self._fresh_id(each.id)
            if id_ not in self._causes:
                self._observations.setdefault(id_, each.model_copy(update={"id": id_}))

    def _links(self) -> tuple[LinkData, ...]:
        links = list(self._present.links)
        places = {link.ends: at for at, link in enumerate(links)}
        for theirs in self._incoming.links:
            link = theirs.model_copy(update={"cause": self._ids[theirs.cause], "item": self._ids[theirs.item]})
            if link.strength and link.item in self._observations:
                grades = len(self._observations[link.item].states) - 1
                link = link.model_copy(update={"strength": (sum(link.strength) / grades,) * grades})
            if link.ends not in places:
                links += [link] * (link.cause != link.item)
                continue
            ours, slot = links[places[link.ends]], str(strength_slot(link))
            if link.strength and (ours.strength is None or slot in self._guessed):
                links[places[link.ends]] = ours.model_copy(update={"strength": link.strength})
                self._guessed.pop(slot, None)
        return tuple(links)

    def _actions(self) -> tuple[ActionData, ...]:
        actions = {action.id: action for action in self._present.actions}
        taken = {CONTINUE, *actions, *self._deleted_ids}
        # Each part has its own "Replace the seal", so a name alone is not enough.
        ours = {(key(a.name), self._part_of(fix.cause)): a.id for a in self._present.actions for fix in a.fixes}
        for action in self._incoming.actions:
            fixes = [fix.model_copy(update={"cause": self._ids[fix.cause]}) for fix in action.fixes]
            found = next(filter(None, (ours.get((key(action.name), self._part_of(fix.cause))) for fix in fixes)), None)
            taken.add(id_ := found or unused_id(action.id, taken))
            known = actions.get(id_) or action.model_copy(update={"id": id_, "fixes": ()})
            by_cause = {fix.cause: fix for fix in known.fixes}
            for fix in fixes:
                by_cause.setdefault(fix.cause, fix)
            actions[id_] = known.model_copy(update={"fixes": tuple(by_cause.values())})
        return tuple(actions.values())

    def _part_of(self, cause: str) -> str | None:
        return self._causes[cause].parent
