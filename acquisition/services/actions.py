"""Describing what can be done about a cause."""

from collections.abc import Mapping
from typing import Any

from acquisition.models import Action, Fix
from acquisition.models.queries import fetch, live
from acquisition.services.photo_conversion import redrawn
from acquisition.services.photos import keep_photo
from acquisition.services.texts import cleaned
from workspace.errors import NotFound
from workspace.models import Project, Role, User
from workspace.services.changes import changing


def edit_action(
    actor: User, project: Project, key: str, *, seen: Mapping[str, Any] | None = None, **values: Any
) -> Action:
    values = cleaned(values, Action.declaration)
    with changing(actor, project, Role.EXPERT) as batch:
        action = fetch(Action, project, key)
        batch.summary = f"Changed “{action.name}”"
        return batch.update(action, seen=seen, **values)


def add_photo(actor: User, project: Project, key: str, data: bytes) -> str:
    """Returns its name. The same picture is not added twice."""
    jpeg = redrawn(data)
    with changing(actor, project, Role.EXPERT) as batch:
        action = fetch(Action, project, key)
        name = keep_photo(project, jpeg)
        batch.summary = f"Added a photo to “{action.name}”"
        if name not in action.photos:
            batch.update(action, photos=[*action.photos, name])
    return name


def remove_photo(actor: User, project: Project, key: str, name: str) -> None:
    with changing(actor, project, Role.EXPERT) as batch:
        action = fetch(Action, project, key)
        if name not in action.photos:
            raise NotFound(f"“{action.name}” has no such photo.")
        batch.summary = f"Removed a photo from “{action.name}”"
        batch.update(action, photos=[other for other in action.photos if other != name])


def delete_action(actor: User, project: Project, key: str) -> None:
    with changing(actor, project, Role.EXPERT) as batch:
        action = fetch(Action, project, key)
        batch.summary = f"Deleted “{action.name}”"
        batch.archive(*live(Fix, project).filter(action=key), action)
