"""Undoing a change: its inverse, as a new change."""

from collections import defaultdict
from itertools import groupby
from typing import Any, NamedTuple

from django.apps import apps
from django.db import IntegrityError
from django.db.models import Model

from workspace.errors import Conflict, InputError
from workspace.limits import MAX_RECORDS_IN_A_REQUEST
from workspace.models import Change, Job, Project, Role, User
from workspace.services.access import one, project_for
from workspace.services.background_changes import start_change
from workspace.services.bulk_rows import PAGE, in_pages
from workspace.services.later_work import LaterWork
from workspace.services.prepared_changes import ChangeProgress, Overtaken, PreparedBatch, make_prepared_change


class _StoredEdit(NamedTuple):
    pk: int
    model: str
    record: int
    before: dict[str, Any]
    after: dict[str, Any]


def undo(actor: User, project: Project, revision: int, progress: ChangeProgress | None = None) -> Change | None:
    """Apply a change's inverse as a new change, unless later changes stand in the way."""
    change = one(project.changes.all(), revision=revision)

    def plan(batch: PreparedBatch) -> None:
        _invert(batch, change)

    summary = f"Undid: {change.summary}"
    try:
        return make_prepared_change(actor, project, Role(change.role), summary, plan, progress=progress, undoes=change)
    except IntegrityError:
        raise Conflict("This cannot be undone, because the same thing has been added again since.") from None


def start_undo_if_large(actor: User, project: Project, revision: int, back: str) -> Job | None:
    """Start a job that undoes a large change. None if it is small enough to undo within a request."""
    change = one(project.changes.all(), revision=revision)
    project_for(actor, project.pk, Role(change.role))
    if change.edits.count() <= MAX_RECORDS_IN_A_REQUEST:
        return None
    _refuse_if_not_undoable(change)
    return start_change(actor, project, undo_in_background, f"Undo of “{change.summary}”", back, revision=revision)


def undo_in_background(actor: User, project: Project, progress: ChangeProgress, revision: int) -> None:
    undo(actor, project, revision, progress)


def _refuse_if_not_undoable(change: Change) -> None:
    if not change.undoable:
        raise InputError("This kind of change cannot be undone.")
    if Change.objects.filter(undoes=change).exists():
        raise Conflict("This change has already been undone.")


def _invert(batch: PreparedBatch, change: Change) -> None:
    _refuse_if_not_undoable(change)
    rows = change.edits.values_list(*_StoredEdit._fields, named=True)
    edits = [_StoredEdit(*row) for row in in_pages(rows)]
    batch.progress.report(0.2)
    records = _records_of(edits)
    batch.progress.report(0.45)
    later = LaterWork(batch.project, change)
    with later.protected(records):
        # Latest first. Neighbours that go back to the same values, as all the records of an import do, go together.
        for (label, before), run in groupby(reversed(edits), lambda edit: (edit.model, edit.before)):
            alike = [(records[label][edit.record], edit.after) for edit in run]
            for record, after in alike:
                if any(getattr(record, name) not in (value, after[name]) for name, value in before.items()):
                    raise later.overwritten(record, before)
            batch.update_all([record for record, _ in alike], **before)

    def refuse_newer_work() -> None:
        if later.has_grown_since(batch.read_at):
            raise Overtaken  # the next plan names who did what

    batch.if_others_wrote.append(refuse_newer_work)
    batch.sound = batch.read_at == change.revision  # the project goes back to just what it was


def _records_of(edits: list[_StoredEdit]) -> dict[str, dict[int, Model]]:
    """By model and primary key."""
    wanted = defaultdict(list)
    for edit in edits:
        wanted[edit.model].append(edit.record)
    records: dict[str, dict[int, Model]] = {label: {} for label in wanted}
    for label, keys in wanted.items():
        for start in range(0, len(keys), PAGE):
            records[label] |= apps.get_model(label)._default_manager.in_bulk(keys[start : start + PAGE])
        if records[label].keys() != set(keys):
            raise Conflict("This cannot be undone, because what it changed no longer exists.")
    return records
