"""What the views of causes, observations and actions share. Their numbers have addresses of their own."""

from typing import Any, ClassVar

from pydantic import Field

from acquisition.models import Named
from acquisition.models.queries import fetch, live
from workspace.api.endpoints import Endpoint
from workspace.api.shapes import Body, Shown


class ShownEntry(Shown):
    id: str = Field(validation_alias="key")
    name: str


class NewEntry(Body):
    name: str
    new: bool = Field(False, description="Add it even if its name is close to one that the project has.")


class EntryEndpoint(Endpoint):
    model: ClassVar[type[Named]]
    shape: ClassVar[type[ShownEntry]]

    def listed(self, *order: str, **filters: str) -> Any:
        rows = live(self.model, self.project).filter(**filters).order_by(*order, "pk")
        return self.page(rows, self.shape.model_validate)

    def shown(self, key: str) -> ShownEntry:
        return self.shape.model_validate(fetch(self.model, self.project, key))

    def added(self, key: str) -> ShownEntry:
        self.created_at(self.model.__name__.lower(), key)
        return self.shown(key)
