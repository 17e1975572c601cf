"""The analysis of a project's draft, shared by the pages that guide experts."""

from dataclasses import dataclass
from functools import cached_property

from acquisition.knowledge.analysis import Analysis
from acquisition.knowledge.gaps import Gap, gaps_of_all_models
from acquisition.knowledge.garbage_collection import collector_paused
from acquisition.knowledge.number_queue import NumberQueue
from acquisition.knowledge.schema import Knowledge
from acquisition.services.knowledge import Opinions, knowledge_and_opinions
from workspace.models import Project
from workspace.services.draft_cache import kept_until_changed

BYTES_AN_ENTRY = 2500  # of a cause, observation, link or action, with its analysis and its numbers


@dataclass(frozen=True)
class DraftKnowledge:
    analysis: Analysis
    opinions: Opinions

    @cached_property
    def queue(self) -> NumberQueue:
        return NumberQueue(self.analysis, self.opinions)

    @cached_property
    def gaps(self) -> list[Gap]:
        return gaps_of_all_models(self.analysis)


def count_entries(knowledge: Knowledge) -> int:
    return sum(map(len, (knowledge.causes, knowledge.observations, knowledge.links, knowledge.actions)))


def _bytes_of(draft: DraftKnowledge) -> int:
    return BYTES_AN_ENTRY * count_entries(draft.analysis.knowledge)


@kept_until_changed(_bytes_of)
@collector_paused()
def draft_of(project: Project) -> DraftKnowledge:
    knowledge, opinions = knowledge_and_opinions(Project(pk=project.pk))
    analysis = Analysis(knowledge)
    if knowledge.causes:
        _ = analysis.candidates  # and with them all that the pages ask for, while the collector is paused
    return DraftKnowledge(analysis, opinions)
