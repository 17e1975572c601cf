"""The changes between two versions that end users will notice although the gates do not show them."""

from collections.abc import Iterable, Iterator

from acquisition.knowledge.analysis import Analysis
from acquisition.knowledge.condition_words import conditions_in_words, ranges_in_words
from acquisition.knowledge.conditions import conditions_of
from acquisition.knowledge.fields import edited_fields
from acquisition.knowledge.name_lists import quoted_list
from acquisition.knowledge.schema import ActionData, CauseData, Knowledge, ObservationData

Described = CauseData | ObservationData | ActionData

# The changes of these fields are spelt out, here or with the network's. Any other field is said to have changed.
_SPELT_OUT = {
    "name", "mark", "question", "kind", "workaround", "group", "context", "only_when", "needs", "ranges", "ranges_when",
}  # fmt: skip


def describe_knowledge(old: Analysis, new: Analysis) -> Iterator[str]:
    yield from _file_changes(old.knowledge, new.knowledge)
    for before, after in ((old.causes, new.causes), (old.observations, new.observations), (old.actions, new.actions)):
        for id_, now in after.items():
            if id_ in before and before[id_] != now:
                yield from _entry_changes(before[id_], now, new)
            elif id_ not in before and now.only_when:
                yield f"“{now.name}” applies {conditions_in_words(now.only_when, new)}."
    for id_, mark in new.hierarchy.marks.items():
        was_marked = old.hierarchy.marks.get(id_, mark)
        if was_marked != mark:
            yield f"“{new.names[id_]}” is now marked {mark}; it was {was_marked}."
    yield from _observation_changes(old, new)
    yield from _link_changes(old, new)
    yield from _setup_changes(old, new)
    yield from _action_changes(old, new)


def missing_from(these: Iterable[str], those: Iterable[str]) -> list[str]:
    present = set(these)
    return [id_ for id_ in those if id_ not in present]


def _file_changes(old: Knowledge, new: Knowledge) -> Iterator[str]:
    if old.one_fault != new.one_fault:
        yield (
            "The problem now has exactly one cause." if new.one_fault else "Several causes can now be present at once."
        )
    if old.cost_unit != new.cost_unit:
        yield f"Costs are now in “{new.cost_unit}”." if new.cost_unit else "Costs no longer have a unit."


def _entry_changes(was: Described, now: Described, new: Analysis) -> Iterator[str]:
    for name, field in edited_fields(type(now)).items():
        if name not in _SPELT_OUT and getattr(was, name) != getattr(now, name):
            words = field.told_as or f"{field.label.lower()} of"
            yield f"The {words} “{now.name}” changed."
    if conditions_of(was.only_when) != conditions_of(now.only_when):
        yield f"“{now.name}” now applies {conditions_in_words(now.only_when, new)}."
    needs = getattr(now, "needs", ())
    if set(getattr(was, "needs", ())) != set(needs):
        yield f"“{now.name}” now needs {quoted_list(new.setups[id_].name for id_ in needs) or 'no set-up'}."


def _observation_changes(old: Analysis, new: Analysis) -> Iterator[str]:
    for id_, now in new.observations.items():
        was = old.observations.get(id_, now)
        if was.context != now.context:
            yield f"“{now.name}” is {'now' if now.context else 'no longer'} a context."
        if was.group != now.group:
            screen = f"in the group “{now.group}”" if now.group else "by itself"
            yield f"“{now.name}” is now asked {screen}."
        if (was.ranges, was.ranges_when) != (now.ranges, now.ranges_when):
            ranges = f"{ranges_in_words(now, new)}. They were {ranges_in_words(was, old)}"
            yield f"The ranges of “{now.name}” are now {ranges}."


def _link_changes(old: Analysis, new: Analysis) -> Iterator[str]:
    before = {link.ends: link.shows for link in old.knowledge.links}
    for ends, link in {link.ends: link for link in new.knowledge.links}.items():
        if before.get(ends, link.shows) != link.shows:
            state = "any abnormal state" if link.shows is None else f"“{new.state_label(link.item, link.shows)}”"
            yield f"For “{new.names[link.cause]}”, “{new.names[link.item]}” now means {state}."


def _setup_changes(old: Analysis, new: Analysis) -> Iterator[str]:
    for id_ in missing_from(new.setups, old.setups):
        yield f"Removed the set-up “{old.setups[id_].name}”."
    for id_, setup in new.setups.items():
        was = old.setups.get(id_)
        if was is None:
            yield f"Added the set-up “{setup.name}”, at a cost of {setup.cost:,.10g}."
            continue
        if was.name != setup.name:
            yield f"Renamed the set-up “{was.name}” to “{setup.name}”."
        if was.cost != setup.cost:
            yield f"The cost of the set-up “{setup.name}” changed from {was.cost:,.10g} to {setup.cost:,.10g}."


def _action_changes(old: Analysis, new: Analysis) -> Iterator[str]:
    for id_ in missing_from(new.actions, old.actions):
        yield f"Removed the action “{old.actions[id_].name}”."
    for id_, action in new.actions.items():
        was = old.actions.get(id_)
        if was is None:
            causes = quoted_list(new.names[fix.cause] for fix in action.fixes)
            yield f"Added the action “{action.name}” for {causes or 'no cause'}."
            continue
        if was.name != action.name:
            yield f"Renamed the action “{was.name}” to “{action.name}”."
        if was.workaround != action.workaround:
            yield f"“{action.name}” is {'now' if action.workaround else 'no longer'} a workaround."
        if was.kind != action.kind:
            yield f"“{action.name}” is now a {action.kind} action."
        fixed = [fix.cause for fix in was.fixes]
        fixes = [fix.cause for fix in action.fixes]
        gained = missing_from(fixed, fixes)
        if gained:
            yield f"“{action.name}” now fixes {quoted_list(new.names[cause] for cause in gained)}."
        lost = missing_from(fixes, fixed)
        if lost:
            yield f"“{action.name}” no longer fixes {quoted_list(old.names[cause] for cause in lost)}."
