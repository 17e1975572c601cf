from typing import Any

from acquisition import models
from acquisition.api.entries import EntryEndpoint, ShownEntry, changing_fields_of, showing
from acquisition.knowledge.schema import SetupData
from acquisition.services import setups
from workspace.api.endpoints import Operation
from workspace.api.shapes import Body, Changes, Page, Paging
from workspace.models import Role


@showing(SetupData)
class SetupEntry(ShownEntry):
    pass


class NewSetup(Body):
    name: str
    cost: float


@changing_fields_of(SetupData)
class SetupChanges(Changes):
    pass


class _Setups(EntryEndpoint):
    model = models.Setup
    shape = SetupEntry


class SetupsView(_Setups):
    @Operation(Role.EXPERT, Page[SetupEntry], query=Paging)
    def get(self, query: Paging) -> Any:
        """List the set-ups."""
        return self.listed()

    @Operation(Role.EXPERT, SetupEntry, NewSetup, creates=True)
    def post(self, body: NewSetup) -> ShownEntry:
        """Add a set-up: work that is paid once, however many observations and actions have it among their `needs`."""
        return self.added(setups.add_setup(self.actor, self.project, body.name, body.cost).key)


class SetupView(_Setups):
    @Operation(Role.EXPERT, SetupEntry)
    def get(self, key: str) -> ShownEntry:
        """Read a set-up."""
        return self.shown(key)

    @Operation(Role.EXPERT, SetupEntry, SetupChanges)
    def patch(self, key: str, body: SetupChanges) -> ShownEntry:
        """Edit a set-up."""
        return SetupEntry.model_validate(setups.edit_setup(self.actor, self.project, key, **body.given()))

    @Operation(Role.EXPERT)
    def delete(self, key: str) -> None:
        """Delete a set-up, and take it out of all `needs`."""
        setups.delete_setup(self.actor, self.project, key)
