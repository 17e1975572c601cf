from django.contrib.auth.decorators import login_not_required
from django.urls import URLPattern, URLResolver, include, path, re_path
from django.views.generic import TemplateView

from workspace.api import openapi
from workspace.api.errors import no_such_address, or_failure
from workspace.api.projects import OwnProjectView
from workspace.middleware.full_disk import or_full_disk
from workspace.views import errors

APPS = ["consultation", "networks", "acquisition", "workspace"]

api: list[URLPattern | URLResolver] = [
    *(path("v1/projects/<int:project_id>/", include(f"{app}.api.urls")) for app in APPS),
    path("v1/", OwnProjectView.as_view(), name="own_project"),
    path("v1/docs/", openapi.docs, name="docs"),
    path("v1/openapi.json", openapi.schema, name="schema"),
    re_path("", no_such_address, name="unknown"),
]
compiling_notice = login_not_required(TemplateView.as_view(template_name="ascertain/compiling.html"))
urlpatterns = [
    path("compiling/", compiling_notice, name="compiling"),
    path("api/", include((api, "api"))),
    *(path("", include(f"{app}.urls")) for app in APPS),
]

# Django reports a session that it could not save as a bad request.
handler400 = or_full_disk(
    or_failure(errors.bad_request, 400, "The request is malformed, or came by an address not in ASCERTAIN_URL.")
)
handler404 = errors.not_found
handler500 = or_full_disk(
    or_failure(errors.server_error, 500, "The server could not do that. What you saved before is safe.")
)
