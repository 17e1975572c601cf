from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string

from workspace.errors import AscertainError, Conflict, Forbidden, NotFound, StillWorking, TooLarge, TooOften
from workspace.views.common import is_fragment

STATUSES = {Forbidden: 403, NotFound: 404, Conflict: 409, TooLarge: 413, TooOften: 429, StillWorking: 503}
TITLES = {
    403: "Not allowed",
    404: "Not found",
    409: "Changed meanwhile",
    429: "Too fast",
    500: "Something went wrong",
    503: "One moment",
}


def status_of(error: AscertainError) -> int:
    return next((status for kind, status in STATUSES.items() if isinstance(error, kind)), 400)


def error_page(request: HttpRequest, status: int, message: str) -> HttpResponse:
    if is_fragment(request):
        return HttpResponse(message, status=status, content_type="text/plain; charset=utf-8")
    context = {"title": TITLES.get(status, "That did not work"), "message": message}
    # After a crash the session may be out of reach, so that page is made without the request.
    return HttpResponse(
        render_to_string("frontend/error.html", context, request if status < 500 else None), status=status
    )


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    message = "The request was too large or malformed, or came by an address other than the one in ASCERTAIN_URL."
    return HttpResponse(message, status=400, content_type="text/plain; charset=utf-8")


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return error_page(request, 404, "There is no such page.")


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    return error_page(request, 403, "The form has expired, or cookies are off. Go back, reload the page and try again.")


def server_error(request: HttpRequest) -> HttpResponse:
    return error_page(request, 500, "The server could not do that. What you saved before is safe; try again shortly.")
