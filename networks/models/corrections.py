"""An engineer's corrections. JSON is stored as text, because PostgreSQL's own type reorders keys."""

import json
from collections.abc import Sequence
from typing import Any, Self

from django.db import models

from acquisition.knowledge.rules import check_count
from acquisition.knowledge.schema import CONTINUE
from acquisition.models import Action, Observation
from acquisition.models.queries import live
from networks.translation.correction_words import correction_parts
from networks.translation.corrections import TableCorrection, parse_correction
from workspace.models import Project, Record, User


class StoredCorrection(Record):
    """Corrections apply in the order in which they were made."""

    data = models.TextField()  # see networks.translation.corrections
    author = models.ForeignKey(User, models.PROTECT, related_name="+")

    shown_fields = ("author_id",)

    class Meta:
        ordering = ["pk"]
        verbose_name = "correction"

    def __str__(self) -> str:
        return f"Correction {self.pk}"

    @property
    def content(self) -> dict[str, Any]:
        return json.loads(self.data)

    def title(self) -> str:
        """The change's summary says what it does."""
        return self.content["reason"]

    def parts_in_words(self, values: dict[str, Any]) -> dict[str, str]:
        if "data" not in values:
            return {}
        correction = parse_correction(json.loads(values["data"]))
        labels = former_state_labels(self.project_id, correction) if isinstance(correction, TableCorrection) else {}
        return correction_parts(correction, labels)

    @classmethod
    def verify(cls, project: Project, touched: Sequence[tuple[Self, set[str]]]) -> None:
        check_count("corrections", range(live(cls, project).count()))


def former_state_labels(project_id: int, table: TableCorrection) -> dict[str, dict[str, str]]:
    """What the states in a written table were called, including those of deleted observations and actions."""
    observations = Observation.objects.filter(project=project_id, key__in=table.states)
    labels = {each.key: dict(zip(each.states, each.state_labels, strict=False)) for each in observations}
    for decision, states in table.states.items():
        if states[:1] == (CONTINUE,):
            actions = Action.objects.filter(project=project_id, key__in=states)
            labels[decision] = dict(actions.values_list("key", "name"))
    return labels
