from datetime import datetime
from typing import Any

from workspace import models, undoing
from workspace.access import one
from workspace.api.endpoints import Endpoint, Operation
from workspace.api.shapes import Page, Paging, Shown
from workspace.models import Role
from workspace.views.history import visible_changes


class Change(Shown):
    revision: int
    summary: str
    actor: str
    at: datetime
    undoable: bool
    undone_by: int | None


class Undone(Shown):
    change: Change | None


def shown(change: models.Change) -> Change:
    undoing = getattr(change, "undone_by", None)
    return Change(**vars(change), actor=change.actor.name, undone_by=undoing and undoing.revision)


class HistoryView(Endpoint):
    @Operation(Role.EXPERT, Page[Change], query=Paging)
    def get(self, query: Paging) -> Any:
        """List the changes that your role may see, latest first."""
        return self.page(visible_changes(self.project), shown)


class ChangeView(Endpoint):
    @Operation(Role.EXPERT, Change)
    def get(self, revision: int) -> Change:
        """Read a change."""
        return shown(one(visible_changes(self.project), revision=revision))


class UndoView(Endpoint):
    @Operation(Role.EXPERT, Undone)
    def post(self, revision: int) -> Undone:
        """Undo a change.

        This is a new change, which can be undone in turn. It needs the role that the first one needed.
        """
        change = undoing.undo(self.actor, self.project, revision)
        return Undone(change=change and shown(change))
