"""What the views of causes, observations and actions share. Their numbers have addresses of their own."""

from collections.abc import Callable, Mapping
from typing import Any, ClassVar, Literal, TypeVar

from pydantic import BaseModel, Field, create_model

from acquisition.knowledge.fields import Edited, Holds, edited_fields, written_fields
from acquisition.knowledge.schema import Entry
from acquisition.models import Named
from acquisition.models.queries import fetch, live
from workspace.api.endpoints import Endpoint
from workspace.api.shapes import Body, Shown

S = TypeVar("S", bound=type[BaseModel])


def showing(declaration: type[Entry]) -> Callable[[S], S]:
    """Gives the shape of a reply every field that experts fill in."""
    return lambda shape: _extended(shape, declaration, edited_fields(declaration), default=...)


def changing_fields_of(declaration: type[Entry]) -> Callable[[S], S]:
    """Gives the shape of a PATCH every field that can be written. Only those that are sent are used."""
    return lambda shape: _extended(shape, declaration, written_fields(declaration), default=None)


def _extended(shape: S, declaration: type[Entry], fields: Mapping[str, Edited], default: Any) -> Any:
    definitions: dict[str, Any] = {}
    for name, field in fields.items():
        annotation: Any = declaration.model_fields[name].annotation
        if field.holds is Holds.CHOICE:
            annotation = Literal[tuple(dict(field.choices))]
        description = f"{field.label}. {field.hint}" if field.hint else None
        definitions[name] = (annotation, Field(default, description=description))
    return create_model(shape.__name__, __base__=shape, __module__=shape.__module__, **definitions)


class ShownEntry(Shown):
    id: str = Field(validation_alias="key")
    name: str


class NewEntry(Body):
    name: str
    new: bool = Field(False, description="Add it even if its name is close to one that the project has.")


class EntryEndpoint(Endpoint):
    model: ClassVar[type[Named]]
    shape: ClassVar[type[ShownEntry]]

    def listed(self, *order: str, **filters: object) -> Any:
        rows = live(self.model, self.project).filter(**filters).order_by(*order, "pk")
        return self.page(rows, self.shape.model_validate)

    def shown(self, key: str) -> ShownEntry:
        return self.shape.model_validate(fetch(self.model, self.project, key))

    def added(self, key: str) -> ShownEntry:
        self.created_at(self.model.__name__.lower(), key)
        return self.shown(key)
