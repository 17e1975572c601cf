"""The one shape of every failure under /api/."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.views.decorators.csrf import csrf_exempt
from pydantic_core import to_json
from rest_framework.exceptions import APIException, NotAuthenticated

from workspace.errors import AscertainError, ImpossibleEvidence, InProgress, InputError, Stale
from workspace.views.errors import status_of

CODES = {
    400: "malformed",
    401: "unauthenticated",
    403: "forbidden",
    404: "not_found",
    405: "method_not_allowed",
    409: "conflict",
    412: "stale",
    413: "too_large",
    415: "unsupported_media_type",
    422: "invalid",
    429: "too_often",
    500: "server_error",
    503: "still_working",
    507: "disk_full",
}
OWN_CODES = {ImpossibleEvidence: "impossible_answers", InProgress: "in_progress"}
DETAILS = ("answers", "theirs", "alike", "warnings")  # attributes of errors that a program can act on


class Malformed(InputError):
    """The request does not have the documented shape. Any other InputError is about what it says."""


@dataclass(frozen=True)
class Error:
    code: str
    message: str
    field: str
    details: dict[str, Any]


@dataclass(frozen=True)
class Failure:
    error: Error


def failure(status: int, message: str, code: str = "", field: str = "", **details: Any) -> HttpResponse:
    body = to_json(Failure(Error(code or CODES[status], message, field, details)), fallback=str)
    response = HttpResponse(body, "application/json", status)
    if status == 401:
        response["WWW-Authenticate"] = "Bearer"
    if status == 429:  # limits are counted by the minute
        response["Retry-After"] = str(60 - int(time.time()) % 60)
    if status == 503:
        response["Retry-After"] = "1"
    return response


def handle(error: Exception, context: object = None) -> HttpResponse | None:
    """Anything unforeseen is left to Django, which logs it and comes to `or_failure`."""
    if isinstance(error, NotAuthenticated):
        return failure(401, "Send a token in the header “Authorization: Bearer <token>”.")
    if isinstance(error, APIException):
        return failure(error.status_code, str(error.detail))
    if not isinstance(error, AscertainError):
        return None
    details = {name: getattr(error, name) for name in DETAILS if getattr(error, name, None)}
    code = next((code for kind, code in OWN_CODES.items() if isinstance(error, kind)), "")
    return failure(_status(error), str(error), code, getattr(error, "field", ""), **details)


def _status(error: AscertainError) -> int:
    if isinstance(error, Stale):
        return 412
    status = status_of(error)
    return 422 if status == 400 and not isinstance(error, Malformed) else status


@csrf_exempt
@login_not_required
def no_such_address(request: HttpRequest) -> HttpResponse:
    return failure(404, "The API has no such address. Addresses end with a slash, and are listed at /api/v1/docs/.")


def or_failure(page: Callable[..., HttpResponse], status: int, message: str) -> Callable[..., HttpResponse]:
    """Wrap one of Django's error handlers so that it answers in JSON under /api/."""

    def handler(request: HttpRequest, *exception: Exception, **named: Exception) -> HttpResponse:
        return failure(status, message) if request.path_info.startswith("/api/") else page(request, *exception, **named)

    return handler
