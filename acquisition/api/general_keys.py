from acquisition.api.entries import changing_fields_of, showing
from acquisition.knowledge.schema import Knowledge
from acquisition.services.general_keys import edit_general, general_values
from workspace.api.endpoints import Endpoint, Operation
from workspace.api.shapes import Changes, Shown
from workspace.models import Role


@showing(Knowledge)
class GeneralSettings(Shown):
    pass


@changing_fields_of(Knowledge)
class GeneralChanges(Changes):
    pass


class GeneralView(Endpoint):
    @Operation(Role.EXPERT, GeneralSettings)
    def get(self) -> GeneralSettings:
        """Read what holds for all of the knowledge, such as the unit for costs."""
        return GeneralSettings(**general_values(self.project))

    @Operation(Role.EXPERT, GeneralSettings, GeneralChanges)
    def patch(self, body: GeneralChanges) -> GeneralSettings:
        """Change what holds for all of the knowledge. No number is converted."""
        edit_general(self.actor, self.project, **body.given())
        return GeneralSettings(**general_values(self.project))
