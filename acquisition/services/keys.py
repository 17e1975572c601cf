from acquisition.knowledge.identifiers import make_id
from acquisition.models import Cause, Named, Observation
from workspace.models import Project


class Keys:
    """Hands out ids that the project has never used, not even for something since deleted."""

    def __init__(self, project: Project, model: type[Named]) -> None:
        self._project = project
        self._models = [Cause, Observation] if model in (Cause, Observation) else [model]

    def one(self, name: str) -> str:
        return make_id(name, self._taken(key__startswith=make_id(name)))

    def many(self, names: list[str]) -> list[str]:
        taken = self._taken()
        keys = []
        for name in names:
            keys.append(make_id(name, taken))
            taken.add(keys[-1])
        return keys

    def _taken(self, **filters: str) -> set[str]:
        rows = (model.objects.filter(project=self._project, **filters) for model in self._models)
        return {key for records in rows for key in records.values_list("key", flat=True)}
