"""The OpenAPI description, made from each method's Operation, and the page that shows it."""

import inspect
import re
from functools import cache
from typing import Any

from csp.decorators import csp_update
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.csrf import csrf_exempt
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.generators import EndpointEnumerator, SchemaGenerator
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse
from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema

from workspace.api import keys
from workspace.api.errors import Failure, failure
from workspace.api.shapes import File
from workspace.limits import MAX_KEY_LENGTH

JSON = "application/json"
BINARY = {"type": "string", "format": "binary"}
DOWNLOADS = {JSON: {"type": "object"}, "*/*": BINARY}
UPLOAD = {"type": "object", "properties": {"file": BINARY}, "required": ["file"]}
KEY = OpenApiParameter(
    keys.HEADER,
    {"type": "string", "maxLength": MAX_KEY_LENGTH},
    OpenApiParameter.HEADER,
    description="A value of your own for this write, such as a UUID. For 24 hours a repeat gets the first reply.",
)
FAILURES = {
    400: "The request does not have the documented shape.",
    401: "The token is missing, unknown, revoked or expired.",
    403: "The role is too low.",
    404: "It does not exist, or is not in the token's project.",
    409: "It clashes with what the project holds now, or the request with this Idempotency-Key is still running.",
    412: "If-Match names an earlier state. Nothing was written.",
    413: "It is past a size limit.",
    415: "The body has another media type than the documented one.",
    422: "The request has the right shape, but what it says does not fit the model, or its key is used up.",
    429: "A rate limit was reached. See Retry-After.",
    503: "It cannot be answered yet, as when a worker has taken it over. Send it again.",
}
# Clients are generated from the names of components, so those do not follow the names of classes.
COMPONENT_NAMES = {
    "Finding": "networks__translation__findings__Finding",
    "FixData": "acquisition__knowledge__schema__Fix",
    "ShownCause": "Suspect",
    "ShownFix": "consultation__consulting__present__Fix",
    "UserStep": "Step",
    "WordedAnswer": "consultation__control__wording__Finding",
}


class BearerToken(OpenApiAuthenticationExtension):
    target_class = "workspace.api.authentication.ProjectTokenAuthentication"
    name = "token"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer", "description": "Made on a project's page “API tokens”."}


class OperationSchema(AutoSchema):
    @property
    def _method(self) -> Any:
        return getattr(self.view, self.method.lower())

    def get_operation(self, *args: Any, **kwargs: Any) -> Any:
        described: Any = super().get_operation(*args, **kwargs)
        if "requestBody" in described:
            body = self._method.operation.body
            described["requestBody"]["required"] = not _may_be_empty(body)
        return described

    def get_operation_id(self) -> str:
        return f"{self.method.lower()}{type(self.view).__name__.removesuffix('View')}"

    def get_tags(self) -> list[str]:
        return [type(self.view).__module__.rpartition(".")[2]]

    def get_summary(self) -> str:
        return inspect.cleandoc(self._method.__doc__).partition("\n")[0].rstrip(".")

    def get_description(self) -> str:  # type: ignore[override]
        more = inspect.cleandoc(self._method.__doc__).partition("\n")[2].strip()
        return f"{more}\n\nLowest role: {self._method.operation.role.label.lower()}.".strip()

    def get_override_parameters(self) -> list[Any]:
        query = self._method.operation.query
        fields = query.model_json_schema(schema_generator=_Plain)["properties"] if query else {}
        condition = "If-None-Match" if self.method == "GET" else "If-Match"
        return [
            *(
                OpenApiParameter(name, field, description=field.get("description", ""))
                for name, field in fields.items()
            ),
            OpenApiParameter(condition, str, OpenApiParameter.HEADER, description="An ETag that you were given."),
            *([] if self.method == "GET" else [KEY]),
            OpenApiParameter("ETag", str, OpenApiParameter.HEADER, response=[self._method.operation.status]),
        ]

    def get_request_serializer(self) -> Any:
        body = self._method.operation.body
        return body and ({"multipart/form-data": UPLOAD} if body is File else {JSON: _schema_of(body)})

    def get_response_serializers(self) -> Any:
        operation = self._method.operation
        if operation.returns is File:
            replies: dict[Any, Any] = {
                (200, kind): OpenApiResponse(shape, "The file.") for kind, shape in DOWNLOADS.items()
            }
        else:
            replies = {operation.status: OpenApiResponse(operation.returns and _schema_of(operation.returns), "Done.")}
        if self.method == "GET":
            replies[304] = OpenApiResponse(None, "It is as it was at that ETag.")
        cannot = () if operation.body else (415,)
        failures = {status: words for status, words in FAILURES.items() if status not in cannot}
        return replies | {status: OpenApiResponse(_schema_of(Failure), words) for status, words in failures.items()}

    def _is_list_view(self, serializer: Any = None) -> bool:
        return False  # a list's shape is its Page


def _component_name(class_name: str) -> str:
    """A shape's name in the reference. `JobData` gives `Job`, and `Page[JobData]` gives `Page[Job]`."""
    return re.sub(r"\w+", lambda word: COMPONENT_NAMES.get(word[0], word[0].removesuffix("Data")), class_name)


class _Plain(GenerateJsonSchema):
    def normalize_name(self, name: str) -> str:
        return super().normalize_name(_component_name(name))

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def tuple_schema(self, schema: Any) -> dict[str, Any]:
        """A pair of like things as a list of two, since many tools do not know `prefixItems`."""
        described = super().tuple_schema(schema)
        parts = described.get("prefixItems")
        if parts and all(part == parts[0] for part in parts):
            described["items"] = described.pop("prefixItems")[0]
        return described


def _may_be_empty(shape: Any) -> bool:
    fields = getattr(shape, "model_fields", None)
    return fields is not None and not any(field.is_required() for field in fields.values())


@cache
def _schemas() -> tuple[dict[Any, Any], dict[str, Any]]:
    """The schemas of all shapes, made in one call so that they share their components."""
    endpoints = EndpointEnumerator().get_api_endpoints()
    operations = [getattr(view.cls, method.lower()).operation for _, _, method, view in endpoints]
    shapes = dict.fromkeys([Failure, *(shape for each in operations for shape in (each.body, each.returns))])
    adapters: Any = [(shape, "serialization", TypeAdapter(shape)) for shape in shapes if shape and shape is not File]
    return TypeAdapter.json_schemas(adapters, ref_template="#/components/schemas/{model}", schema_generator=_Plain)


def _schema_of(shape: Any) -> dict[str, Any]:
    return _schemas()[0][shape, "serialization"]


def add_shapes(result: dict[str, Any], **_: Any) -> dict[str, Any]:
    result["components"]["schemas"] = {
        name: shape | {"title": _component_name(shape["title"]).rpartition("__")[2]}
        for name, shape in _schemas()[1]["$defs"].items()
    }
    return result


@cache
def description() -> dict[str, Any]:
    return SchemaGenerator().get_schema(public=True)


@csrf_exempt
@login_not_required
def schema(request: HttpRequest) -> HttpResponse:
    return _unless_read(request) or JsonResponse(description())


@csrf_exempt
@login_not_required
@csp_update({"img-src": ["'self'", "data:"]})  # Swagger UI's style sheet holds its icons
def docs(request: HttpRequest) -> HttpResponse:
    return _unless_read(request) or render(request, "workspace/api_docs.html")


def _unless_read(request: HttpRequest) -> HttpResponse | None:
    if request.method in ("GET", "HEAD"):
        return None
    refusal = failure(405, "This can only be read.")
    refusal["Allow"] = "GET, HEAD"
    return refusal
