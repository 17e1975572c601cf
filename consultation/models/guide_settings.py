import json
from collections.abc import Mapping
from typing import Any

from django.db import models

from acquisition.models import Cause, Observation
from consultation.control.settings import GuideSettings
from workspace.models import Record

_LABELS = {
    "observables": "questions that may be asked",
    "opening": "opening questions",
    "utility": "ranking of questions",
    "stop": "stop rule",
    "use_costs": "weighing questions against their cost",
    "check_cost": "cost of checking a cause",
    "max_questions": "most questions",
}


class DraftSettings(Record):
    """The settings of the next guide. They travel in the knowledge file, and only the control layer reads them."""

    data = models.TextField()

    class Meta:
        verbose_name_plural = "draft settings"
        constraints = [models.UniqueConstraint(fields=["project"], name="one_set_of_draft_settings")]

    def __str__(self) -> str:
        return f"Guide settings of project {self.project_id}"

    def parts_in_words(self, values: dict[str, Any]) -> dict[str, str]:
        """Values without `data` stand for a project that has only the defaults."""
        settings = GuideSettings().model_dump(mode="json") | json.loads(values.get("data", "{}"))
        names: dict[str, str] = {}
        for model in (Cause, Observation):
            names.update(model.objects.filter(project=self.project_id).values_list("key", "name"))
        costs = settings.pop("costs")
        parts = {_LABELS.get(name, name): _setting_in_words(name, value, names) for name, value in settings.items()}
        return parts | {f"cost of asking about “{names.get(id_, id_)}”": f"{cost:g}" for id_, cost in costs.items()}


def _setting_in_words(setting: str, value: Any, names: Mapping[str, str]) -> str:
    if value is None:
        return "" if setting in ("hypothesis", "max_questions") else "the default"
    if setting in ("hypothesis", "diagnoses"):
        pairs = [value] if setting == "hypothesis" else value
        return "; ".join(f"{names.get(id_, id_)}: {state}" for id_, state in pairs)
    if setting in ("threshold", "doubt"):
        return f"{100 * value:.10g}%"
    if isinstance(value, list):
        return "; ".join(names.get(id_, id_) for id_ in value)
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"{value:g}" if isinstance(value, float) else str(value)
