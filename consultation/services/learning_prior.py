"""The draft without what learning put into it. Learning starts from this, so that no case counts twice."""

from collections.abc import Collection

from django.db.models import QuerySet

from acquisition.knowledge.pooling import LEARNT
from acquisition.knowledge.schema import Knowledge
from acquisition.knowledge.slots import Slot
from acquisition.models import Assessment, Cause, Fix, Link
from acquisition.services.knowledge import StoredRows, knowledge_in, read_rows
from networks.models import StoredCorrection
from workspace.models import Edit, Project, Record


def prior_of(project: Project) -> Knowledge:
    """Learnt numbers, links and ways are left out, but not those that someone has built on since."""
    rows = read_rows(project)
    learnt = Assessment.objects.filter(project=project, source=LEARNT)
    edits = Edit.objects.filter(change__project=project, change__revision__in=learnt.values("revision"))
    given = {Slot.parse(row["slot"]) for row in rows[Assessment].values() if row["source"] != LEARNT and row["values"]}
    links = {
        pk
        for pk in _made_in(edits, Link).intersection(rows[Link])
        if Slot("strength", rows[Link][pk]["cause"], rows[Link][pk]["item"]) not in given
    }
    ways = {pk: rows[Cause][pk] for pk in _made_in(edits, Cause).intersection(rows[Cause])}
    ways = {pk: row for pk, row in ways.items() if row["mark"] == "-"}
    worked_on = _worked_on(project, rows, given, links, Edit.objects.exclude(pk__in=edits), ways)
    kept = {row["parent"] for row in ways.values() if row["key"] in worked_on}
    kept.update([row["key"] for row in ways.values() if row["parent"] in kept])
    rows[Cause] = {pk: row for pk, row in rows[Cause].items() if pk not in ways or row["key"] in kept}
    rows[Link] = {pk: row for pk, row in rows[Link].items() if pk not in links or row["cause"] in kept}
    rows[Assessment] = {
        pk: row
        for pk, row in rows[Assessment].items()
        if row["source"] != LEARNT or Slot.parse(row["slot"]).subject in kept
    }
    return knowledge_in(rows, project)[0]


def _made_in(edits: QuerySet[Edit], model: type[Record]) -> set[int]:
    return set(edits.filter(model=model._meta.label_lower, before__archived=True).values_list("record", flat=True))


def _worked_on(
    project: Project,
    rows: StoredRows,
    given: Collection[Slot],
    learnt_links: Collection[int],
    other_edits: QuerySet[Edit],
    ways: Collection[int],
) -> set[str]:
    """The ids that people's own work mentions. A correction may mention any."""
    if StoredCorrection.objects.live().filter(project=project).exists():
        return {row["key"] for row in rows[Cause].values()}
    edits = other_edits.filter(change__project=project, model=Cause._meta.label_lower).values_list("record", "after")
    edited = {pk for pk, after in edits if pk in ways and after.keys() - {"archived", "position"}}
    own_links = [row for pk, row in rows[Link].items() if pk not in learnt_links]
    return {
        *(rows[Cause][pk]["key"] for pk in edited),
        *(row["parent"] for row in rows[Cause].values()),
        *(row["cause"] for row in rows[Fix].values()),
        *(row[end] for row in own_links for end in ("cause", "item")),
        *(id_ for slot in given for id_ in (slot.subject, slot.target)),
    }
