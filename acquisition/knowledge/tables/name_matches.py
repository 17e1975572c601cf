"""A table from elsewhere laid over a project's knowledge. It has no ids, so things are matched by name and place."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from acquisition.knowledge.hierarchy import Hierarchy
from acquisition.knowledge.limits import MAX_TEXT_LENGTH
from acquisition.knowledge.merger import Merger
from acquisition.knowledge.schema import CauseData, Knowledge, ObservationData, OnlyWhen
from acquisition.knowledge.slots import Slot, strength_slot
from acquisition.knowledge.tables.cells import code_in, key
from acquisition.knowledge.tables.lists import item_key
from acquisition.knowledge.tables.other_wordings import CauseMatch


def merged_by_name(
    present: Knowledge, incoming: Knowledge, deleted_ids: Collection[str] = (), matches: Sequence[CauseMatch] = ()
) -> Knowledge:
    """Adds what is new. Of what the project has, only guessed numbers give way, and remarks grow."""
    return _NameMatcher(present, incoming, deleted_ids, matches).knowledge()


def _by_name(entries: Iterable[CauseData | ObservationData]) -> dict[str, list[str]]:
    ids = defaultdict(list)
    for entry in entries:
        for name in {item_key(name) for name in (entry.name, *entry.aliases)}:
            ids[name].append(entry.id)
    return ids


class _NameMatcher:
    def __init__(
        self, present: Knowledge, incoming: Knowledge, deleted_ids: Collection[str], matches: Sequence[CauseMatch]
    ) -> None:
        self._present = present
        self._incoming = incoming
        self._merger = Merger(present, deleted_ids)
        self._reworded = {match.cause.id: match.chosen.id for match in matches if match.chosen}
        self._tree = Hierarchy(present.causes)
        self._ids: dict[str, str] = {}  # from the table's to the project's
        self._labels: dict[str, dict[str, str]] = {}  # by the table's observation, from its states to the project's
        limited = {each.id for each in incoming.observations if each.only_when}
        self._under_limited_codes = {link.cause for link in incoming.links if link.item in limited}

    def knowledge(self) -> Knowledge:
        self._merge_observations()
        self._merge_causes()
        self._merge_links()
        self._merge_actions()
        return self._merger.knowledge()

    def _merge_causes(self) -> None:
        tree = Hierarchy(self._incoming.causes)
        causes = {cause.id: cause for cause in self._incoming.causes}
        places = {(cause.parent, key(cause.name)): cause.id for cause in self._present.causes}
        ours = _by_name(self._present.causes)
        theirs = _by_name(self._incoming.causes)
        for cause in map(causes.__getitem__, tree.order):
            heading = self._ids.get(cause.parent or "")
            name = item_key(cause.name)
            found = places.get((heading, key(cause.name))) if heading else self._tree.root
            if not found and len(ours[name]) == len(theirs[name]) == 1 and self._may_be_under(ours[name][0], heading):
                found = ours[name][0]
            found = found or self._reworded.get(cause.id)
            id_ = self._ids[cause.id] = found or self._merger.new_item_id(cause.id)
            if not found:
                self._merger.add(CauseData(id=id_, name=cause.name, parent=heading))
            self._fill_in(id_, cause, is_new=not found)
        parents = {cause.parent for cause in self._merger.causes.values()}
        for id_ in [self._ids[id_] for id_ in tree.order if not tree.is_leaf(id_)]:
            if (
                id_ not in parents
                and id_ not in self._tree
                and not any(self._ids[k.cause] == id_ for k in self._incoming.links)
            ):
                self._merger.causes.pop(id_, None)  # a new title, all of whose causes the project had

    def _may_be_under(self, id_: str, heading: str | None) -> bool:
        """The experts may have sorted it under a further heading, or the table may have one that the project lacks."""
        if heading not in self._tree:
            return self._tree.is_leaf(id_) and self._merger.causes[id_].parent == self._tree.root
        return heading == self._tree.root or self._tree.is_under(id_, heading or "")

    def _fill_in(self, id_: str, cause: CauseData, is_new: bool) -> None:
        ours = self._merger.causes[id_]
        lines = [line for line in cause.remarks.splitlines() if line not in ours.remarks]
        remarks = "\n".join(filter(None, [ours.remarks, *lines]))[:MAX_TEXT_LENGTH]
        update: dict[str, object] = {"remarks": remarks, "mark": ours.mark or cause.mark}
        update["question"] = ours.question or cause.question
        if cause.id in self._reworded:
            update["aliases"] = (*ours.aliases, cause.name)
        # That a code exists on only some models does not confine a cause which is known from elsewhere.
        if is_new or ours.only_when or cause.id not in self._under_limited_codes:
            update["only_when"] = self._joined_conditions(ours.only_when, cause.only_when)
        is_rated = is_new or (id_ in self._tree and self._tree.is_leaf(id_) and id_ != self._tree.root)
        for slot in (Slot("base", id_), Slot("harm", id_)) if is_rated else ():
            value = getattr(cause, slot.quantity)
            if value is not None and (getattr(ours, slot.quantity) is None or str(slot) in self._merger.guessed):
                update[slot.quantity] = value
                self._merger.guessed[str(slot)] = None
        self._merger.change(ours, **update)

    def _joined_conditions(self, ours: OnlyWhen, theirs: OnlyWhen) -> OnlyWhen:
        """Where both name models, it applies to those of either."""
        joined = dict(ours)
        for their_id, states in theirs.items():
            id_ = self._ids[their_id]
            joined[id_] = tuple(dict.fromkeys([*ours.get(id_, ()), *map(self._labels[their_id].__getitem__, states)]))
        return joined

    def _merge_observations(self) -> None:
        ours = _by_name([*self._present.observations, *(cause for cause in self._present.causes if cause.question)])
        codes = {code_in(each.name)[0]: each.id for each in self._present.observations if code_in(each.name)[0]}
        for each in sorted(self._incoming.observations, key=lambda each: not each.context):
            named = [*ours[item_key(each.name)], codes.get(code_in(each.name)[0])]
            found = next((id_ for id_ in named if id_ and self._can_join(id_, each)), None)
            id_ = self._ids[each.id] = found or self._merger.new_item_id(each.id)
            if not found:
                only_when = self._joined_conditions({}, each.only_when)
                self._merger.add(each.model_copy(update={"id": id_, "only_when": only_when}))
                self._labels[each.id] = {state: state for state in each.states}
            elif id_ in self._merger.observations:
                self._complete(self._merger.observations[id_], each)

    def _can_join(self, id_: str, theirs: ObservationData) -> bool:
        ours = self._merger.observations.get(id_) or ObservationData(id=id_, name="")
        if ours.context or theirs.context:
            return ours.context == theirs.context
        return (not theirs.ranges and len(theirs.states) == 2) or set(theirs.states[1:]) <= set(ours.states[1:])

    def _complete(self, ours: ObservationData, theirs: ObservationData) -> None:
        """A bare code gains its description, a reading its ranges, and the models those that are new."""
        labels = [*zip(ours.states, ours.states, strict=True), *zip(ours.state_labels, ours.states, strict=False)]
        known = {key(label): state for label, state in labels}
        self._labels[theirs.id] = {state: known.get(key(state), state) for state in theirs.states}
        update: dict[str, Any] = {}
        if code_in(ours.name)[0] and not code_in(ours.name)[1] and code_in(theirs.name)[1]:
            update["name"] = theirs.name
        if theirs.ranges and not ours.ranges and set(ours.states) == set(theirs.states):
            update |= {"ranges": theirs.ranges, "unit": theirs.unit}
        if ours.context:
            added = tuple(state for state in theirs.states if key(state) not in known)
            update |= {"states": ours.states + added, "state_labels": ours.state_labels and ours.state_labels + added}
        self._merger.change(ours, **update)

    def _merge_links(self) -> None:
        links = {link.ends: link for link in self._present.links}
        rough = set(self._incoming.guessed)
        for theirs in self._incoming.links:
            link = theirs.model_copy(update={"cause": self._ids[theirs.cause], "item": self._ids[theirs.item]})
            ours = links.get(link.ends, link)
            if link.strength and link.item in self._merger.observations:
                grades = 1 if ours.shows else len(self._merger.observations[link.item].states) - 1
                link = link.model_copy(update={"strength": (sum(link.strength) / grades,) * grades})
            slot = str(strength_slot(link))
            is_rough = str(strength_slot(theirs)) in rough
            if link.cause == link.item:
                continue
            if link.ends not in links:
                links[link.ends] = self._merger.add(link)
            elif link.strength and (slot in self._merger.guessed or (ours.strength is None and not is_rough)):
                links[link.ends] = self._merger.change(ours, strength=link.strength)
            else:
                continue
            self._merger.guessed.pop(slot, None)
            if is_rough:
                self._merger.guessed[slot] = None

    def _merge_actions(self) -> None:
        # Each part has its own "Replace the seal", so a name alone is not enough.
        ours = {(key(a.name), self._part_of(fix.cause)): a.id for a in self._present.actions for fix in a.fixes}
        for action in self._incoming.actions:
            fixes = [fix.model_copy(update={"cause": self._ids[fix.cause]}) for fix in action.fixes]
            found = next(filter(None, (ours.get((key(action.name), self._part_of(fix.cause))) for fix in fixes)), None)
            id_ = found or self._merger.new_action_id(action.id)
            self._merger.add(action.model_copy(update={"id": id_}))
            for fix in fixes:
                self._merger.add_fix(id_, fix)

    def _part_of(self, cause: str) -> str | None:
        return self._merger.causes[cause].parent
