"""Reading what a request holds, and pages of a list. Shapes are pydantic's, as those of the files are."""

from collections.abc import Callable, Sequence
from typing import Any, Generic, TypeVar

from django.db.models import QuerySet
from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError
from pydantic_core import from_json
from rest_framework.exceptions import UnsupportedMediaType
from rest_framework.pagination import LimitOffsetPagination
from rest_framework.request import Request

from workspace.api.errors import Malformed
from workspace.errors import InputError, TooLarge
from workspace.limits import MAX_BODY_BRACKETS, MAX_PAGE_SIZE

T = TypeVar("T")
SHOWN_LETTERS = 100


class File:
    """Stands for a body that is not JSON: the `file` of a multipart form going in, or a download coming out."""


class Body(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


def _without_defaults(schema: dict[str, Any]) -> None:
    for field in schema["properties"].values():
        field.pop("default", None)


class Changes(Body):
    """Fields that are left out stay as they are."""

    model_config = ConfigDict(json_schema_extra=_without_defaults)

    def given(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_unset=True)


class Shown(BaseModel):
    """A reply that is read off a record's attributes."""

    model_config = ConfigDict(from_attributes=True, json_schema_serialization_defaults_required=True)


class Paging(BaseModel):
    limit: int = Field(100, ge=1, le=MAX_PAGE_SIZE)
    offset: int = Field(0, ge=0, le=10**9)


class Page(BaseModel, Generic[T]):
    count: int
    next: str | None
    previous: str | None
    results: list[T]


def page_of(request: Request, rows: QuerySet[Any] | Sequence[Any], show: Callable[[Any], Any]) -> dict[str, Any]:
    pages = LimitOffsetPagination()
    pages.default_limit = Paging().limit
    results = [show(row) for row in pages.paginate_queryset(rows, request) or ()]
    return pages.get_paginated_response(results).data


def upload_of(request: Request) -> tuple[bytes, str]:
    """The content and name of a multipart form's `file`. Each reader has a size limit of its own."""
    files = request.FILES.getlist("file")
    if len(files) != 1:
        raise Malformed("Send one file with its name, in the field “file” of a multipart form.", field="file")
    return files[0].read(), "".join(filter(str.isprintable, files[0].name or ""))


def query_of(request: Request, shape: type[BaseModel]) -> BaseModel:
    given = {name: values[0] if len(values) == 1 else values for name, values in request.GET.lists()}
    try:
        return shape.model_validate(_frozen(given))
    except ValidationError as error:
        raise _refusal(error) from None


def bytes_of(request: Request, most: int) -> bytes:
    data = request._request.read(most + 1)
    if len(data) > most:
        raise TooLarge(f"The body of this request may be {most // 2**20} MB at most.")
    return data


def body_of(data: bytes, media_type: str, shape: TypeAdapter[T], prepare: Callable[[Any], Any] | None = None) -> T:
    """Read a body strictly: "5" is no number, and a misspelt key is refused. No body counts as an empty object."""
    if data and media_type.partition(";")[0].strip().lower() != "application/json":
        raise UnsupportedMediaType(media_type, "Send the body as JSON, with “Content-Type: application/json”.")
    if data.count(b"{") + data.count(b"[") > MAX_BODY_BRACKETS:
        raise TooLarge(f"The body may hold {MAX_BODY_BRACKETS:,} lists and objects at most.")
    try:
        document = from_json(data or b"{}", allow_inf_nan=False)
    except ValueError as error:
        raise Malformed(f"The body is not valid JSON: {error}.") from None
    try:
        return shape.validate_python(_frozen(prepare(document) if prepare else document), strict=True)
    except ValidationError as error:
        raise _refusal(error) from None


def _frozen(value: Any) -> Any:
    """JSON made ready for a strict shape: lists become tuples, and NUL, which PostgreSQL refuses, is an error."""
    if isinstance(value, dict):
        return {_frozen(key): _frozen(part) for key, part in value.items()}
    if isinstance(value, list):
        return tuple(map(_frozen, value))
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        return int(value)  # to JSON, 3.0 is a whole number
    if isinstance(value, str) and "\0" in value:
        raise InputError("Text cannot hold the character NUL.")
    return value


def _refusal(error: ValidationError) -> InputError:
    fault = error.errors(include_url=False, include_input=False)[0]
    path = ".".join(map(str, fault["loc"]))[:SHOWN_LETTERS]
    if fault["type"] == "value_error":  # one of our own rules, which the documented shape cannot express
        return InputError(f"It {fault['ctx']['error']}.", place=path, field=path)
    cause = "Input should be a list" if fault["type"] == "tuple_type" else fault["msg"]
    return Malformed(f"{cause}.", place=path, field=path)
