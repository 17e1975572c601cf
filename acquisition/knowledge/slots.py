"""Names for the places that hold a number. Assessments, guesses, origins and sensitivity all refer to these."""

from typing import NamedTuple

from acquisition.knowledge.fields import Quantity as Quantity
from acquisition.knowledge.schema import LinkData


class Slot(NamedTuple):
    """`subject` is a cause, observation or action. A strength runs from `subject` to `target`, as the influence
    does; a success is that of the action `subject` on the cause `target`.
    """

    quantity: Quantity
    subject: str
    target: str = ""

    def __str__(self) -> str:
        return ":".join(part for part in self if part)

    @classmethod
    def parse(cls, text: str) -> "Slot":
        return cls(*text.split(":"))  # type: ignore[arg-type]


def strength_slot(link: LinkData) -> Slot:
    return Slot("strength", *link.ends)


def ends_of(slot: Slot, *, action: bool) -> dict[str, str]:
    """The slot's fields that name an action, or else those that do not: actions have ids of their own."""
    by_action = slot.quantity in ("action_cost", "success")
    fields = {"subject": by_action == action, "target": not action}
    return {field: getattr(slot, field) for field, wanted in fields.items() if wanted and getattr(slot, field)}
