"""The entries in the table's cells: links to what is observed, and the actions that fix a cause."""

from typing import Any

from pydantic import ConfigDict, Field

from acquisition import models
from acquisition.knowledge.schema import Role as LinkRole
from acquisition.models.queries import live
from acquisition.services import table
from workspace.api.endpoints import Endpoint, Operation
from workspace.api.shapes import Body, Page, Paging
from workspace.models import Role
from workspace.services.access import one

SHOWS = "The one abnormal state of the item that is meant. Empty for any."


class LinkEntry(Body):
    model_config = ConfigDict(from_attributes=True)

    cause: str = Field(description="Or an observation, for a symptom that leads to another.")
    role: LinkRole
    item: str = Field(description="An observation, or another cause.")
    shows: str = Field("", description=SHOWS)


class LinkChanges(Body):
    shows: str = Field(description=SHOWS)


class FixEntry(Body):
    model_config = ConfigDict(from_attributes=True)

    cause: str
    action: str


class RowQuery(Paging):
    cause: str = Field("", description="Only those in this cause's row.")

    def rows(self, rows: Any) -> Any:
        return (rows.filter(cause=self.cause) if self.cause else rows).order_by("pk")


class LinksView(Endpoint):
    @Operation(Role.EXPERT, Page[LinkEntry], query=RowQuery)
    def get(self, query: RowQuery) -> Any:
        """List the links."""
        return self.page(query.rows(live(models.Link, self.project)), LinkEntry.model_validate)

    @Operation(Role.EXPERT, LinkEntry, LinkEntry, creates=True)
    def post(self, body: LinkEntry) -> LinkEntry:
        """List something as a cause's background, symptom or test."""
        shows = body.shows if "shows" in body.model_fields_set else None
        table.add_by_key(self.actor, self.project, [body.cause], body.role, body.item, shows)
        self.created_at("link", body.cause, body.role, body.item)
        link = one(live(models.Link, self.project), cause=body.cause, role=body.role, item=body.item)
        return LinkEntry.model_validate(link)


class LinkView(Endpoint):
    @Operation(Role.EXPERT, LinkEntry)
    def get(self, **ends: str) -> LinkEntry:
        """Read a link."""
        return LinkEntry.model_validate(one(live(models.Link, self.project), **ends))

    @Operation(Role.EXPERT, LinkEntry, LinkChanges)
    def patch(self, body: LinkChanges, **ends: str) -> LinkEntry:
        """Say which state of the item is meant, such as "low" or "high"."""
        table.set_shows(self.actor, self.project, ends["cause"], ends["role"], ends["item"], body.shows)
        return LinkEntry.model_validate(one(live(models.Link, self.project), **ends))

    @Operation(Role.EXPERT)
    def delete(self, **ends: str) -> None:
        """Remove a link. The observation stays."""
        link = one(live(models.Link, self.project), **ends)
        table.remove_entry(self.actor, self.project, link.cause, link.role, link.item)


class FixesView(Endpoint):
    @Operation(Role.EXPERT, Page[FixEntry], query=RowQuery)
    def get(self, query: RowQuery) -> Any:
        """List which actions fix which causes."""
        return self.page(query.rows(live(models.Fix, self.project)), FixEntry.model_validate)

    @Operation(Role.EXPERT, FixEntry, FixEntry, creates=True)
    def post(self, body: FixEntry) -> FixEntry:
        """List an action for a cause."""
        table.add_by_key(self.actor, self.project, [body.cause], "action", body.action)
        self.created_at("fix", body.cause, body.action)
        return body


class FixView(Endpoint):
    @Operation(Role.EXPERT, FixEntry)
    def get(self, **ends: str) -> FixEntry:
        """Read a fix."""
        return FixEntry.model_validate(one(live(models.Fix, self.project), **ends))

    @Operation(Role.EXPERT)
    def delete(self, **ends: str) -> None:
        """Remove a fix. The action stays."""
        fix = one(live(models.Fix, self.project), **ends)
        table.remove_entry(self.actor, self.project, fix.cause, "action", fix.action)
