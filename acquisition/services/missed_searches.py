"""Searches that found nothing, which experts can make into other words for an observation."""

from collections.abc import Iterable

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from acquisition.knowledge.similar_names import plain
from acquisition.limits import MAX_MISSED_LETTERS, MAX_MISSED_SEARCHES
from acquisition.models import MissedSearch, Observation
from acquisition.models.queries import fetch
from workspace.errors import Conflict
from workspace.models import Project, Role, User
from workspace.services.access import one
from workspace.services.changes import changing


def waiting_searches(project_id: int) -> QuerySet[MissedSearch]:
    """The commonest first, then the latest."""
    return MissedSearch.objects.filter(project_id=project_id, archived=False).order_by("-times", "-at", "-pk")


@transaction.atomic
def note_missed(project_id: int, source: str, texts: Iterable[str]) -> None:
    """Takes no actor, as a public guide has none: the caller checks access. A source's repeats count once."""
    waiting = waiting_searches(project_id)
    for typed in texts:
        text = plain("".join(letter if letter.isprintable() else " " for letter in typed))[:MAX_MISSED_LETTERS]
        if not text:
            continue
        # Someone who pauses in the middle of a word has not searched for its beginning.
        beginnings = [text[:end] for end in range(1, len(text))]
        waiting.filter(source=source, times=1, text__in=beginnings).delete()
        row, _ = MissedSearch.objects.get_or_create(project_id=project_id, text=text, defaults={"source": source})
        waiting.filter(pk=row.pk).exclude(source=source).update(source=source, times=F("times") + 1, at=timezone.now())
    waiting.filter(pk__in=list(waiting.values_list("pk", flat=True)[MAX_MISSED_SEARCHES:])).delete()


def note_choice(project_id: int, source: str, observation: str) -> None:
    """What someone picks after a search that failed is the best guess at what they meant."""
    unexplained = waiting_searches(project_id).filter(source=source, chosen="")
    if unexplained.exists():  # most picks follow no failed search, and need not wait for SQLite's write lock
        unexplained.update(chosen=observation)


def make_alias(actor: User, project: Project, missed_id: int, key: str) -> None:
    with changing(actor, project, Role.EXPERT) as batch:
        search = _waiting(project, missed_id)
        observation = fetch(Observation, project, key)
        batch.summary = f"Made “{search.text}” another word for “{observation.name}”"
        batch.archive(search)
        if search.text not in map(plain, [observation.name, *observation.aliases]):
            batch.update(observation, aliases=[*observation.aliases, search.text])


def dismiss_search(actor: User, project: Project, missed_id: int) -> None:
    with changing(actor, project, Role.EXPERT, "Dismissed a search that found nothing") as batch:
        batch.archive(_waiting(project, missed_id))


def _waiting(project: Project, missed_id: int) -> MissedSearch:
    search = one(MissedSearch.objects.filter(project=project), pk=missed_id)
    if search.archived:
        raise Conflict(f"Someone has already dealt with “{search.text}”.")
    return search
