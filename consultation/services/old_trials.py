"""Forgetting the trials of drafts that nobody has come back to, and the versions that only they held."""

from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils import timezone

from consultation.models import Consultation, StoredGuide
from networks.limits import UNUSED_VERSION_LIFE
from networks.models import Version
from workspace.models import Job


def forget_old_trials() -> None:
    """A version stays while it is published, kept on request, in a trial that goes on, or may be needed by a job."""
    now = timezone.now()
    unfinished_jobs = Job.objects.filter(project=OuterRef("project"), state__in=Job.UNFINISHED)
    expired = Version.objects.filter(~Exists(unfinished_jobs), expires__lt=now)
    for version_id in list(expired.values_list("pk", flat=True)):
        with transaction.atomic():  # one for each version, so that other writers get their turn
            version = expired.select_for_update().filter(pk=version_id).first()
            if version:  # or else someone has just tried it again
                _forget_unless_needed(version)


def _forget_unless_needed(version: Version) -> None:
    guides = StoredGuide.objects.filter(version=version)
    trial_guides = guides.filter(number=None)
    idle_since = timezone.now() - UNUSED_VERSION_LIFE
    Consultation.objects.filter(guide__in=trial_guides, trial=True, updated__lt=idle_since).delete()
    trial_guides.filter(~Exists(Consultation.objects.filter(guide=OuterRef("pk")))).delete()
    if not guides.exists():
        version.delete()
