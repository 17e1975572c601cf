"""Describing work that several steps share, such as taking a cover off."""

from collections.abc import Mapping
from typing import Any

from acquisition.knowledge.name_lists import quoted_list
from acquisition.knowledge.similar_names import plain
from acquisition.models import Setup
from acquisition.models.queries import entries_needing, fetch, names_of
from acquisition.services.keys import Keys
from acquisition.services.texts import cleaned
from workspace.errors import InputError
from workspace.models import Project, Role, User
from workspace.services.changes import changing


def add_setup(actor: User, project: Project, name: str, cost: float) -> Setup:
    values = cleaned({"name": name, "cost": cost}, Setup.declaration)
    name = values["name"]
    with changing(actor, project, Role.EXPERT, f"Added the set-up “{name}”") as batch:
        if plain(name) in map(plain, names_of(Setup, project).values()):
            raise InputError(f"The project already has the set-up “{name}”.", field="name")
        return batch.create(Setup(key=Keys(project, Setup).one(name), **values))


def edit_setup(
    actor: User, project: Project, key: str, *, seen: Mapping[str, Any] | None = None, **values: Any
) -> Setup:
    values = cleaned(values, Setup.declaration)
    with changing(actor, project, Role.EXPERT) as batch:
        setup = fetch(Setup, project, key)
        batch.summary = f"Changed the set-up “{setup.name}”"
        return batch.update(setup, seen=seen, **values)


def delete_setup(actor: User, project: Project, key: str) -> None:
    """What needed it no longer does, and the change says so."""
    with changing(actor, project, Role.EXPERT) as batch:
        setup = fetch(Setup, project, key)
        needing = entries_needing(project, key)
        batch.summary = f"Deleted the set-up “{setup.name}”"
        if needing:
            batch.summary += f", which {quoted_list(entry.name for entry in needing)} needed"
        for entry in needing:
            batch.update(entry, needs=[other for other in entry.needs if other != key])
        batch.archive(setup)
