"""Describing what can be done about a cause."""

from collections.abc import Mapping
from typing import Any

from acquisition.models import Action, Fix
from acquisition.models.queries import fetch, live
from acquisition.services.texts import cleaned
from workspace.errors import InputError
from workspace.models import Project, Role, User
from workspace.services.changes import changing


def edit_action(
    actor: User, project: Project, key: str, *, seen: Mapping[str, Any] | None = None, **values: Any
) -> Action:
    """Of name, kind, workaround, group and remarks."""
    values = cleaned(values, ("name", "kind", "workaround", "group", "remarks"))
    if values.get("kind", Action.Kind.REPAIR) not in Action.Kind.values:
        raise InputError("An action is a repair or a recovery.", field="kind")
    with changing(actor, project, Role.EXPERT) as batch:
        action = fetch(Action, project, key)
        batch.summary = f"Changed “{action.name}”"
        return batch.update(action, seen=seen, **values)


def delete_action(actor: User, project: Project, key: str) -> None:
    with changing(actor, project, Role.EXPERT) as batch:
        action = fetch(Action, project, key)
        batch.summary = f"Deleted “{action.name}”"
        batch.archive(*live(Fix, project).filter(action=key), action)
