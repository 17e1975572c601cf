"""Names for the places that hold a number. Assessments, guesses, origins and sensitivity all refer to these."""

from typing import Literal, NamedTuple

from acquisition.knowledge.schema import Link

Quantity = Literal["base", "harm", "cost", "strength", "action_cost", "success"]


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


def strength_slot(link: Link) -> Slot:
    return Slot("strength", *link.ends)
