from datetime import datetime
from typing import Any

from networks import models
from networks.diagnostic_model import Model
from networks.services.drafts import make_version, required_draft
from networks.services.versions import model_of
from networks.translation.findings import Finding
from workspace.api.endpoints import Endpoint, Operation
from workspace.api.shapes import Page, Paging, Shown
from workspace.models import Role
from workspace.services.access import one


class VariableData(Shown):
    id: str
    label: str
    kind: str
    states: tuple[str, ...]
    parents: tuple[str, ...]


class NetworkData(Shown):
    variables: list[VariableData]
    decisions: list[str]
    utilities: list[str]
    findings: list[Finding]
    warnings: list[str]


class VersionSummary(Shown):
    id: int
    digest: str
    revision: int
    created: datetime


class VersionData(VersionSummary):
    network: NetworkData


def network_of(model: Model) -> NetworkData:
    network = model.gates
    return NetworkData(
        variables=[VariableData.model_validate(variable) for variable in network.variables.values()],
        decisions=list(network.decisions),
        utilities=list(network.utilities),
        findings=model.findings,
        warnings=model.warnings,
    )


class DraftView(Endpoint):
    @Operation(Role.ENGINEER, NetworkData, costly=True)
    def get(self) -> NetworkData:
        """Read the draft's network, with what the translator found."""
        return network_of(required_draft(self.project).model)


class VersionsView(Endpoint):
    @Operation(Role.ENGINEER, Page[VersionSummary], query=Paging, revised=False)
    def get(self, query: Paging) -> Any:
        """List the versions, latest first.

        One that was made only to try or test a draft is deleted after 30 days without use.
        """
        return self.page(self.project.versions.order_by("-pk"), VersionSummary.model_validate)

    @Operation(Role.ENGINEER, VersionSummary, creates=True, costly=True)
    def post(self) -> VersionSummary:
        """Keep the draft as a version, which never changes.

        Equal drafts give the same version.
        """
        draft = required_draft(self.project)
        self.project.revision = draft.revision
        self.check_condition()
        version = make_version(self.actor, self.project, draft, keep=True)
        self.created_at("version", version.pk)
        return VersionSummary.model_validate(version)


class VersionView(Endpoint):
    @Operation(Role.ENGINEER, VersionData, costly=True)
    def get(self, version_id: int) -> VersionData:
        """Read a version."""
        version: models.Version = one(self.project.versions.all(), pk=version_id)
        return VersionData(**vars(version), network=network_of(model_of(version)))
