import sys
from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from workspace.api.errors import or_failure
from workspace.services import disk
from workspace.views.errors import error_page

STATUS = 507
MESSAGE = gettext_noop(
    "The server's disk is full or cannot be written, so that was not saved. What you saved before is safe. "
    "Tell whoever runs the server."
)


def or_full_disk(usual: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """One of Django's error handlers, made to say so when the cause is a full disk."""
    full_disk = or_failure(lambda request: error_page(request, STATUS, _(MESSAGE)), STATUS, MESSAGE)

    def handler(request: HttpRequest, *exception: Exception, **named: Exception) -> HttpResponse:
        if not disk.is_lack_of_space(sys.exception()):
            return usual(request, *exception, **named)
        disk.note_failed_write()
        return full_disk(request)

    return handler
