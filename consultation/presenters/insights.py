"""What owners learn from consultations. Each figure comes from one pass over an index."""

from collections import Counter
from dataclasses import dataclass
from datetime import timedelta

from django.db.models import Count, Q, Sum
from django.utils import timezone

from consultation.control.labels import in_words
from consultation.limits import GIVEN_UP_AFTER, MAX_INSIGHT_ROWS
from consultation.models import Consultation, Outcome
from consultation.models.states import STAGE_WORDS, UNDER_WAY, VERDICTS, Stage
from workspace.models import Project, Role, User
from workspace.services.access import project_for

PLACES = {
    Stage.NOTICING: "What do you notice?",
    Stage.CONFLICT: "Answers that cannot all be true",
    Stage.WORKING: "Waiting for the next question",
}


@dataclass(frozen=True)
class Share:
    label: str
    count: int
    total: int

    @property
    def fraction(self) -> float:
        return self.count / self.total if self.total else 0.0


@dataclass(frozen=True)
class Insights:
    total: int
    endings: list[Share]
    mean_questions: float | None  # of those that reached a verdict
    confirmed: list[Share]  # what the guide named
    given_up: list[Share]  # the question at which people left or finished early
    recorded: int
    actual: list[Share]  # what it really was
    right: Share  # verdicts that the recorded outcome bore out
    on_shortlist: Share  # inconclusive endings whose short list held the cause


def insights_of(actor: User, project: Project, days: int | None = None) -> Insights:
    project = project_for(actor, project.pk, Role.OWNER)
    now = timezone.now()
    consultations = Consultation.objects.filter(project=project, trial__in=[False])  # `in` lets SQLite use the index
    outcomes = Outcome.objects.filter(project=project)
    if days:
        since = now - timedelta(days=days)
        consultations = consultations.filter(updated__gte=since)
        outcomes = outcomes.filter(at__gte=since)
    endings = Counter[str]()
    confirmed = Counter[str]()
    given_up = Counter[str]()
    concluded = 0
    questions = 0
    idle = Count("updated", filter=Q(updated__lt=now - GIVEN_UP_AFTER))
    rows = consultations.values_list("stage", "subject").annotate(all=Count("*"), idle=idle, questions=Sum("asked"))
    for stage, label, count, left, asked in rows:
        subject = in_words(label)
        if stage in UNDER_WAY:
            endings.update({"Left unfinished": left, "Under way": count - left})
            given_up[PLACES.get(Stage(stage), subject)] += left
            continue
        endings[str(STAGE_WORDS[Stage(stage)])] += count
        if stage == Stage.STOPPED:
            given_up[subject or "Looking for a second fault"] += count
        if stage == Stage.CONFIRMED:
            confirmed[subject] += count
        if stage in VERDICTS:
            concluded += count
            questions += asked
    actual = Counter[str]()
    judged = Counter[tuple[bool, bool | None]]()  # by whether the guide was unsure, and whether it was right
    for label, stage, right, count in outcomes.values_list("label", "stage", "right").annotate(all=Count("*")):
        actual[in_words(label)] += count
        judged[stage == Stage.INCONCLUSIVE, right] += count
    return Insights(
        total=endings.total(),
        endings=_shares(endings),
        mean_questions=questions / concluded if concluded else None,
        confirmed=_shares(confirmed),
        given_up=_shares(given_up),
        recorded=actual.total(),
        actual=_shares(actual),
        right=Share("Right", judged[False, True], judged[False, True] + judged[False, False]),
        on_shortlist=Share("On the short list", judged[True, True], judged[True, True] + judged[True, False]),
    )


def _shares(counts: Counter[str]) -> list[Share]:
    total = counts.total()
    return [Share(label, count, total) for label, count in counts.most_common(MAX_INSIGHT_ROWS) if count]
