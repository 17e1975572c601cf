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
OnlyWhen = dict[str, Many[str]]  # observation -> the states that it may have; every entry must hold
Range = Many[Amount | None]  # from, below; None for no end
Ranges = dict[str, Range]  # by state

FORMAT = 2
PERIOD_DAYS = 7.0
HOURS_A_DAY = 24.0
NO = "no"
YES = "yes"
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
    aliases: Many[str] = ()
    only_when: OnlyWhen = {}  # names context only, and holds for all that is under this cause too


class RangesWhen(Entry):
    when: OnlyWhen
    ranges: Ranges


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
    aliases: Many[str] = ()
    context: bool = False  # a fact about the job, such as the model: no state is normal, and all are equally likely
    only_when: OnlyWhen = {}  # it is not asked until these are answered so
    group: str = ""  # those of one group share a screen
    needs: Many[str] = ()  # ids of set-ups
    unit: str = ""
    ranges: Ranges = {}  # these make it a reading, which can be answered with a number
    ranges_when: Many[RangesWhen] = ()  # the first that holds replaces `ranges`


class LinkData(Entry):
    cause: str  # or an observation, for a symptom that leads to another
    item: str
    role: Role = "symptom"
    strength: Chances | None = None
    shows: str | None = None  # the one abnormal state of the item that is meant; `strength` is then one number

    @property
    def ends(self) -> tuple[str, str]:
        """What influences, and what is influenced."""
        return (self.item, self.cause) if self.role == "background" else (self.cause, self.item)


class FixData(Entry):
    cause: str
    success: Amount | None = None


class PartData(Entry):
    number: str
    name: str = ""
    only_when: OnlyWhen = {}  # names context only


class ActionData(Entry):
    id: str
    name: str
    kind: ActionKind = "repair"
    workaround: bool = False
    group: str = ""
    cost: Amount | None = None
    remarks: str = ""
    fixes: Many[FixData] = ()
    only_when: OnlyWhen = {}  # names context only
    needs: Many[str] = ()  # ids of set-ups
    steps: Many[str] = ()
    safety: str = ""
    photos: Many[str] = ()  # the names of stored pictures
    manual: str = ""  # an http or https address
    parts: Many[PartData] = ()


class SetupData(Entry):
    """Work that several steps share, such as taking a cover off. It is paid once in a consultation."""

    id: str
    name: str
    cost: Amount


class Knowledge(Entry):
    format: Literal[2] = 2
    name: str = ""
    purpose: str = ""
    cost_unit: str = ""  # of every cost and harm, such as "min" or "€"
    period_days: Amount = PERIOD_DAYS  # a rate such as "3 a year" becomes the chance of the fault in this many days
    hours_a_day: Amount = HOURS_A_DAY  # that the equipment runs, for a rate that is given in hours
    one_fault: bool = False  # the problem has exactly one cause
    causes: Many[CauseData]
    observations: Many[ObservationData] = ()
    links: Many[LinkData] = ()
    actions: Many[ActionData] = ()
    setups: Many[SetupData] = ()
    guessed: Many[str] = ()  # slots whose number is given, yet is only a guess (an imported rank, say)
    corrections: Many[dict[str, Any]] = ()  # read by networks.translation
    guide: dict[str, Any] | None = None  # read by consultation.control
