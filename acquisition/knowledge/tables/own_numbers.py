"""Reading back the numbers of our own sheet."""

import re
from collections.abc import Mapping, Sequence
from typing import TypeVar

from acquisition.knowledge.fields import number_fields
from acquisition.knowledge.merging import given_numbers, slots_of
from acquisition.knowledge.number_text import RateScale, parse_amount, parse_base, parse_chance, softened
from acquisition.knowledge.pooling import SlotShapes
from acquisition.knowledge.schema import ActionData, CauseData, Knowledge, ObservationData
from acquisition.knowledge.slots import Slot, strength_slot
from acquisition.knowledge.tables.cells import tidy
from acquisition.knowledge.tables.own_cells import exact_number
from acquisition.knowledge.tables.own_details import GUESS, NUMBERS, DetailLine, is_amount, numbers_as_text
from acquisition.knowledge.tables.own_format import fingerprint
from acquisition.knowledge.tables.report import SheetReport
from workspace.errors import InputError

Numbers = Mapping[Slot, tuple[float, ...]]
_E = TypeVar("_E", CauseData, ObservationData, ActionData)


def with_sheet_numbers(
    knowledge: Knowledge, lines: Sequence[DetailLine], present: Knowledge | None, report: SheetReport
) -> Knowledge:
    """Without the project's `present` knowledge every row applies, and with it only those that were edited."""
    shapes = SlotShapes.in_knowledge(knowledge)
    slots = {str(slot): slot for slot in slots_of(knowledge)}
    theirs = given_numbers(present) if present else {}
    numbers = _refitted(theirs, present, knowledge, report) if present else given_numbers(knowledge)
    guessed = dict.fromkeys(knowledge.guessed)
    causes = {cause.id for cause in knowledge.causes}
    report.table = NUMBERS.title
    for line in lines:
        if "value" not in line.texts or (not line.is_edited("value") and (present or line.id not in slots)):
            continue
        if line.id not in slots:
            report.leave_out(line.row, "The project has no such number. New ones are given on its Numbers page.")
            continue
        slot = slots[line.id]
        text = tidy(line.texts["value"])
        rates = RateScale.of(knowledge) if slot.quantity == "base" and slot.subject in causes else None
        try:
            values = _values_in(text.removesuffix(GUESS), slot, rates)
            if values and len(values) != len(shapes.of(slot).states):
                raise InputError(f"This needs {len(shapes.of(slot).states)} numbers, one for each abnormal answer.")
            now = numbers_as_text(slot, theirs[slot], guessed=line.id in guessed) if slot in theirs else "nothing"
            if present and values != theirs.get(slot, ()) and fingerprint(now) != line.prints.get("value"):
                raise InputError(f"It was changed in the project too, and stays as it is there: “{now}”.")
        except InputError as error:
            report.remark(line.row, error.cause)
            continue
        numbers[slot] = values
        guessed.pop(line.id, None)
        if text.endswith(GUESS):
            guessed[line.id] = None
    report.table = ""
    numbers = {slot: values for slot, values in numbers.items() if values}
    still_guessed = tuple(slot for slot in guessed if slots.get(slot) in numbers)
    return _with_numbers(knowledge, numbers).model_copy(update={"guessed": still_guessed})


def _values_in(text: str, slot: Slot, rates: RateScale | None) -> tuple[float, ...]:
    parts = re.sub(r"^(?:chance|cost)\b", "", text).split(";")
    return tuple(_value_in(part.strip(), slot, rates) for part in parts if part.strip())


def _value_in(text: str, slot: Slot, rates: RateScale | None) -> float:
    exact = exact_number(text)
    if is_amount(slot):
        return parse_amount(text) if exact is None else exact
    if exact is not None and 0 <= exact <= 1:
        return exact
    chance = parse_base(text, rates) if rates else parse_chance(text)
    return softened([chance], rare=slot.quantity == "base", exclusive=False)[0]


def _refitted(
    numbers: Numbers, before: Knowledge, after: Knowledge, report: SheetReport
) -> dict[Slot, tuple[float, ...]]:
    """Each number stays with its answer. One that lacks a figure for a new answer gives way to a guess."""
    old_shapes = SlotShapes.in_knowledge(before)
    new_shapes = SlotShapes.in_knowledge(after)
    kept = set(slots_of(after))
    refitted = {}
    for slot in kept & numbers.keys():
        by_state = dict(zip(old_shapes.of(slot).states, numbers[slot], strict=True))
        states = new_shapes.of(slot).states
        if by_state.keys() >= set(states):
            refitted[slot] = tuple(by_state[state] for state in states)
    lost = len(kept & numbers.keys()) - len(refitted)
    if lost:
        report.warnings.append(f"Where answers change, guesses take the place of {lost:,} of the project's numbers.")
    return refitted


def _with_numbers(knowledge: Knowledge, numbers: Numbers) -> Knowledge:
    actions = []
    for action in knowledge.actions:
        successes = [numbers.get(Slot("success", action.id, fix.cause), (None,))[0] for fix in action.fixes]
        fixes = (fix.model_copy(update={"success": each}) for fix, each in zip(action.fixes, successes, strict=True))
        actions.append(_with_own_numbers(action, numbers).model_copy(update={"fixes": tuple(fixes)}))
    links = (link.model_copy(update={"strength": numbers.get(strength_slot(link))}) for link in knowledge.links)
    parts = {
        "causes": tuple(_with_own_numbers(cause, numbers) for cause in knowledge.causes),
        "observations": tuple(_with_own_numbers(each, numbers) for each in knowledge.observations),
        "links": tuple(links),
        "actions": tuple(actions),
    }
    return knowledge.model_copy(update=parts)


def _with_own_numbers(entry: _E, numbers: Numbers) -> _E:
    fields = {}
    for field, number in number_fields(type(entry)).items():
        slot = Slot(number.quantity, entry.id)
        values = numbers.get(slot)
        fields[field] = values[0] if values and is_amount(slot) else values
    return entry.model_copy(update=fields)
