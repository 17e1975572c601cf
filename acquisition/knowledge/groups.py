"""Groups of actions that exclude each other, and of observations that share a screen.

Letter case and outer spaces make no difference to a group's name.
"""

from collections.abc import Iterable, Mapping

from acquisition.knowledge.limits import MAX_ACTIONS_IN_GROUP
from acquisition.knowledge.schema import ObservationData
from workspace.errors import TooLarge


def grouped(groups: Mapping[str, str]) -> list[tuple[str, list[str]]]:
    """From each action's group to each group's actions. An action in none stands alone, under an empty name."""
    members: dict[tuple[str, str], tuple[str, list[str]]] = {}
    for action, written in groups.items():
        name = written.strip()
        members.setdefault((name.casefold(), "" if name else action), (name, []))[1].append(action)
    for name, actions in members.values():
        if len(actions) > MAX_ACTIONS_IN_GROUP:
            message = f"The group “{name}” has {len(actions):,} actions; the limit is {MAX_ACTIONS_IN_GROUP}."
            raise TooLarge(message, place="actions", field="group")
    return list(members.values())


def screen_groups(observations: Iterable[ObservationData]) -> dict[str, tuple[str, ...]]:
    """Each group's observations, under the name as its first member spells it."""
    names: dict[str, str] = {}
    members: dict[str, list[str]] = {}
    for observation in observations:
        written = observation.group.strip()
        if written:
            name = names.setdefault(written.casefold(), written)
            members.setdefault(name, []).append(observation.id)
    return {name: tuple(ids) for name, ids in members.items()}
