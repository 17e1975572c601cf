"""Reading versions. They never change, so each process keeps the latest ones that it used."""

import json
from functools import lru_cache

from networks.diagnostic_model import Model
from networks.limits import MAX_CACHED_VERSIONS
from networks.models import Version


def model_of(version: Version) -> Model:
    return model_with_digest(version.digest)


@lru_cache(MAX_CACHED_VERSIONS)
def model_with_digest(digest: str) -> Model:
    """Keyed by content and not by row, so that it stays right when a backup is restored."""
    return Model.from_json(json.loads(Version.objects.filter(digest=digest).values_list("data", flat=True)[0]))
