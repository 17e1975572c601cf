"""Answering, settling and learning numbers."""

from collections.abc import Sequence
from math import fsum

from acquisition.knowledge import pooling
from acquisition.knowledge.limits import MAX_AMOUNT
from acquisition.knowledge.number_text import ALWAYS
from acquisition.knowledge.pooling import ANSWER, WHOLE, Shape, SlotShapes
from acquisition.knowledge.slots import Slot
from acquisition.models import Action, Assessment, Cause, Fix, Link, Observation
from acquisition.models.queries import fetch, has_knowledge, item_names, live
from acquisition.services.drafts import draft_of
from acquisition.services.texts import clean_text, required_text
from workspace.errors import InputError, NotFound
from workspace.models import Project, Role, User
from workspace.services.changes import Batch, changing

NO_SUCH_NUMBER = "There is no such number. What it was about may have been deleted."


def answer_number(actor: User, project: Project, slot: Slot, values: Sequence[float], wording: str = "") -> None:
    """No values is "don't know", and takes back an earlier answer."""
    with changing(actor, project, Role.EXPERT) as batch:
        name = assess(batch, actor, slot, values, ANSWER, wording=wording)
        batch.summary = f"{'Gave' if values else 'Passed on'} a number for “{name}”"


def answer_relatively(actor: User, project: Project, cause: str, factor: float, other: str) -> None:
    """The cause occurs `factor` times as often as the other, and goes on doing so when the other's number changes."""
    slot = Slot("base", cause)
    anchor = Slot("base", other)
    numbers = draft_of(project).analysis.numbers if has_knowledge(project) else {}
    with changing(actor, project, Role.EXPERT) as batch:
        batch.summary = f"Gave a number for “{fetch(Cause, project, cause).name}”"
        compared = fetch(Cause, project, other)
        if cause == other or anchor not in numbers or not numbers[anchor].value:
            raise InputError("Compare it with another cause that occurs by itself.", field="other")
        value = factor * numbers[anchor].value
        if not 0 < value <= ALWAYS:
            raise InputError(f"That would be more often than always, given how often “{compared.name}” occurs.")
        opinions = [row.opinion for row in live(Assessment, project).filter(slot=str(anchor)).order_by("pk")]
        if not pooling.counted(opinions):  # the guess is held as a rough figure, or it would follow this answer
            assess(batch, actor, anchor, numbers[anchor].values, pooling.ROUGH)
        said = f"{factor:.3g} times as often as “{compared.name}”"
        relation = {"anchor": str(anchor), "factor": factor, "wording": said}
        source = pooling.COMPARED if numbers[anchor].guessed else ANSWER
        batch.create(Assessment(slot=str(slot), person=actor, source=source, values={WHOLE: value}, **relation))
        _follow(batch, str(slot), {str(slot), str(anchor)})


def _follow(batch: Batch, anchor: str, done: set[str]) -> None:
    """Give the answers that are relative to a number again, from its new value."""
    assessments = live(Assessment, batch.project).order_by("pk")
    waiting = [anchor]
    while waiting:
        anchor = waiting.pop()
        slots = set(assessments.filter(anchor=anchor).values_list("slot", flat=True)) - done
        pooled = pooling.pool([row.opinion for row in assessments.filter(slot=anchor)], Shape()) if slots else None
        for slot in sorted(slots) if pooled else ():
            rows = list(assessments.filter(slot=slot))
            for row in (rows[at] for at in pooling.standing([row.opinion for row in rows])):
                if pooled and row.anchor == anchor:
                    row.pk = None
                    row.values = {WHOLE: min(ALWAYS, row.factor * pooled.values[0])}
                    row.source = pooling.COMPARED if pooled.rough else ANSWER
                    batch.create(row)
            done.add(slot)
            waiting.append(slot)


def settle_number(
    actor: User, project: Project, slot: Slot, values: Sequence[float], reason: str, wording: str = ""
) -> None:
    with changing(actor, project, Role.ENGINEER) as batch:
        if not values:
            raise InputError("Give the number to use.")
        name = assess(batch, actor, slot, values, pooling.SETTLED, wording, required_text(reason, "reason"))
        batch.summary = f"Settled a number for “{name}”"


def assess(
    batch: Batch, actor: User, slot: Slot, values: Sequence[float], source: str, wording: str = "", reason: str = ""
) -> str:
    """Returns the name of the slot's subject."""
    name = subject_name(batch.project, slot)
    shape = shape_in(batch.project, slot)
    if values:
        _check(slot, shape, values)
    texts = {"wording": clean_text(wording, "wording"), "reason": clean_text(reason, "reason")}
    by_state = dict(zip(shape.states, map(float, values), strict=False))
    batch.create(Assessment(slot=str(slot), person=actor, source=source, values=by_state, **texts))
    if slot.quantity == "base":
        _follow(batch, str(slot), {str(slot)})
    return name


def shape_in(project: Project, slot: Slot) -> Shape:
    involved = live(Observation, project).filter(key__in=[slot.subject, slot.target])
    ends = [slot.subject, slot.target]
    showing = live(Link, project).filter(cause__in=ends, item__in=ends).exclude(shows="")
    links = [link.as_data() for link in showing] if slot.quantity == "strength" else []
    return SlotShapes.given(dict(involved.values_list("key", "states")), links).of(slot)


def subject_name(project: Project, slot: Slot) -> str:
    """Raises NotFound unless the draft has this slot."""
    links = live(Link, project)
    match slot:
        case ("harm", cause, ""):
            return fetch(Cause, project, cause).name
        case ("base" | "cost", item, ""):
            names = item_names(project, [item])
            if names:
                return names[item]
        case ("action_cost", action, ""):
            return fetch(Action, project, action).name
        case ("success", action, cause) if live(Fix, project).filter(action=action, cause=cause).exists():
            return fetch(Action, project, action).name
        case ("strength", source, target) if (
            links.filter(cause=source, item=target).exclude(role="background").exists()
            or links.filter(cause=target, item=source, role="background").exists()
        ):
            return item_names(project, [source])[source]
    raise NotFound(NO_SUCH_NUMBER)


def _check(slot: Slot, shape: Shape, values: Sequence[float]) -> None:
    if len(values) != len(shape.states):
        raise InputError(f"This needs {len(shape.states)} numbers, not {len(values)}. Its answers may have changed.")
    if shape.amount:
        if not (0 < values[0] <= MAX_AMOUNT or (values[0] == 0 and slot.quantity == "harm")):
            raise InputError(f"This must be above 0, and {MAX_AMOUNT:,.0f} at most.")
    elif not all(0 <= value <= 1 for value in values):
        raise InputError("This must lie between 0% and 100%.")
    elif shape.exclusive and fsum(values) > 1 + 1e-9:
        raise InputError(f"Only one of these can be so at a time, yet they add up to {fsum(values):.0%}.")
