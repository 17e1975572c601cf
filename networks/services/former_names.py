"""Names of what the experts have deleted, for messages about things that still refer to it."""

from collections.abc import Collection, Sequence
from typing import Any

from acquisition.models import Action, Cause, Observation
from networks.translation.corrections import parse_correction
from workspace.models import Project


def former_names(project: Project, ids: Collection[str]) -> dict[str, str]:
    names: dict[str, str] = {}
    for model in (Action, Cause, Observation) if ids else ():
        names.update(model.objects.filter(project=project, archived=True, key__in=ids).values_list("key", "name"))
    return names


def with_former_names(project: Project, corrections: Sequence[dict[str, Any]]) -> tuple[dict[str, Any], ...]:
    """For corrections that were stored without `names`."""
    ids = [[] if "names" in each else parse_correction(each).ids for each in corrections]
    names = former_names(project, {id_ for each in ids for id_ in each})
    gone = [{id_: names[id_] for id_ in each if id_ in names} for each in ids]
    return tuple(each | {"names": own} if own else each for each, own in zip(corrections, gone, strict=True))
