"""Where each person's last visit ended."""

from datetime import timedelta

from django.utils import timezone

from acquisition.models import Visit
from workspace.models import Project, User

PAUSE = timedelta(minutes=30)  # that ends a visit
PRECISION = timedelta(minutes=1)


def note_visit(user: User, project: Project) -> int:
    """Returns the revision at which their previous visit ended."""
    now = timezone.now()
    start = {"since": project.revision, "revision": project.revision}
    visit, _ = Visit.objects.get_or_create(project=project, user=user, defaults=start)
    if now - visit.at > PAUSE:
        visit.since = visit.revision
    if now - visit.at > PRECISION or visit.revision != project.revision:
        visit.revision = project.revision
        visit.at = now
        visit.save()
    return visit.since
