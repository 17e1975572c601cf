from django.db import models


class RateCount(models.Model):
    """Uses of something in one window of time. In the database, so that limits hold across processes without Redis."""

    key = models.CharField(max_length=64, primary_key=True)
    count = models.PositiveIntegerField(default=0)
    expires = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return f"{self.key}: {self.count}"
