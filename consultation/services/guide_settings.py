"""The settings of a project's next guide."""

import json
from collections.abc import Mapping
from typing import Any

from consultation.control.guide import Guide
from consultation.control.settings import GuideSettings
from consultation.models import DraftSettings
from networks.services.drafts import required_draft
from workspace.models import Project, Role, User
from workspace.services.access import project_for
from workspace.services.changes import Batch, changing


def stored_settings(project: Project) -> dict[str, Any]:
    stored = DraftSettings.objects.live().filter(project=project).first()
    return json.loads(stored.data) if stored else {}


def store_settings(batch: Batch, settings: dict[str, Any]) -> None:
    data = json.dumps(settings, sort_keys=True)
    stored = DraftSettings.objects.filter(project=batch.project).first()
    if stored:
        batch.update(stored, data=data, archived=False)
    else:
        batch.create(DraftSettings(data=data))


def set_settings(actor: User, project: Project, given: Mapping[str, Any]) -> GuideSettings:
    """Of the next guide. They are refused unless a guide can be made of them and the draft."""
    project_for(actor, project.pk, Role.ENGINEER)
    settings = GuideSettings.parse(given)
    Guide.from_settings(required_draft(project).model, settings)
    with changing(actor, project, Role.ENGINEER, "Changed the guide's settings") as batch:
        store_settings(batch, settings.model_dump(mode="json", exclude_defaults=True))
    return settings
