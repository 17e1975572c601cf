"""Rate limits, counted in fixed windows."""

import hashlib
from datetime import UTC, datetime

from django.db.models import F
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from workspace.errors import TooOften
from workspace.models import RateCount


def client_address(request: HttpRequest) -> str:
    """Behind a trusted proxy, the server has already replaced this with the forwarded address."""
    return request.META.get("REMOTE_ADDR", "")


def throttle(refusal: str, who: str, most: int, seconds: int) -> None:
    """Count one use, or refuse it. `refusal` is an untranslated sentence, and also names what is counted."""
    now = int(timezone.now().timestamp())
    end = (now // seconds + 1) * seconds
    key = hashlib.sha256(f"{refusal}\n{who}\n{end}".encode()).hexdigest()
    allowed = RateCount.objects.filter(key=key, count__lt=most)
    if allowed.update(count=F("count") + 1):
        return
    RateCount.objects.bulk_create([RateCount(key=key, expires=datetime.fromtimestamp(end, UTC))], ignore_conflicts=True)
    if not allowed.update(count=F("count") + 1):
        wait = ngettext("Try again in {count} second.", "Try again in {count} seconds.", end - now)
        raise TooOften(" ".join([_(refusal), wait.format(count=end - now)]))


def forget_old_counts() -> None:
    RateCount.objects.filter(expires__lt=timezone.now()).delete()
