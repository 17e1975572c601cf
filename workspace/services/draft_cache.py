"""What is worked out from a project's draft, kept until the project next changes."""

from collections.abc import Callable
from datetime import datetime
from functools import wraps
from typing import Any, NamedTuple, TypeVar

from workspace.caches import ByteCache
from workspace.limits import DRAFT_CACHE_BYTES
from workspace.models import Change, Project

Result = TypeVar("Result")


class _Entry(NamedTuple):
    # The revision and its time. The time is needed because a restored backup uses revisions again.
    latest_change: tuple[int, datetime] | None
    result: Any
    size: int


_DRAFTS: ByteCache[_Entry] = ByteCache(DRAFT_CACHE_BYTES, lambda entry: entry.size)


def kept_until_changed(
    bytes_of: Callable[[Result], int],
) -> Callable[[Callable[[Project], Result]], Callable[[Project], Result]]:
    """Keeps one result for each project, so that a new draft replaces the old one. A repeated call costs one query.

    Not for use inside a change, whose writes have no revision yet.
    """

    def decorate(function: Callable[[Project], Result]) -> Callable[[Project], Result]:
        @wraps(function)
        def recall(project: Project) -> Result:
            changes = Change.objects.filter(project=project).order_by("-revision")
            latest_change = changes.values_list("revision", "at").first()
            entry = _DRAFTS.get((function, project.pk))
            if entry is None or entry.latest_change != latest_change:
                result = function(project)
                entry = _Entry(latest_change, result, bytes_of(result))
                _DRAFTS.put((function, project.pk), entry)
            return entry.result

        return recall

    return decorate
