"""Merging two entries that are the same thing. The one that is kept takes over all that was said of the other."""

from collections import defaultdict
from collections.abc import Iterable

from acquisition.knowledge.slots import Slot, ends_of
from acquisition.models import Action, Assessment, Cause, Comment, Fix, Link, Named, Observation
from acquisition.models.queries import among, fetch, hierarchy_of, live
from acquisition.services.causes import make_room
from acquisition.services.cells import join
from acquisition.services.observations import unpair
from acquisition.services.texts import clean_text
from workspace.changes import Batch, changing
from workspace.errors import InputError
from workspace.models import Project, Role, User

PROSE = ("remarks", "help", "safety")  # both are kept; of the other texts, the kept entry's own
TEXTS = (*PROSE, "question", "photo", "group")


def merge(actor: User, project: Project, model: type[Named], duplicate: str, kept: str) -> None:
    with changing(actor, project, Role.EXPERT) as batch:
        going, staying = fetch(model, project, duplicate), fetch(model, project, kept)
        if going == staying:
            raise InputError("Choose another one to merge it into.")
        batch.summary = f"Merged “{going.name}” into “{staying.name}”"
        _take_texts(batch, going, staying)
        _take_numbers(batch, going, staying)
        if isinstance(going, Cause) and isinstance(staying, Cause):
            _take_sub_causes(batch, going, staying)
        if model is Action:
            _take_fixes(batch, live(Fix, project).filter(action=duplicate), {}, {duplicate: kept})
        else:
            _take_fixes(batch, live(Fix, project).filter(cause=duplicate), {duplicate: kept}, {})
            _take_links(batch, duplicate, kept)
            batch.update_all(live(Comment, project).filter(subject=duplicate), subject=kept)
            unpair(batch, duplicate)
        batch.archive(going)


def _take_texts(batch: Batch, going: Named, staying: Named) -> None:
    for field in vars(going).keys() & TEXTS:
        texts = list(dict.fromkeys(filter(None, [getattr(staying, field), getattr(going, field)])))
        joined = "\n".join(texts if field in PROSE else texts[:1])
        batch.update_all([staying], **{field: clean_text(joined, field)})


def _take_sub_causes(batch: Batch, going: Cause, staying: Cause) -> None:
    if not going.parent:
        raise InputError("The overall problem has to stay. Merge the other cause into it instead.")
    if hierarchy_of(batch.project).is_under(staying.key, going.key):
        batch.update(staying, parent=going.parent, position=going.position)
    children = list(live(Cause, batch.project).filter(parent=going.key).order_by("position", "pk"))
    for child, position in zip(children, make_room(batch, staying.key, None, len(children)), strict=True):
        batch.update(child, parent=staying.key, position=position)


def _take_fixes(batch: Batch, fixes: Iterable[Fix], causes: dict[str, str], actions: dict[str, str]) -> None:
    wanted = defaultdict(list)
    for fix in (fixes := list(fixes)):
        wanted[actions.get(fix.action, fix.action)].append(causes.get(fix.cause, fix.cause))
    batch.archive(*fixes)
    for action, fixed in wanted.items():
        join(batch, Fix, fixed, action=action)


def _take_links(batch: Batch, duplicate: str, kept: str) -> None:
    links = list(live(Link, batch.project).filter(cause=duplicate) | live(Link, batch.project).filter(item=duplicate))
    wanted = defaultdict(list)
    for link in links:
        cause, item = (kept if end == duplicate else end for end in (link.cause, link.item))
        if cause != item:
            wanted[item, link.role].append(cause)
    batch.archive(*links)
    for (item, role), causes in wanted.items():
        join(batch, Link, causes, item=item, role=role)


def _take_numbers(batch: Batch, going: Named, staying: Named) -> None:
    """For each number that the kept entry has no assessment of, if it means the same there."""
    regraded = isinstance(going, Observation) and vars(staying)["states"] != going.states
    assessments = live(Assessment, batch.project)
    copies = []
    for assessment in assessments.filter(slot__contains=f":{going.key}").order_by("pk"):
        slot = Slot.parse(assessment.slot)
        ends = ends_of(slot, action=isinstance(going, Action))
        if going.key in ends.values() and not (regraded and slot.quantity != "cost"):
            subject, target = (
                staying.key if ends.get(end) == going.key else getattr(slot, end) for end in slot._fields[1:]
            )
            assessment.pk, assessment.slot = None, str(Slot(slot.quantity, subject, target))
            copies.append(assessment)
    assessed = set(among(assessments.values_list("slot", flat=True), "slot", (copy.slot for copy in copies)))
    batch.create_all(copy for copy in copies if copy.slot not in assessed)
