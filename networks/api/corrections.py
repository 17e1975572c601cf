from typing import Annotated, Any

from pydantic import Field

from networks.limits import MAX_CORRECTION_BYTES
from networks.services import corrections
from networks.services.drafts import DraftModel, draft_of, required_draft
from networks.translation.corrections import Correction
from workspace.api.endpoints import Endpoint, Operation
from workspace.api.shapes import Page, Paging, Shown
from workspace.models import Role

Tagged = Annotated[Correction, Field(discriminator="kind", json_schema_extra={"required": ["kind"]})]


class CorrectionEntry(Shown):
    id: int
    author: str
    summary: str
    problem: str = Field(description="Why it no longer applies; empty while it does.")
    correction: Correction


def shown(draft: DraftModel, position: int) -> CorrectionEntry:
    stored = draft.corrections[position]
    outcome = draft.model.corrections[position]
    return CorrectionEntry(
        id=stored.pk,
        author=stored.author.name,
        summary=outcome.correction.describe(draft.model.labels),
        problem=outcome.problem,
        correction=outcome.correction,
    )


class _Corrections(Endpoint):
    def shown(self, correction_id: int) -> CorrectionEntry:
        draft = required_draft(self.project)
        return shown(draft, corrections.position_of(draft, correction_id))


class CorrectionsView(_Corrections):
    @Operation(Role.ENGINEER, Page[CorrectionEntry], query=Paging)
    def get(self, query: Paging) -> Any:
        """List the corrections, in the order in which they apply."""
        draft = draft_of(self.project)
        return self.page(range(len(draft.corrections) if draft else 0), lambda at: draft and shown(draft, at))

    @Operation(Role.ENGINEER, CorrectionEntry, Tagged, creates=True, costly=True, most_bytes=MAX_CORRECTION_BYTES)
    def post(self, body: Correction) -> CorrectionEntry:
        """Add a correction.

        It is accepted only if it applies to today's draft.
        """
        stored = corrections.add_correction(self.actor, self.project, body.model_dump(mode="json"))
        self.created_at("correction", stored.pk)
        return self.shown(stored.pk)


class CorrectionView(_Corrections):
    @Operation(Role.ENGINEER, CorrectionEntry)
    def get(self, correction_id: int) -> CorrectionEntry:
        """Read a correction."""
        return self.shown(correction_id)

    @Operation(Role.ENGINEER, CorrectionEntry, Tagged, costly=True, most_bytes=MAX_CORRECTION_BYTES)
    def put(self, correction_id: int, body: Correction) -> CorrectionEntry:
        """Replace a correction, keeping its place in the order."""
        corrections.edit_correction(self.actor, self.project, correction_id, body.model_dump(mode="json"))
        return self.shown(correction_id)

    @Operation(Role.ENGINEER)
    def delete(self, correction_id: int) -> None:
        """Remove a correction."""
        corrections.remove_correction(self.actor, self.project, correction_id)
