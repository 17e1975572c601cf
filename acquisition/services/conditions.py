"""Keeping conditions true to their meaning when the observation that they name is regraded or merged."""

from collections.abc import Mapping, Sequence
from typing import Any

from acquisition.models import Named
from acquisition.models.knowledge import StoredCondition
from acquisition.models.queries import entries_naming
from workspace.errors import InputError
from workspace.services.changes import Batch

Successors = Mapping[str, Sequence[str]]  # for each old state, the new ones that it stands for


def redirect_conditions(batch: Batch, old: str, new: str, successors: Successors) -> None:
    """Every condition on the observation `old` becomes one on `new`."""
    for entry in entries_naming(batch.project, old):
        batch.update(entry, **_redirected_fields(entry, old, new, successors))


def _redirected_fields(entry: Named, old: str, new: str, successors: Successors) -> dict[str, Any]:
    def redirected(condition: StoredCondition) -> StoredCondition:
        if old not in condition:
            return condition
        others = {key: states for key, states in condition.items() if key != old}
        states = list(dict.fromkeys(successor for state in condition[old] for successor in successors[state]))
        states = [state for state in states if state in others.get(new, states)]
        if not states:
            message = f"“{entry.name}” depends on different answers to the two, so it would never apply."
            raise InputError(f"{message} Change that first.")
        return others | {new: states}

    stored = vars(entry)
    fields: dict[str, Any] = {"only_when": redirected(stored["only_when"])}
    if "parts" in stored:
        fields["parts"] = [part | {"only_when": redirected(part["only_when"])} for part in stored["parts"]]
    if "ranges_when" in stored:
        fields["ranges_when"] = [case | {"when": redirected(case["when"])} for case in stored["ranges_when"]]
    return fields
