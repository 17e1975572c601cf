from datetime import datetime
from typing import Any

from workspace import models
from workspace.api.endpoints import Endpoint, Operation
from workspace.api.shapes import Page, Paging, Shown
from workspace.models import Role
from workspace.services import undo
from workspace.services.access import one
from workspace.views.history import visible_changes


class ChangeData(Shown):
    revision: int
    summary: str
    actor: str
    at: datetime
    undoable: bool
    undone_by: int | None


class Undone(Shown):
    change: ChangeData | None


def shown(change: models.Change) -> ChangeData:
    undoing = getattr(change, "undone_by", None)
    return ChangeData(**vars(change), actor=change.actor.name, undone_by=undoing and undoing.revision)


class HistoryView(Endpoint):
    @Operation(Role.EXPERT, Page[ChangeData], query=Paging)
    def get(self, query: Paging) -> Any:
        """List the changes that your role may see, latest first."""
        return self.page(visible_changes(self.project), shown)


class ChangeView(Endpoint):
    @Operation(Role.EXPERT, ChangeData)
    def get(self, revision: int) -> ChangeData:
        """Read a change."""
        return shown(one(visible_changes(self.project), revision=revision))


class UndoView(Endpoint):
    @Operation(Role.EXPERT, Undone)
    def post(self, revision: int) -> Undone:
        """Undo a change.

        This is a new change, which can be undone in turn. It needs the role that the first one needed.
        """
        change = undo.undo(self.actor, self.project, revision)
        return Undone(change=change and shown(change))
