"""Finding a stored guide, and the control layer's guide for it."""

import json
from functools import lru_cache

from django.db.models import QuerySet

from consultation.control.guide import Guide
from consultation.control.settings import GuideSettings
from consultation.publishing.limits import MAX_CACHED_GUIDES
from consultation.publishing.models import Publication, StoredGuide
from networks.services.versions import model_with_digest
from workspace.errors import NotFound
from workspace.models import Project


def publications() -> QuerySet[Publication]:
    return Publication.objects.live().filter(project__archived=False).select_related("live", "project")


def publication_of(project: Project) -> Publication | None:
    return publications().filter(project=project).first()


def live_guide(project: Project) -> StoredGuide | None:
    publication = publication_of(project)
    return publication.live if publication else None


def public_publication(token: str) -> Publication:
    """What a public link leads to, for as long as an owner leaves it switched on."""
    if token.isprintable() and (publication := publications().exclude(token="").filter(token=token).first()):
        return publication
    raise NotFound("This link does not lead to a guide. Ask whoever gave it to you for a new one.")


def published_guides(project: Project) -> QuerySet[StoredGuide]:
    return project.guides.exclude(number=None).order_by("-number")


def control_of(guide: StoredGuide) -> Guide:
    return guide_for(guide.digest, guide.settings_data)


@lru_cache(MAX_CACHED_GUIDES)
def guide_for(digest: str, settings_data: str) -> Guide:
    return Guide.from_settings(model_with_digest(digest), GuideSettings.parse(json.loads(settings_data)))


def settings_text(settings: GuideSettings) -> str:
    """Equal settings give equal text."""
    return json.dumps(settings.model_dump(mode="json"), sort_keys=True)
