"""The later changes that stand in the way of an undo, and the refusal that names them."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property

from django.apps import apps
from django.db.models import Model

from workspace.errors import Conflict
from workspace.models import Change, Edit, Project, Record, Role
from workspace.services.bulk_rows import in_pages

NAMED_CHANGES = 3  # in one refusal
KEYS_A_QUERY = 10_000


class LaterWork:
    """What has been done in a project since a change. `project` has the role of whoever wants to undo it."""

    def __init__(self, project: Project, change: Change) -> None:
        self._project = project
        self._change = change
        self._lost: set[str] = set()  # what the undo leaves without support

    @cached_property
    def _standing(self) -> set[int]:
        """The ids of the later changes, without those that have been undone and the undos themselves."""
        later = self._project.changes.filter(revision__gt=self._change.revision).order_by("-revision")
        undoes = dict(later.values_list("pk", "undoes"))
        undone: set[int] = set()
        for pk, target in undoes.items():
            if pk not in undone:
                undone.add(target)
        return {pk for pk, target in undoes.items() if pk not in undone and target not in undoes}

    def overwritten(self, record: Model, fields: Collection[str]) -> Conflict:
        changes = {change for change, edited in self._edits_of([record]) if not edited.isdisjoint(fields)}
        return self._refusal("it has been changed again since", changes)

    @contextmanager
    def protected(self, records: Mapping[str, Mapping[int, Model]]) -> Iterator[None]:
        """Wrap the undo of these records, given by model and id. Refuse if later work edited or needs them."""
        own = [record for by_id in records.values() for record in by_id.values() if isinstance(record, Record)]
        were_live = [record for record in own if not record.archived]
        supported = _supported_by(own)
        yield
        self._lost = supported - _supported_by(own)
        if not self._standing:
            return
        removed = [record for record in were_live if record.archived]
        since = self._resting_on_lost(revision__gt=self._change.revision, revision__lte=self._project.revision)
        resting = [record for record in since if record.pk not in records.get(record._meta.label_lower, ())]
        changes = {change for change, edited in self._edits_of([*removed, *resting]) if edited}
        if changes:
            raise self._refusal("later work would be lost", changes)

    def has_grown_since(self, revision: int) -> bool:
        """After `protected`: whether anything that the undo would take with it was written after that revision."""
        return any(self._resting_on_lost(revision__gt=revision))

    def _resting_on_lost(self, **revisions: int) -> Iterator[Record]:
        for model in apps.get_models() if self._lost else ():
            if issubclass(model, Record):
                for record in in_pages(model.objects.live().filter(project=self._project, **revisions)):
                    if not self._lost.isdisjoint(record.rests_on()):
                        yield record

    def _edits_of(self, records: Iterable[Model]) -> Iterable[tuple[int, set[str]]]:
        """The later changes to these records that are not undone, each with the fields of work that it set."""
        ids = defaultdict(list)
        for record in records:
            ids[type(record)].append(record.pk)
        for model, pks in ids.items():
            edits = Edit.objects.filter(model=model._meta.label_lower, change__gt=self._change.pk)
            incidental = set(getattr(model, "incidental", ()))
            for start in range(0, len(pks), KEYS_A_QUERY):
                some = edits.filter(record__in=pks[start : start + KEYS_A_QUERY])
                for change, before in some.values_list("change", "before"):
                    if change in self._standing:
                        yield change, before.keys() - incidental

    def _refusal(self, reason: str, ids: set[int]) -> Conflict:
        latest = sorted(ids, reverse=True)[:NAMED_CHANGES]
        named = [self._told(change) for change in Change.objects.filter(pk__in=latest).order_by("-pk")]
        if len(ids) > len(named):
            named.append(f"There are {len(ids) - len(named):,} more in the history.")
        advice = "Undo the later changes first." if len(ids) > 1 else "Undo the later change first."
        return Conflict(" ".join([f"This cannot be undone, because {reason}.", *named, advice]))

    def _told(self, change: Change) -> str:
        if change.role > self._project.role:
            return f"{change.actor} made a change as an {Role(change.role).label.lower()}."
        return f"{change.actor}: {change.summary.rstrip('.')}."


def _supported_by(records: Iterable[Record]) -> set[str]:
    return {name for record in records if not record.archived for name in record.supports()}
