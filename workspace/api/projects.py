from pydantic import Field

from workspace.api.endpoints import Endpoint, Operation
from workspace.api.shapes import Changes, Shown
from workspace.errors import InputError
from workspace.forms.projects import ProjectForm
from workspace.models import Role
from workspace.services import projects


class ProjectData(Shown):
    id: int
    name: str
    purpose: str = Field(description="The draft's, and so empty for an end user. The live guide has the published one.")
    contact: str = Field(description="Whom end users ask for help.")
    contact_email: str
    revision: int
    role: str = Field(description="The lower of the token's role and its maker's: end_user, expert, engineer or owner.")


class ProjectChanges(Changes):
    name: str = ""
    purpose: str = ""
    contact: str = ""
    contact_email: str = ""


class _AboutProject(Endpoint):
    def shown(self) -> ProjectData:
        purpose = self.project.purpose if self.project.for_expert else ""
        return ProjectData(**vars(self.project) | {"role": Role(self.project.role).name.lower(), "purpose": purpose})


class OwnProjectView(_AboutProject):
    @Operation(Role.END_USER, ProjectData, revised=False)
    def get(self) -> ProjectData:
        """Find out which project the token is for."""
        return self.shown()


class ProjectView(_AboutProject):
    @Operation(Role.END_USER, ProjectData)
    def get(self) -> ProjectData:
        """Read the project."""
        return self.shown()

    @Operation(Role.OWNER, ProjectData, ProjectChanges)
    def patch(self, body: ProjectChanges) -> ProjectData:
        """Rename the project, or change its purpose or its contact."""
        form = ProjectForm({"name": self.project.name} | body.given())
        for field in form.errors.keys() & body.given():
            raise InputError(str(form.errors[field][0]), field=field)
        values = {field: form.cleaned_data[field] for field in body.given()}
        projects.describe_project(self.actor, self.project, **values)
        vars(self.project).update(values)
        return self.shown()
