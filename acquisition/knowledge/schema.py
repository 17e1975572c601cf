"""What experts know, as plain data: the shape of the knowledge file. A number that is None gets a guess."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

Mark = Literal["+", "-", "abstract"]
Role = Literal["background", "symptom", "test"]
ActionKind = Literal["recovery", "repair"]
Chances = tuple[float, ...]  # one for each abnormal state

NO, YES = "no", "yes"


class Entry(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Cause(Entry):
    id: str
    name: str
    parent: str | None = None
    mark: Mark | None = None
    base: Chances | None = None
    harm: float | None = None
    question: str = ""
    cost: float | None = None
    remarks: str = ""


class Observation(Entry):
    id: str
    name: str
    states: tuple[str, ...] = (NO, YES)
    state_labels: tuple[str, ...] = ()
    base: Chances | None = None
    question: str = ""
    help: str = ""
    safety: str = ""
    photo: str = ""  # the name of a stored picture
    cost: float | None = None
    opposite: str | None = None  # the same reading's other direction; the two are asked as one question


class Link(Entry):
    cause: str
    item: str
    role: Role = "symptom"
    strength: Chances | None = None


class Fix(Entry):
    cause: str
    success: float | None = None


class Action(Entry):
    id: str
    name: str
    kind: ActionKind = "repair"
    workaround: bool = False
    group: str = ""
    cost: float | None = None
    remarks: str = ""
    fixes: tuple[Fix, ...] = ()


class Knowledge(Entry):
    format: Literal[1] = 1
    name: str = ""
    purpose: str = ""
    causes: tuple[Cause, ...]
    observations: tuple[Observation, ...] = ()
    links: tuple[Link, ...] = ()
    actions: tuple[Action, ...] = ()
    guessed: tuple[str, ...] = ()  # slots whose number is given, yet is only a guess (an imported rank, say)
    corrections: tuple[dict[str, Any], ...] = ()  # read by networks.translation
    guide: dict[str, Any] | None = None  # read by consultation.control
