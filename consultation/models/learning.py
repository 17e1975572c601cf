from django.db import models

from workspace.models import Record


class ReviewedProposal(Record):
    """A learnt number that an engineer accepted or rejected. It is not proposed again until it comes out otherwise."""

    slot = models.CharField(max_length=255)
    values = models.JSONField()
    accepted = models.BooleanField()

    def __str__(self) -> str:
        return self.slot
