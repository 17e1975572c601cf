from django.db import models
from django.utils import timezone

from consultation.models.consultations import Consultation


class Escalation(models.Model):
    """A consultation's one call for help. What the person wrote is in its step."""

    consultation = models.OneToOneField(Consultation, models.CASCADE, related_name="escalation")
    at = models.DateTimeField(default=timezone.now)
    mailed_to = models.EmailField(blank=True)  # set once the mail server has taken it

    def __str__(self) -> str:
        return f"Escalation of {self.at:%d %b %Y}"
