"""Each pair of `opposite` observations becomes a group, in the history too, so that old changes can be undone.

A group gets the name that it gets when a format 1 file is read.
"""

from itertools import groupby
from typing import Any

from django.db import migrations

LABEL = "acquisition.observation"
LONGEST_HALF = 990


class Pairings:
    """The observations of one project that were ever paired, as they stood at some revision."""

    def __init__(self, observations: list[Any]) -> None:
        self.by_key = {observation.key: observation for observation in observations}
        self.opposite = {observation.key: observation.opposite for observation in observations}
        self.archived = {observation.key: observation.archived for observation in observations}
        self.names: dict[frozenset[str], str] = {}
        self.taken: set[str] = set()

    def groups(self) -> dict[str, str]:
        """By key. Only one of a pair needed to name the other."""
        partners = {key: other for key, other in self.opposite.items() if other in self.by_key}
        partners |= {other: key for key, other in partners.items() if not self.archived[key]}
        live_first = sorted(self.by_key, key=self.archived.__getitem__)
        return {key: self.name_of(key, partners[key]) if key in partners else "" for key in live_first}

    def name_of(self, *keys: str) -> str:
        pair = frozenset(keys)
        if pair not in self.names:
            members = sorted((self.by_key[key] for key in pair), key=lambda observation: observation.pk)
            name = " / ".join(member.name.strip()[:LONGEST_HALF] for member in members)
            if name.casefold() in self.taken:
                name = f"{name} ({len(self.taken) + 1})"
            self.taken.add(name.casefold())
            self.names[pair] = name
        return self.names[pair]

    def go_back(self, key: str, before: dict[str, Any]) -> None:
        self.opposite[key] = before.get("opposite", self.opposite[key])
        self.archived[key] = before.get("archived", self.archived[key])


def pairs_as_groups(apps: Any, schema_editor: Any) -> None:
    observations = apps.get_model(LABEL).objects
    edits = apps.get_model("workspace.Edit").objects
    of_pairs = edits.filter(model=LABEL, before__has_key="opposite")
    projects = set(observations.exclude(opposite="").values_list("project", flat=True))
    projects.update(of_pairs.values_list("change__project", flat=True))
    for project in sorted(projects):
        stored = list(observations.filter(project=project).order_by("pk"))
        pairing_edits = list(of_pairs.filter(change__project=project))
        edited = {edit.record for edit in pairing_edits}
        named = {edit.before["opposite"] for edit in pairing_edits} | {each.opposite for each in stored}
        paired = [each for each in stored if each.opposite or each.key in named or each.pk in edited]
        pairings = Pairings(paired)
        for key, group in pairings.groups().items():
            observations.filter(pk=pairings.by_key[key].pk).update(group=group)
        rewrite_history(edits, project, pairings)


def rewrite_history(edits: Any, project: int, pairings: Pairings) -> None:
    """Latest change first: take its edits back, and record how the groups differ."""
    keys = {observation.pk: key for key, observation in pairings.by_key.items()}
    history = edits.filter(model=LABEL, change__project=project).order_by("-change", "-pk")
    relevant = [edit for edit in history.iterator() if edit.record in keys]
    for change, of_change in groupby(relevant, lambda edit: edit.change_id):
        after = pairings.groups()
        for edit in of_change:
            pairings.go_back(keys[edit.record], edit.before)
            edit.before.pop("opposite", None)
            edit.after.pop("opposite", None)
            if edit.before:
                edit.save(update_fields=["before", "after"])
            else:
                edit.delete()
        for key, group in pairings.groups().items():
            if group != after[key]:
                sides = {"before": {"group": group}, "after": {"group": after[key]}}
                edits.create(change_id=change, model=LABEL, record=pairings.by_key[key].pk, **sides)


class Migration(migrations.Migration):
    dependencies = [("acquisition", "0005_format_two")]
    operations = [migrations.RunPython(pairs_as_groups)]
