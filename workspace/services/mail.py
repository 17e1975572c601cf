import logging

from django.conf import settings
from django.core.mail import send_mail

logger = logging.getLogger(__name__)


def send(address: str, subject: str, body: str) -> bool:
    """Send plain text, and say whether it went. A subject may hold users' text, so it is kept to one line."""
    if not settings.EMAIL_URL:
        return False
    try:
        send_mail(" ".join(subject.split()), body, None, [address])
    except OSError:
        logger.exception("An e-mail could not be sent")
        return False
    return True
