"""One piece of knowledge laid over another, matched by id."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import TypeVar

from acquisition.knowledge.hierarchy import Hierarchy
from acquisition.knowledge.schema import ActionData, Entry, Knowledge, ObservationData
from acquisition.knowledge.slots import Slot, strength_slot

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
        yield Slot("base", cause.id), cause.base
        yield Slot("harm", cause.id), cause.harm
        yield Slot("cost", cause.id), cause.cost
    for observation in knowledge.observations:
        yield Slot("base", observation.id), observation.base
        yield Slot("cost", observation.id), observation.cost
    for link in knowledge.links:
        yield strength_slot(link), link.strength
    for action in knowledge.actions:
        yield Slot("action_cost", action.id), action.cost
        for fix in action.fixes:
            yield Slot("success", action.id, fix.cause), fix.success


def merged_structure(present: Knowledge, incoming: Knowledge) -> Knowledge:
    """All of both, with what the incoming entries fill in taking precedence. Numbers are left out."""
    return Knowledge(
        name=present.name,
        purpose=present.purpose or incoming.purpose,
        causes=_overlaid(present.causes, incoming.causes, lambda cause: cause.id),
        observations=_overlaid(present.observations, incoming.observations, lambda observation: observation.id),
        links=_overlaid(present.links, incoming.links, lambda link: (link.cause, link.item, link.role)),
        actions=_overlaid(present.actions, incoming.actions, lambda action: action.id),
    )


def under_root(incoming: Knowledge, present: Knowledge) -> Knowledge:
    """With its overall problem standing for the present one, or else for the present cause that has its id."""
    tree, root = Hierarchy(present.causes), Hierarchy(incoming.causes).root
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


def _overlaid(present: Iterable[E], incoming: Iterable[E], identity: Callable[[E], Hashable]) -> tuple[E, ...]:
    entries = {identity(entry): entry for entry in present}
    for entry in incoming:
        earlier = entries.get(identity(entry))
        entries[identity(entry)] = entry if earlier is None else _filled_in(earlier, entry)
    return tuple(map(_without_numbers, entries.values()))


def _filled_in(earlier: E, entry: E) -> E:
    fields = type(entry).model_fields
    given = {name: value for name, value in vars(entry).items() if value != fields[name].default}
    if isinstance(entry, ActionData) and isinstance(earlier, ActionData):
        given["fixes"] = _overlaid(earlier.fixes, entry.fixes, lambda fix: fix.cause)
    if isinstance(entry, ObservationData) and "states" in given and given["states"] != vars(earlier)["states"]:
        given["state_labels"] = entry.state_labels
    return earlier.model_copy(update=given)


def _without_numbers(entry: E) -> E:
    return entry.model_copy(update=dict.fromkeys(vars(entry).keys() & {"base", "harm", "cost", "strength"}))
