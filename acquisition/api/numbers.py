from collections.abc import Mapping
from typing import Any

from pydantic import Field

from acquisition.knowledge import guesses
from acquisition.knowledge.slots import Slot
from acquisition.models.queries import has_knowledge
from acquisition.services import numbers
from acquisition.services.drafts import draft_of
from workspace.api.endpoints import Endpoint, Operation
from workspace.api.shapes import Body, Page, Paging, Shown
from workspace.errors import NotFound
from workspace.models import Role


class NumberData(Shown):
    slot: str = Field(examples=["base:battery", "strength:battery:lights", "success:jump:battery"])
    values: tuple[float, ...] = Field(description="As pooled from everyone's answers; one for each abnormal state.")
    guessed: bool


class Answer(Body):
    values: tuple[float, ...] = Field(description="None at all takes your earlier answer back.")


class Settlement(Body):
    values: tuple[float, ...] = Field(min_length=1)
    reason: str


class _Numbers(Endpoint):
    def in_use(self) -> Mapping[Slot, guesses.Number]:
        return draft_of(self.project).analysis.numbers if has_knowledge(self.project) else {}

    def shown(self, slot: Slot, number: guesses.Number | None = None) -> NumberData:
        number = number or self.in_use().get(slot)
        if number:
            return NumberData(slot=str(slot), values=number.values, guessed=number.guessed)
        raise NotFound("The model uses no such number.")


class NumbersView(_Numbers):
    @Operation(Role.EXPERT, Page[NumberData], query=Paging)
    def get(self, query: Paging) -> Any:
        """List every number that the model uses, given or guessed."""
        return self.page(list(self.in_use().items()), lambda pair: self.shown(*pair))


class NumberView(_Numbers):
    @Operation(Role.EXPERT, NumberData)
    def get(self, slot: Slot) -> NumberData:
        """Read a number."""
        return self.shown(slot)


class AnswerView(_Numbers):
    @Operation(Role.EXPERT, body=Answer)
    def put(self, slot: Slot, body: Answer) -> None:
        """Give your answer for a number.

        It replaces your earlier one, and is pooled with those of the other experts.
        """
        numbers.answer_number(self.actor, self.project, slot, body.values)


class SettlementView(_Numbers):
    @Operation(Role.ENGINEER, body=Settlement)
    def put(self, slot: Slot, body: Settlement) -> None:
        """Settle a number, in place of the experts' answers."""
        numbers.settle_number(self.actor, self.project, slot, body.values, body.reason)
