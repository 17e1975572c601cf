"""Merging two entries that are the same thing. The one that is kept takes over all that was said of the other."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import reduce
from typing import Any

from acquisition.knowledge.conditions import Conditions, both, conditions_of
from acquisition.knowledge.field_checks import most_characters
from acquisition.knowledge.fields import Holds, edited_fields
from acquisition.knowledge.name_lists import quoted_list
from acquisition.knowledge.pooling import WHOLE
from acquisition.knowledge.schema import NO, YES, Ranges
from acquisition.knowledge.slots import Slot, ends_of
from acquisition.models import Action, Assessment, Cause, Comment, Fix, Link, Named, Observation
from acquisition.models.knowledge import StoredCondition
from acquisition.models.queries import among, fetch, hierarchy_of, links_of, live
from acquisition.services.causes import make_room
from acquisition.services.conditions import Successors, redirect_conditions
from acquisition.services.table import join_fixes, join_links
from acquisition.services.texts import clean_text
from workspace.errors import InputError
from workspace.models import Project, Role, User
from workspace.services.changes import Batch, changing


def merge(actor: User, project: Project, model: type[Named], duplicate: str, kept: str) -> None:
    with changing(actor, project, Role.EXPERT) as batch:
        going = fetch(model, project, duplicate)
        staying = fetch(model, project, kept)
        if going == staying:
            raise InputError("Choose another one to merge it into.")
        batch.summary = f"Merged “{going.name}” into “{staying.name}”"
        successors: Successors = {}
        if isinstance(going, Observation) and isinstance(staying, Observation):
            successors = _take_answers(batch, going, staying)
        else:
            _take_numbers(batch, going, staying, {})
        if isinstance(going, Cause) and isinstance(staying, Cause):
            _refuse_other_models(project, going, staying)
            _take_sub_causes(batch, going, staying)
        _take_fields(batch, going, staying)
        if model is Action:
            _take_fixes(batch, live(Fix, project).filter(action=duplicate), {}, {duplicate: kept})
        else:
            _take_fixes(batch, live(Fix, project).filter(cause=duplicate), {duplicate: kept}, {})
            _take_links(batch, duplicate, kept, successors)
            batch.update_all(live(Comment, project).filter(subject=duplicate), subject=kept)
        batch.archive(going)
        if successors:
            redirect_conditions(batch, duplicate, kept, successors)


def _take_fields(batch: Batch, going: Named, staying: Named) -> None:
    values: dict[str, Any] = {}
    for name, field in edited_fields(staying.declaration).items():
        theirs = getattr(going, name)
        own = getattr(staying, name)
        match field.holds:
            case Holds.PROSE:
                texts = dict.fromkeys(filter(None, [own, theirs]))
                values[name] = clean_text("\n".join(texts), name, most_characters(name))
            case Holds.LINES | Holds.SETUPS | Holds.PARTS | Holds.PHOTOS:
                values[name] = own + [each for each in theirs if each not in own]
            case Holds.LINE | Holds.QUESTION | Holds.PHOTO:
                values[name] = own or theirs
            case Holds.CONDITION:
                values[name] = _either(theirs, own, field.label)
    batch.update(staying, **values)


def _either(first: StoredCondition, second: StoredCondition, label: str) -> StoredCondition:
    """The condition that holds where one of the two does. Refused where that would drop a line of one of them."""
    differing = [key for key in first if set(first[key]) != set(second.get(key, ()))]
    if first.keys() != second.keys() or len(differing) > 1:
        raise InputError(f"The two apply in different cases. Make “{label}” alike on their pages, and then merge.")
    return {key: list(dict.fromkeys([*states, *first[key]])) for key, states in second.items()}


def _refuse_other_models(project: Project, going: Cause, staying: Cause) -> None:
    """A heading's condition holds for all under it, so a merge could change where other causes apply."""
    conditions = dict(live(Cause, project).exclude(only_when={}).values_list("key", "only_when"))
    if not conditions:
        return
    tree = hierarchy_of(project)

    def inherited_by(cause: Cause) -> Conditions:
        above = [key for key in tree.ancestors(cause.key) if key in conditions and key not in (going.key, staying.key)]
        return reduce(both, (conditions_of(conditions[key]) for key in above), conditions_of({}))

    if inherited_by(going) != inherited_by(staying):
        raise InputError("Their headings apply in different cases. Move them under one heading, and then merge.")
    has_causes_under = tree.children[going.key] or tree.children[staying.key]
    if has_causes_under and conditions_of(going.only_when) != conditions_of(staying.only_when):
        raise InputError("The causes under them apply in different cases. Make “Applies to” alike, and then merge.")


def _take_sub_causes(batch: Batch, going: Cause, staying: Cause) -> None:
    if not going.parent:
        raise InputError("The overall problem has to stay. Merge the other cause into it instead.")
    if hierarchy_of(batch.project).is_under(staying.key, going.key):
        batch.update(staying, parent=going.parent, position=going.position)
    children = list(live(Cause, batch.project).filter(parent=going.key).order_by("position", "pk"))
    for child, position in zip(children, make_room(batch, staying.key, None, len(children)), strict=True):
        batch.update(child, parent=staying.key, position=position)


def _take_fixes(batch: Batch, fixes: Iterable[Fix], causes: dict[str, str], actions: dict[str, str]) -> None:
    fixes = list(fixes)
    wanted = defaultdict(list)
    for fix in fixes:
        wanted[actions.get(fix.action, fix.action)].append(causes.get(fix.cause, fix.cause))
    batch.archive(*fixes)
    for action, fixed in wanted.items():
        join_fixes(batch, fixed, action)


def _take_links(batch: Batch, duplicate: str, kept: str, successors: Successors) -> None:
    """Where both have a link and mean different states by it, the one link means any abnormal state."""
    links = list(links_of(batch.project, duplicate))
    shown = {link.as_data().ends: link.shows for link in links_of(batch.project, kept)}
    wanted = defaultdict(list)
    for link in links:
        cause = kept if link.cause == duplicate else link.cause
        item = kept if link.item == duplicate else link.item
        shows = _shown_state(link, successors) if link.item == duplicate else link.shows
        ends = (item, cause) if link.role == "background" else (cause, item)
        if cause != item:
            wanted[item, link.role, shows if shown.get(ends, shows) == shows else ""].append(cause)
    batch.archive(*links)
    for (item, role, shows), causes in wanted.items():
        join_links(batch, causes, item, role, shows)


def _shown_state(link: Link, successors: Successors) -> str:
    states = successors.get(link.shows, ())
    return states[0] if len(states) == 1 else ""


def _take_answers(batch: Batch, going: Observation, staying: Observation) -> Successors:
    """The finer answers stay, with the question that they answer and the numbers that were given for them.

    Returns the states of the kept one that each state of the other stands for.
    """
    if going.context != staying.context:
        raise InputError("Only one of the two is a fact about the job, so they are not the same.")
    if going.context:
        successors = _counterparts_of_context(going, staying)
    elif len(going.states) > len(staying.states) == 2:
        successors = _take_finer_answers(batch, going, staying)
    else:
        if staying.labels == [NO, YES] != going.labels and not staying.question:
            batch.update(staying, state_labels=going.labels)
        counterparts = _counterparts(going, staying)
        successors = {going.states[0]: staying.states[:1]}
        successors |= {old: staying.states[1:] if new == WHOLE else [new] for old, new in counterparts.items()}
        _take_numbers(batch, going, staying, counterparts)
    _take_ranges(batch, going, staying, successors)
    return successors


def _take_finer_answers(batch: Batch, going: Observation, staying: Observation) -> dict[str, list[str]]:
    normal, abnormal = staying.states
    question = going.question or staying.question
    batch.update(staying, states=going.states, state_labels=going.state_labels, question=question)
    redirect_conditions(batch, staying.key, staying.key, {normal: going.states[:1], abnormal: going.states[1:]})
    batch.update_all(live(Link, batch.project).filter(item=staying.key), shows="")
    going.refresh_from_db()  # it may itself have waited for the other
    _take_numbers(batch, going, staying, {}, finer=True)
    return {state: [state] for state in going.states}


def _counterparts(going: Observation, staying: Observation) -> dict[str, str]:
    """For each abnormal state of the one, that of the other. A number for the WHOLE is shared out among grades."""
    if len(staying.states) == 2:
        return {going.states[1]: staying.states[1]}
    by_label = {label.casefold(): state for label, state in zip(staying.labels[1:], staying.states[1:], strict=True)}
    if len(going.states) > 2:
        _refuse_lacking(going, staying, [label for label in going.labels[1:] if label.casefold() not in by_label])
    pairs = zip(going.states[1:], going.labels[1:], strict=True)
    return {state: by_label.get(label.casefold(), WHOLE) for state, label in pairs}


def _counterparts_of_context(going: Observation, staying: Observation) -> dict[str, list[str]]:
    by_label = {label.casefold(): state for state, label in staying.labels_by_state.items()}
    _refuse_lacking(going, staying, [label for label in going.labels if label.casefold() not in by_label])
    return {state: [by_label[label.casefold()]] for state, label in going.labels_by_state.items()}


def _refuse_lacking(going: Observation, staying: Observation, lacking: list[str]) -> None:
    if lacking:
        raise InputError(
            f"“{going.name}” has answers that “{staying.name}” lacks: {quoted_list(lacking)}. "
            "Add them there, or word them alike, and then merge."
        )


def _take_ranges(batch: Batch, going: Observation, staying: Observation, successors: Successors) -> None:
    """Two readings are the same only if their numbers mean the same."""

    def renamed(ranges: Ranges) -> Ranges:
        return {state: bounds for old, bounds in ranges.items() for state in successors[old]}

    theirs: dict[str, Any] = {
        "unit": going.unit,
        "ranges": renamed(going.ranges),
        "ranges_when": [case | {"ranges": renamed(case["ranges"])} for case in going.ranges_when],
    }
    for name, value in theirs.items():
        own = getattr(staying, name)
        if value and own and value != own:
            raise InputError("The two have different units or ranges. Make those alike, and then merge.")
        batch.update(staying, **{name: own or value})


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
