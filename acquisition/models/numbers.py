from django.db import models
from django.utils import timezone

from acquisition.knowledge import pooling
from workspace.models import Record, User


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
