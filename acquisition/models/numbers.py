from collections.abc import Collection

from django.db import models
from django.utils import timezone

from acquisition.knowledge import pooling
from acquisition.knowledge.slots import Slot, ends_of
from acquisition.models.knowledge import Action, item_name
from workspace.models import Record, User

TITLES = {
    "base": "how often “{subject}” occurs",
    "harm": "the harm of “{subject}”",
    "cost": "the cost of finding out “{subject}”",
    "strength": "how often “{subject}” leads to “{target}”",
    "action_cost": "the cost of “{subject}”",
    "success": "how often “{subject}” fixes “{target}”",
}


class Assessment(Record):
    """What one person said of one number. Rows are only ever added; see knowledge.pooling for which of them count."""

    class Source(models.TextChoices):
        ANSWER = pooling.ANSWER, "answered"
        COMPARED = pooling.COMPARED, "compared with a guess"
        FILE = pooling.FILE, "imported"
        ROUGH = pooling.ROUGH, "a rough figure"
        SETTLED = pooling.SETTLED, "settled"
        LEARNT = pooling.LEARNT, "learnt from outcomes"

    slot = models.CharField(max_length=220)
    person = models.ForeignKey(User, models.PROTECT, related_name="+")
    source = models.CharField(max_length=8, choices=Source)
    values = models.JSONField()  # by state; empty for "don't know"
    wording = models.TextField(blank=True)
    anchor = models.CharField(max_length=220, blank=True)  # the slot that this was given as `factor` times
    factor = models.FloatField(default=1)
    reason = models.TextField(blank=True)
    at = models.DateTimeField(default=timezone.now)

    # These never change, so the row is its own history.
    unrecorded = ("values", "wording", "anchor", "factor", "reason", "source", "person_id")

    class Meta:
        verbose_name = "number"
        indexes = [models.Index(fields=["project", "slot"])]

    def __str__(self) -> str:
        return self.slot

    @property
    def opinion(self) -> pooling.Opinion:
        return pooling.Opinion(self.person_id, self.source, self.values)

    def rests_on(self) -> Collection[str]:
        if not self.values:  # nothing is lost with "don't know"
            return ()
        slot = Slot.parse(self.slot)
        items = ends_of(slot, action=False).values()
        return [
            f"slot {slot}",
            *(f"action {key}" for key in ends_of(slot, action=True).values()),
            *(f"item {key}" for key in items),
            *(f"state {key} {state}" for key in items for state in self.values),
        ]

    def title(self) -> str:
        """Never the figure: experts answer without seeing each other's."""
        slot = Slot.parse(self.slot)
        items = {end: item_name(self.project_id, key) for end, key in ends_of(slot, action=False).items()}
        actions = {end: Action.name_of(self.project_id, key) for end, key in ends_of(slot, action=True).items()}
        return TITLES[slot.quantity].format(**items, **actions)
