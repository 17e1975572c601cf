"""What experts know, as plain data: the shape of the knowledge file. A number that is None gets a guess."""

from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, PlainSerializer


def _refuse_truth_value(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("must be a number")
    return value


def _as_list(value: object) -> object:
    return value if isinstance(value, list | tuple) else (value,)


def _as_written(chances: tuple[float, ...]) -> float | list[float]:
    return chances[0] if len(chances) == 1 else list(chances)


_T = TypeVar("_T")
# Only the first fault is reported, so the others are not collected.
Many = Annotated[tuple[_T, ...], Field(fail_fast=True)]
Mark = Literal["+", "-", "abstract"]
Role = Literal["background", "symptom", "test"]
ActionKind = Literal["recovery", "repair"]
Amount = Annotated[float, BeforeValidator(_refuse_truth_value)]
# One for each abnormal state. A lone number stands for a list of one.
Chances = Annotated[Many[Amount], BeforeValidator(_as_list), PlainSerializer(_as_written, when_used="json")]

NO, YES = "no", "yes"
CONTINUE = "Continue"  # the option of taking no action


class Entry(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class CauseData(Entry):
    id: str
    name: str
    parent: str | None = None
    mark: Mark | None = None
    base: Chances | None = None
    harm: Amount | None = None
    question: str = ""
    cost: Amount | None = None
    remarks: str = ""


class ObservationData(Entry):
    id: str
    name: str
    states: Many[str] = (NO, YES)
    state_labels: Many[str] = ()
    base: Chances | None = None
    question: str = ""
    help: str = ""
    safety: str = ""
    photo: str = ""  # the name of a stored picture
    cost: Amount | None = None
    opposite: str | None = None  # the same reading's other direction; the two are asked as one question


class LinkData(Entry):
    cause: str
    item: str
    role: Role = "symptom"
    strength: Chances | None = None

    @property
    def ends(self) -> tuple[str, str]:
        """What influences, and what is influenced."""
        return (self.item, self.cause) if self.role == "background" else (self.cause, self.item)


class FixData(Entry):
    cause: str
    success: Amount | None = None


class ActionData(Entry):
    id: str
    name: str
    kind: ActionKind = "repair"
    workaround: bool = False
    group: str = ""
    cost: Amount | None = None
    remarks: str = ""
    fixes: Many[FixData] = ()


class Knowledge(Entry):
    format: Literal[1] = 1
    name: str = ""
    purpose: str = ""
    causes: Many[CauseData]
    observations: Many[ObservationData] = ()
    links: Many[LinkData] = ()
    actions: Many[ActionData] = ()
    guessed: Many[str] = ()  # slots whose number is given, yet is only a guess (an imported rank, say)
    corrections: Many[dict[str, Any]] = ()  # read by networks.translation
    guide: dict[str, Any] | None = None  # read by consultation.control
