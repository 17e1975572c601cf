"""What holds for all of a project's knowledge, such as the unit for costs."""

from collections.abc import Mapping
from typing import Any

from acquisition.knowledge.fields import written_fields
from acquisition.knowledge.schema import Knowledge
from acquisition.models import GeneralKey
from acquisition.models.queries import live
from acquisition.services.texts import cleaned
from workspace.errors import Conflict
from workspace.models import Project, Role, User
from workspace.services.changes import changing


def general_values(project: Project) -> dict[str, Any]:
    """Those that experts can change, each as stored or else with its default."""
    defaults = {key: Knowledge.model_fields[key].default for key in written_fields(Knowledge)}
    return defaults | dict(live(GeneralKey, project).filter(key__in=defaults).values_list("key", "value"))


def edit_general(actor: User, project: Project, *, seen: Mapping[str, Any] | None = None, **values: Any) -> None:
    values = cleaned(values, Knowledge)
    with changing(actor, project, Role.EXPERT, "Changed the settings for costs and rates") as batch:
        present = general_values(project)
        changed = {key: value for key, value in values.items() if value != present[key]}
        theirs = {key: present[key] for key in changed if seen and seen.get(key, present[key]) != present[key]}
        if theirs:
            raise Conflict("Someone else changed this at the same time.", theirs)
        if list(changed) == ["one_fault"]:
            batch.summary = "Changed whether the problem has exactly one cause"
        for key, value in changed.items():
            record = GeneralKey.objects.filter(project=project, key=key).first()
            if record is None:
                batch.create(GeneralKey(key=key, value=value))
            else:
                batch.update(record, archived=False, value=value)
