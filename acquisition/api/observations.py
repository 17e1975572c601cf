from typing import Any

from django.http import HttpResponse
from pydantic import Field

from acquisition import models
from acquisition.api.entries import EntryEndpoint, NewEntry, ShownEntry, changing_fields_of, showing
from acquisition.knowledge.schema import ObservationData
from acquisition.models.queries import fetch, live
from acquisition.services import observations
from acquisition.services.photos import photo_response
from workspace.api.endpoints import Operation
from workspace.api.shapes import Body, Changes, File, Page, Paging, upload_of
from workspace.errors import Conflict
from workspace.models import Role


@showing(ObservationData)
class ObservationEntry(ShownEntry):
    states: list[str] = Field(description="What answers use, from normal to most abnormal.")
    labels: list[str] = Field(description="The states in words.")


@changing_fields_of(ObservationData)
class ObservationChanges(Changes):
    labels: tuple[str, ...] = Field((), description="A state that is kept, moved or reworded keeps its numbers.")


class NewContext(Body):
    name: str
    labels: tuple[str, ...] = Field(min_length=2, description="Its answers, such as the models.")


class _Observations(EntryEndpoint):
    model = models.Observation
    shape = ObservationEntry


class ObservationsView(_Observations):
    @Operation(Role.EXPERT, Page[ObservationEntry], query=Paging)
    def get(self, query: Paging) -> Any:
        """List the observations."""
        return self.listed()

    @Operation(Role.EXPERT, ObservationEntry, NewEntry, creates=True)
    def post(self, body: NewEntry) -> ShownEntry:
        """Add an observation.

        The very same name gives the existing one. A close name is a conflict, with the matches in `details.alike`.
        """
        key = observations.add_observation(self.actor, self.project, body.name, new=body.new)
        cause = live(models.Cause, self.project).filter(key=key).first()
        if cause:
            raise Conflict(f"“{cause}” is a cause, which can be linked as it is by its id, {key}.")
        return self.added(key)


class ContextsView(_Observations):
    @Operation(Role.EXPERT, Page[ObservationEntry], query=Paging)
    def get(self, query: Paging) -> Any:
        """List the observations that are facts about the job, such as the model."""
        return self.listed(context=True)

    @Operation(Role.EXPERT, ObservationEntry, NewContext, creates=True)
    def post(self, body: NewContext) -> ShownEntry:
        """Add a fact about the job, which `only_when` can then name. It is edited like any observation."""
        return self.added(observations.add_context(self.actor, self.project, body.name, body.labels))


class ObservationView(_Observations):
    @Operation(Role.EXPERT, ObservationEntry)
    def get(self, key: str) -> ShownEntry:
        """Read an observation."""
        return self.shown(key)

    @Operation(Role.EXPERT, ObservationEntry, ObservationChanges)
    def patch(self, key: str, body: ObservationChanges) -> ShownEntry:
        """Edit an observation."""
        observations.edit_observation(self.actor, self.project, key, **body.given())
        return self.shown(key)

    @Operation(Role.EXPERT)
    def delete(self, key: str) -> None:
        """Delete an observation, with its links.

        It is a conflict while a condition names the observation.
        """
        observations.delete_observation(self.actor, self.project, key)


class PhotoView(_Observations):
    @Operation(Role.EXPERT, File)
    def get(self, key: str) -> HttpResponse:
        """Download an observation's photo."""
        return photo_response(self.project.pk, fetch(models.Observation, self.project, key).photo)

    @Operation(Role.EXPERT, ObservationEntry, File, costly=True)
    def put(self, key: str) -> ShownEntry:
        """Give an observation a photo."""
        self.shown(key)  # not found comes before the work on the picture
        observations.set_photo(self.actor, self.project, key, upload_of(self.request)[0])
        return self.shown(key)

    @Operation(Role.EXPERT)
    def delete(self, key: str) -> None:
        """Remove an observation's photo."""
        observations.set_photo(self.actor, self.project, key, None)
