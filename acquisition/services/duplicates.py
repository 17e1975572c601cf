"""Merging two entries that are the same thing. The one that is kept takes over all that was said of the other."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from acquisition.knowledge.name_lists import quoted_list
from acquisition.knowledge.pooling import WHOLE
from acquisition.knowledge.schema import NO, YES
from acquisition.knowledge.slots import Slot, ends_of
from acquisition.models import Action, Assessment, Cause, Comment, Fix, Link, Named, Observation
from acquisition.models.queries import among, fetch, hierarchy_of, live
from acquisition.services.causes import make_room
from acquisition.services.observations import unpair
from acquisition.services.table import join
from acquisition.services.texts import clean_text
from workspace.errors import InputError
from workspace.models import Project, Role, User
from workspace.services.changes import Batch, changing

PROSE = ("remarks", "help", "safety")  # both are kept; of the other texts, the kept entry's own
TEXTS = (*PROSE, "question", "photo", "group")


def merge(actor: User, project: Project, model: type[Named], duplicate: str, kept: str) -> None:
    with changing(actor, project, Role.EXPERT) as batch:
        going, staying = fetch(model, project, duplicate), fetch(model, project, kept)
        if going == staying:
            raise InputError("Choose another one to merge it into.")
        batch.summary = f"Merged “{going.name}” into “{staying.name}”"
        if isinstance(going, Observation) and isinstance(staying, Observation):
            _take_answers_and_numbers(batch, going, staying)
        else:
            _take_numbers(batch, going, staying, {})
        _take_texts(batch, going, staying)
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


def _take_answers_and_numbers(batch: Batch, going: Observation, staying: Observation) -> None:
    """The finer answers stay, with the question that they answer and the numbers that were given for them."""
    if len(going.states) > len(staying.states) == 2:
        question = going.question or staying.question
        batch.update(staying, states=going.states, state_labels=going.state_labels, question=question)
        _take_numbers(batch, going, staying, {}, finer=True)
        return
    if staying.labels == [NO, YES] != going.labels and not staying.question:
        batch.update(staying, state_labels=going.labels)
    _take_numbers(batch, going, staying, _counterparts(going, staying))


def _counterparts(going: Observation, staying: Observation) -> dict[str, str]:
    """For each abnormal state of the one, that of the other. A number for the WHOLE is shared out among grades."""
    if len(staying.states) == 2:
        return {going.states[1]: staying.states[1]}
    by_label = {label.casefold(): state for label, state in zip(staying.labels[1:], staying.states[1:], strict=True)}
    lacking = [label for label in going.labels[1:] if label.casefold() not in by_label]
    if lacking and len(going.states) > 2:
        raise InputError(
            f"“{going.name}” has answers that “{staying.name}” lacks: {quoted_list(lacking)}. "
            "Add them there, or word them alike, and then merge."
        )
    pairs = zip(going.states[1:], going.labels[1:], strict=True)
    return {state: by_label.get(label.casefold(), WHOLE) for state, label in pairs}


def _take_numbers(
    batch: Batch, going: Named, staying: Named, states: Mapping[str, str], *, finer: bool = False
) -> None:
    """Each number that the kept entry has no assessment of, and each chance that is `finer` than its own."""
    assessments = live(Assessment, batch.project)
    copies = []
    for assessment in assessments.filter(slot__contains=f":{going.key}").order_by("pk"):
        slot = Slot.parse(assessment.slot)
        ends = [end for end, key in ends_of(slot, action=isinstance(going, Action)).items() if key == going.key]
        if ends:
            assessment.pk = None
            assessment.slot = str(slot._replace(**dict.fromkeys(ends, staying.key)))  # type: ignore[arg-type]
            values = assessment.values
            assessment.values = {states[state]: values[state] for state in values if state in states} or values
            copies.append(assessment)
    assessed = set(among(assessments.values_list("slot", flat=True), "slot", (copy.slot for copy in copies)))
    if finer:
        assessed &= {str(Slot("cost", staying.key))}
    batch.create_all(copy for copy in copies if copy.slot not in assessed)
