"""Large changes that block nobody: each is worked out first, and then written in one short transaction.

Colleagues go on writing meanwhile. If they touch a record that the change touches, it is worked out again.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from operator import attrgetter
from typing import Any

from django.db import IntegrityError, transaction
from django.db.models import Model

from workspace.errors import Conflict
from workspace.limits import MAX_PREPARATIONS
from workspace.models import Change, Edit, Project, Record, Role, User
from workspace.services.access import project_for
from workspace.services.bulk_rows import ReadyRows
from workspace.services.changes import Batch, changing, refuse_stale
from workspace.services.projects import create_project

_KNOWN_WHEN_WRITTEN = {"id", "project_id", "revision"}
_NO_PROJECT = 0  # the id of a project that is yet to be made


class Overtaken(Conflict):
    def __init__(self) -> None:
        super().__init__("Others kept changing the same things, so nothing was changed. Try again when they have done.")


class ChangeProgress:
    """Follows a prepared change. This one does nothing, for a change that is made within a request."""

    def report(self, fraction: float) -> None:
        """May raise, to give the change up."""

    def warn(self, warnings: Sequence[str]) -> None:
        """What the person is to be told once the change is made."""

    def finish(self, project: Project, change: Change | None) -> None:
        """Called inside the change's transaction. May raise, to take the change back."""


class PreparedBatch(Batch):
    """Collects writes without making them: queries do not see them, and new records have no primary key yet."""

    def __init__(self, project: Project, summary: str, progress: ChangeProgress) -> None:
        super().__init__(project, summary)
        self.progress = progress
        self.read_at = project.revision  # a plan that reads all it needs at a later revision says so here
        self.sound = False  # set by a plan that knows its result to be valid, if nobody else writes in between
        self.if_others_wrote: list[Callable[[], None]] = []  # checks to repeat with the project locked
        self.when_written: list[Callable[[Change | None], None]] = []  # called inside the transaction
        self._new: list[Sequence[Model]] = []

    @property
    def makes_project(self) -> bool:
        return bool(self.project.pk == _NO_PROJECT)

    def _insert(self, records: Sequence[Model]) -> None:
        self._new.append(records)

    def _set(self, records: Sequence[Model], values: Mapping[str, Any]) -> None:
        """Write nothing yet: the rows are later made from the recorded edits."""

    def _prepare(self) -> None:
        self.progress.report(0.6)
        self._touched = self._touched_records()
        self._changed = {(record._meta.label_lower, record.pk) for record, _, _ in self._edits if record.pk}
        self._updates = self._ready_updates()
        self._inserts = [(records, _ready_inserts(records)) for records in self._new]
        self.progress.report(0.75)
        edits = ((record._meta.label_lower, 0, before, after) for record, before, after in self._edits)
        self._history = ReadyRows(Edit, ["model", "record", "before", "after"], edits)
        self.progress.report(0.9)

    def _ready_updates(self) -> list[tuple[bool, ReadyRows]]:
        """Archiving and restoring keep their order, because a constraint may allow only one live record."""
        groups: dict[tuple[type[Model], tuple[str, ...], Any], dict[int, Model]] = defaultdict(dict)
        for record, _, after in self._edits:
            if record.pk:
                groups[type(record), ("id", *after), after.get("archived")][record.pk] = record
        return [
            (issubclass(model, Record), ReadyRows(model, fields, map(attrgetter(*fields), records.values())))
            for (model, fields, _), records in groups.items()
        ]

    def _write(self, actor: User, project: Project, role: Role, **facts: Any) -> None:
        with changing(actor, project, role) as locked:
            self.project = locked.project
            self.revision = locked.revision
            others_wrote = self.project.revision != self.read_at
            if others_wrote:
                self._refuse_overlap()
            if self._edits:
                self._write_records(others_wrote)
                if others_wrote or not self.sound:
                    self._verify(self._touched)
                self.change = self._add_change(actor=actor, role=role, **facts)
                self._history.fill("record", [record.pk for record, _, _ in self._edits])
                self._history.insert({"change": self.change.pk})
            for callback in self.when_written:
                callback(self.change)
            self.progress.finish(self.project, self.change)
        if self.change:
            project.revision = self.revision

    def _refuse_overlap(self) -> None:
        since = Edit.objects.filter(change__project=self.project, change__revision__gt=self.read_at)
        if not self._changed.isdisjoint(since.values_list("model", "record")):
            raise Overtaken
        for check in self.if_others_wrote:
            check()

    def _write_records(self, others_wrote: bool) -> None:
        stamp = {"revision": self.revision}
        try:
            for has_revision, rows in self._updates:
                rows.update(stamp if has_revision else {})
            for records, rows in self._inserts:
                for record, pk in zip(records, rows.insert(stamp | {"project": self.project.pk}), strict=True):
                    record.id = pk  # type: ignore[attr-defined]
        except IntegrityError:
            if others_wrote:  # a colleague has added the same thing meanwhile
                raise Overtaken from None
            raise


def _ready_inserts(records: Sequence[Model]) -> ReadyRows:
    model = type(records[0])
    fields = [field.attname for field in model._meta.concrete_fields if field.attname not in _KNOWN_WHEN_WRITTEN]
    return ReadyRows(model, fields, map(attrgetter(*fields), records))


Plan = Callable[[PreparedBatch], None]


def make_prepared_change(
    actor: User,
    project: Project,
    role: Role,
    summary: str,
    plan: Plan,
    *,
    progress: ChangeProgress | None = None,
    undoes: Change | None = None,
) -> Change | None:
    """`plan` fills the batch, and may be called more than once. Do not call this inside a transaction."""
    for _ in range(MAX_PREPARATIONS):
        batch = PreparedBatch(project_for(actor, project.pk, role), summary, progress or ChangeProgress())
        refuse_stale(project, batch.read_at)
        plan(batch)
        batch._prepare()
        with suppress(Overtaken):
            batch._write(actor, project, role, undoable=True, undoes=undoes)
            return batch.change
    raise Overtaken


def make_prepared_project(
    actor: User,
    name: str,
    purpose: str,
    role: Role,
    summary: str,
    plan: Plan,
    *,
    progress: ChangeProgress | None = None,
    undoable: bool = True,
) -> Project:
    """The project comes into being together with its first change, or not at all."""
    unmade = Project(pk=_NO_PROJECT, name=name, purpose=purpose)
    unmade.role = Role.OWNER
    batch = PreparedBatch(unmade, summary, progress or ChangeProgress())
    plan(batch)
    batch._prepare()
    with transaction.atomic():
        project = create_project(actor, name, purpose)
        batch._write(actor, project, role, undoable=undoable)
    return project
