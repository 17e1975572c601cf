"""Format 1 had pairs of `opposite` observations, the two directions of one reading. Each pair becomes a group."""

from collections.abc import Mapping, Sequence
from typing import Any

from acquisition.knowledge.field_checks import at_place, check_known
from acquisition.knowledge.limits import MAX_ID_LENGTH, MAX_NAME_LENGTH
from workspace.errors import InputError

_LONGEST_HALF = MAX_NAME_LENGTH // 2 - 10  # leaves room for the slash and a serial number


def with_pairs_as_groups(observations: Sequence[Any]) -> list[Any]:
    """The observations of a format 1 document, in format 2. Entries of the wrong shape are left for the schema."""
    entries = {each["id"]: each for each in observations if isinstance(each, dict) and isinstance(each.get("id"), str)}
    partners = _partners(entries)
    groups: dict[str, str] = {}
    taken: set[str] = set()
    for id_, entry in entries.items():
        if id_ in partners and id_ not in groups:
            name = _group_name(entry, entries[partners[id_]], taken)
            taken.add(name.casefold())
            groups[id_] = name
            groups[partners[id_]] = name
    return [_upgraded(each, groups) if isinstance(each, dict) else each for each in observations]


def _partners(entries: Mapping[str, Mapping[str, Any]]) -> dict[str, str]:
    """Both ways, though only one of a pair need name the other."""
    partners: dict[str, str] = {}
    for id_, entry in entries.items():
        opposite = entry.get("opposite")
        if opposite is None:
            continue
        with at_place(f"observation {id_[:MAX_ID_LENGTH]}"):
            check_known(str(opposite), entries, "opposite", "an observation")
            if opposite == id_:
                raise InputError("It cannot be its own opposite.", field="opposite")
            for one, other in ((id_, str(opposite)), (str(opposite), id_)):
                if partners.setdefault(one, other) != other:
                    raise InputError(f"“{one}” is already the opposite of “{partners[one]}”.", field="opposite")
    return partners


def _group_name(first: Mapping[str, Any], second: Mapping[str, Any], taken: set[str]) -> str:
    """Names may repeat, and two pairs must not become one group."""
    stem = " / ".join(str(entry.get("name", "")).strip()[:_LONGEST_HALF] for entry in (first, second))
    return f"{stem} ({len(taken) + 1})" if stem.casefold() in taken else stem


def _upgraded(entry: Mapping[str, Any], groups: Mapping[str, str]) -> dict[str, Any]:
    upgraded = {key: value for key, value in entry.items() if key != "opposite"}
    id_ = entry.get("id")
    if isinstance(id_, str) and id_ in groups:
        upgraded.setdefault("group", groups[id_])
    return upgraded
