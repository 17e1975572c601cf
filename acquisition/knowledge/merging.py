"""One piece of knowledge laid over another, matched by id."""

from collections.abc import Iterator
from typing import Any, TypeVar

from acquisition.knowledge.fields import number_fields
from acquisition.knowledge.hierarchy import Hierarchy
from acquisition.knowledge.merger import Merger
from acquisition.knowledge.schema import (
    ENTRY_LISTS,
    GENERAL_KEYS,
    ActionData,
    CauseData,
    Entry,
    Knowledge,
    LinkData,
    ObservationData,
)
from acquisition.knowledge.slots import Slot, strength_slot
from workspace.errors import InputError

E = TypeVar("E", bound=Entry)
Values = tuple[float, ...]


def given_numbers(knowledge: Knowledge) -> dict[Slot, Values]:
    return {
        slot: number if isinstance(number, tuple) else (number,)
        for slot, number in _numbers(knowledge)
        if number is not None
    }


def slots_of(knowledge: Knowledge) -> list[Slot]:
    return [slot for slot, _ in _numbers(knowledge)]


def _numbers(knowledge: Knowledge) -> Iterator[tuple[Slot, Values | float | None]]:
    for cause in knowledge.causes:
        yield from _own_numbers(cause)
    for observation in knowledge.observations:
        yield from _own_numbers(observation)
    for link in knowledge.links:
        yield strength_slot(link), link.strength
    for action in knowledge.actions:
        yield from _own_numbers(action)
        for fix in action.fixes:
            yield Slot("success", action.id, fix.cause), fix.success


def _own_numbers(entry: CauseData | ObservationData | ActionData) -> Iterator[tuple[Slot, Values | float | None]]:
    for name, number in number_fields(type(entry)).items():
        yield Slot(number.quantity, entry.id), getattr(entry, name)


def merged_structure(present: Knowledge, incoming: Knowledge) -> Knowledge:
    """All of both, with what the incoming entries fill in taking precedence. Numbers are left out."""
    if present.cost_unit and incoming.cost_unit not in ("", present.cost_unit):
        message = f"Its costs are in “{incoming.cost_unit}”, and the project's in “{present.cost_unit}”."
        raise InputError(f"{message} Give both the same unit first.", place="cost_unit")
    general = {key: value for key, value in _given(incoming).items() if key in GENERAL_KEYS}
    merger = Merger(present)
    for key in ENTRY_LISTS:
        for entry in getattr(incoming, key):
            earlier = merger.add(entry)
            if earlier is not entry:
                merger.change(earlier, **_filled_in(earlier, entry))
    for action in incoming.actions:
        for fix in action.fixes:
            merger.add_fix(action.id, fix)
    merged = merger.knowledge()
    lists = {key: tuple(map(_without_numbers, getattr(merged, key))) for key in ENTRY_LISTS}
    own = {"purpose": present.purpose or incoming.purpose, "guessed": ()}
    return merged.model_copy(update=general | lists | own)


def under_root(incoming: Knowledge, present: Knowledge) -> Knowledge:
    """With its overall problem standing for the present one, or else for the present cause that has its id."""
    tree = Hierarchy(present.causes)
    root = Hierarchy(incoming.causes).root
    if root in tree:
        return incoming
    name = next(cause.name for cause in present.causes if cause.id == tree.root)

    def renamed(entry: E, *fields: str) -> E:
        return entry.model_copy(update={field: tree.root for field in fields if getattr(entry, field) == root})

    causes = (
        cause.model_copy(update={"id": tree.root, "name": name}) if cause.id == root else renamed(cause, "parent")
        for cause in incoming.causes
    )
    actions = (
        action.model_copy(update={"fixes": tuple(renamed(fix, "cause") for fix in action.fixes)})
        for action in incoming.actions
    )
    links = (renamed(link, "cause", "item") for link in incoming.links)
    guessed = (
        ":".join([quantity, *(tree.root if id_ == root else id_ for id_ in ids)])
        for quantity, *ids in (text.split(":") for text in incoming.guessed)
    )
    parts = {"causes": causes, "actions": actions, "links": links, "guessed": guessed}
    return incoming.model_copy(update={key: tuple(entries) for key, entries in parts.items()})


def _given(entry: Entry) -> dict[str, Any]:
    fields = type(entry).model_fields
    return {name: value for name, value in vars(entry).items() if value != fields[name].default}


def _filled_in(earlier: E, entry: E) -> dict[str, Any]:
    """The fields that the entry sets. One that only makes sense with another comes with it, even if it is empty."""
    given = _given(entry)
    if isinstance(entry, ObservationData) and "states" in given and given["states"] != vars(earlier)["states"]:
        given["state_labels"] = entry.state_labels
    if isinstance(entry, LinkData) and "strength" in given:
        given["shows"] = entry.shows
    return given


def _without_numbers(entry: E) -> E:
    emptied: dict[str, Any] = dict.fromkeys(number_fields(type(entry)))
    if isinstance(entry, ActionData):
        emptied["fixes"] = tuple(map(_without_numbers, entry.fixes))
    return entry.model_copy(update=emptied)
