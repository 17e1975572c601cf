from typing import Any

from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.http import HttpRequest, HttpResponse, QueryDict
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _

from workspace.errors import AscertainError, StillWorking
from workspace.middleware.repeats import is_for_api
from workspace.views.common import is_fragment
from workspace.views.errors import error_page, status_of


class SignInRequired(LoginRequiredMiddleware):
    """Every view needs a signed-in person unless it says otherwise."""

    def handle_no_permission(self, request: HttpRequest, view_func: Any) -> Any:
        if is_fragment(request):  # a redirect would put the sign-in page inside the page
            return error_page(request, 401, _("You are signed out. Sign in again in another tab, then try once more."))
        return super().handle_no_permission(request, view_func)


class DropNulCharacters(MiddlewareMixin):
    """PostgreSQL cannot store them, and nobody means one. The API reads its own bodies, and refuses them."""

    def process_view(self, request: HttpRequest, view: Any, args: Any, kwargs: Any) -> None:
        if request.method != "POST" or is_for_api(request):
            return
        if any("\0" in text for name, values in request.POST.lists() for text in (name, *values)):
            fields = QueryDict(mutable=True)
            for name, values in request.POST.lists():
                fields.setlist(name.replace("\0", ""), [value.replace("\0", "") for value in values])
            request.POST = fields  # type: ignore[assignment]


class ShowErrors(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, AscertainError):
            return None
        response = error_page(request, status_of(error), str(error))
        if isinstance(error, StillWorking):
            response["Retry-After"] = "1"
            if request.method == "GET":
                response["Refresh"] = "2"
        return response
