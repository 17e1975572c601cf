from typing import Any

from django.http import HttpResponse
from pydantic import Field

from acquisition import models
from acquisition.api.entries import EntryEndpoint, NewEntry, ShownEntry, changing_fields_of, showing
from acquisition.knowledge.schema import ActionData, ActionKind
from acquisition.models.queries import fetch
from acquisition.services import actions, table
from acquisition.services.photos import photo_response
from workspace.api.endpoints import Operation
from workspace.api.shapes import Changes, File, Page, Paging, upload_of
from workspace.errors import NotFound
from workspace.models import Role


@showing(ActionData)
class ActionEntry(ShownEntry):
    pass


class NewAction(NewEntry):
    causes: tuple[str, ...] = Field(min_length=1, description="Those that it fixes.")
    kind: ActionKind = "repair"
    workaround: bool = False


@changing_fields_of(ActionData)
class ActionChanges(Changes):
    pass


class _Actions(EntryEndpoint):
    model = models.Action
    shape = ActionEntry


class ActionsView(_Actions):
    @Operation(Role.EXPERT, Page[ActionEntry], query=Paging)
    def get(self, query: Paging) -> Any:
        """List the actions."""
        return self.listed()

    @Operation(Role.EXPERT, ActionEntry, NewAction, creates=True)
    def post(self, body: NewAction) -> ShownEntry:
        """Add an action for some causes.

        The very same name gives the existing one. A close name is a conflict, with the matches in `details.alike`.
        """
        return self.added(table.add_by_name(self.actor, self.project, column="action", **dict(body)))


class ActionView(_Actions):
    @Operation(Role.EXPERT, ActionEntry)
    def get(self, key: str) -> ShownEntry:
        """Read an action."""
        return self.shown(key)

    @Operation(Role.EXPERT, ActionEntry, ActionChanges)
    def patch(self, key: str, body: ActionChanges) -> ShownEntry:
        """Edit an action."""
        return ActionEntry.model_validate(actions.edit_action(self.actor, self.project, key, **body.given()))

    @Operation(Role.EXPERT)
    def delete(self, key: str) -> None:
        """Delete an action."""
        actions.delete_action(self.actor, self.project, key)


class ActionPhotosView(_Actions):
    @Operation(Role.EXPERT, ActionEntry, File, creates=True, costly=True)
    def post(self, key: str) -> ShownEntry:
        """Add a photo to an action's instruction."""
        self.shown(key)  # not found comes before the work on the picture
        name = actions.add_photo(self.actor, self.project, key, upload_of(self.request)[0])
        self.created_at("action_photo", key, name)
        return self.shown(key)


class ActionPhotoView(_Actions):
    @Operation(Role.EXPERT, File)
    def get(self, key: str, name: str) -> HttpResponse:
        """Download one of an action's photos."""
        if name not in fetch(models.Action, self.project, key).photos:
            raise NotFound("The action has no such photo.")
        return photo_response(self.project.pk, name)

    @Operation(Role.EXPERT)
    def delete(self, key: str, name: str) -> None:
        """Remove one of an action's photos."""
        actions.remove_photo(self.actor, self.project, key, name)
