"""The analysis of a project's draft, shared by the pages that guide experts."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property, lru_cache

from acquisition.knowledge.analysis import Analysis
from acquisition.knowledge.bulk import collector_paused
from acquisition.knowledge.number_queue import NumberQueue
from acquisition.services.reading import Opinions, knowledge_and_opinions
from workspace.models import Project

KEPT_DRAFTS = 3


@dataclass(frozen=True)
class Draft:
    analysis: Analysis
    opinions: Opinions

    @cached_property
    def queue(self) -> NumberQueue:
        return NumberQueue(self.analysis, self.opinions)


def draft_of(project: Project) -> Draft:
    """Not for use inside a change, whose writes have no revision yet."""
    return _draft(project.pk, project.changes.order_by("-revision").values_list("revision", "at").first())


@lru_cache(KEPT_DRAFTS)
@collector_paused()
def _draft(project_id: int, latest: tuple[int, datetime] | None) -> Draft:
    """The time is in the key because a restored backup uses revisions again."""
    knowledge, opinions = knowledge_and_opinions(Project(pk=project_id))
    analysis = Analysis(knowledge)
    if knowledge.causes:
        _ = analysis.candidates  # and with them all that the pages ask for, while the collector is paused
    return Draft(analysis, opinions)
