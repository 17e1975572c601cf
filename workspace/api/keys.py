"""The header Idempotency-Key. workspace.middleware.repeats keeps the reply."""

from django.http import HttpResponse
from django.utils.datastructures import MultiValueDict
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request

from workspace.api.errors import Malformed
from workspace.limits import MAX_KEY_LENGTH
from workspace.services.receipts import Sending, content_digest

HEADER = "Idempotency-Key"


def first_reply(request: Request, body: bytes, *, uploads: bool) -> HttpResponse | None:
    """The stored reply, if this write was done before with the same key and token. Otherwise None."""
    key = request.headers.get(HEADER)
    if not key or request.method in SAFE_METHODS:
        return None
    if len(key) > MAX_KEY_LENGTH:
        raise Malformed(f"A key may have {MAX_KEY_LENGTH} characters at most.", field=HEADER)
    secret = request.headers["Authorization"].split()[-1]  # the token keeps a guessed key from opening a reply
    files = request.FILES if uploads else MultiValueDict()
    content = content_digest(request.method or "", request.get_full_path(), body, files)
    first = Sending(f"api {secret} {key}", content, ["token"]).begin()
    return first.response if first else None
