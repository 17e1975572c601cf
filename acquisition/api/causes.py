from typing import Any

from pydantic import Field

from acquisition import models
from acquisition.api.entries import EntryEndpoint, ShownEntry, changing_fields_of, showing
from acquisition.knowledge.schema import CauseData
from acquisition.services import causes
from workspace.api.endpoints import Operation
from workspace.api.shapes import Body, Changes, Page, Paging
from workspace.models import Role


@showing(CauseData)
class CauseEntry(ShownEntry):
    parent: str = Field(description="Empty for the overall problem.")


class Place(Body):
    parent: str
    after: str | None = Field(None, description="The cause to come after: empty for the start, null for the end.")


class NewCause(Place):
    name: str


@changing_fields_of(CauseData)
class CauseChanges(Changes):
    pass


class CauseQuery(Paging):
    parent: str = Field("", description="Only those directly under this cause.")


class _Causes(EntryEndpoint):
    model = models.Cause
    shape = CauseEntry


class CausesView(_Causes):
    @Operation(Role.EXPERT, Page[CauseEntry], query=CauseQuery)
    def get(self, query: CauseQuery) -> Any:
        """List the causes.

        The overall problem comes first, then the causes of each heading in their order.
        """
        return self.listed("parent", "position", **{"parent": query.parent} if query.parent else {})

    @Operation(Role.EXPERT, CauseEntry, NewCause, creates=True)
    def post(self, body: NewCause) -> ShownEntry:
        """Add a cause."""
        return self.added(causes.add_cause(self.actor, self.project, body.parent, body.name, body.after).key)


class CauseView(_Causes):
    @Operation(Role.EXPERT, CauseEntry)
    def get(self, key: str) -> ShownEntry:
        """Read a cause."""
        return self.shown(key)

    @Operation(Role.EXPERT, CauseEntry, CauseChanges)
    def patch(self, key: str, body: CauseChanges) -> ShownEntry:
        """Edit a cause."""
        return CauseEntry.model_validate(causes.edit_cause(self.actor, self.project, key, **body.given()))

    @Operation(Role.EXPERT)
    def delete(self, key: str) -> None:
        """Delete a cause, with all that is under it."""
        causes.delete_cause(self.actor, self.project, key)


class MoveCauseView(_Causes):
    @Operation(Role.EXPERT, CauseEntry, Place)
    def post(self, key: str, body: Place) -> ShownEntry:
        """Move a cause, with all that is under it."""
        causes.move_cause(self.actor, self.project, key, body.parent, body.after)
        return self.shown(key)
