"""An engineer's corrections as data. `editor` carries them out."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Any, ClassVar, Literal

from pydantic import AfterValidator, ValidationError

from acquisition.knowledge.field_checks import is_text
from acquisition.knowledge.identifiers import is_id
from acquisition.knowledge.limits import MAX_STATES, MAX_TEXT_LENGTH
from acquisition.knowledge.name_lists import quoted_list
from acquisition.knowledge.rules import check_count
from acquisition.knowledge.schema import NO, YES, Amount, Chances, Entry
from acquisition.knowledge.shape_errors import explain
from networks.engine.network import Kind
from networks.translation.limits import MAX_TABLE_ENTRIES, MAX_TABLE_PARENTS
from workspace.errors import InputError

Labels = Mapping[str, str]


def _must(condition: object, wanted: str) -> None:
    if not condition:
        raise ValueError(f"must {wanted}")


def _text(text: str) -> str:
    _must(text.strip(), "not be empty")
    _must(is_text(text), "hold only text")
    _must(len(text) <= MAX_TEXT_LENGTH, f"be {MAX_TEXT_LENGTH:,} characters at most")
    return text


def _new_id(text: str) -> str:
    _must(is_id(text), "hold only letters a to z, digits and underscores, and not start with a digit")
    return text


def _distinct(names: tuple[str, ...]) -> tuple[str, ...]:
    _must(len(set(names)) == len(names), "not list anything twice")
    return names


def _at_least(count: int) -> AfterValidator:
    def check(names: tuple[str, ...]) -> tuple[str, ...]:
        _must(len(names) >= count, f"list at least {count}")
        return names

    return AfterValidator(check)


def _states(states: tuple[str, ...]) -> tuple[str, ...]:
    _must(2 <= len(states) <= MAX_STATES, f"list between 2 and {MAX_STATES} states")
    return states


def _parents(parents: tuple[str, ...]) -> tuple[str, ...]:
    _must(len(parents) <= MAX_TABLE_PARENTS, f"list {MAX_TABLE_PARENTS} at most")
    return parents


def _chances(chances: tuple[float, ...]) -> tuple[float, ...]:
    _must(chances and all(0 <= chance <= 1 for chance in chances), "hold chances between 0 and 1")
    return chances


def _above_zero(amount: float) -> float:
    _must(amount > 0, "be above 0")
    return amount


def _rows(rows: tuple[tuple[float, ...], ...]) -> tuple[tuple[float, ...], ...]:
    _must(len({len(row) for row in rows}) == 1, "be one or more rows of the same length")
    _must(len(rows) * len(rows[0]) <= MAX_TABLE_ENTRIES, f"hold {MAX_TABLE_ENTRIES:,} numbers at most")
    return rows


Text = Annotated[str, AfterValidator(_text)]
NewId = Annotated[str, AfterValidator(_new_id)]
Names = Annotated[tuple[Text, ...], AfterValidator(_distinct)]
Parents = Annotated[Names, AfterValidator(_parents)]
Probabilities = Annotated[Chances, AfterValidator(_chances)]
Rows = Annotated[tuple[Chances, ...], AfterValidator(_rows)]  # the last parent's state changes fastest


def _named(ids: Iterable[str], labels: Labels) -> str:
    return quoted_list(labels.get(id_, id_) for id_ in ids)


class _Correction(Entry):
    """`names` and `options` say what its ids stood for when it was written, and play no part in what it does."""

    id_fields: ClassVar[tuple[str, ...]]  # those that hold ids; the first says what the correction is about

    reason: Text
    names: dict[Text, Text] = {}
    options: dict[Text, Names] = {}  # the actions of each decision

    @property
    def ids(self) -> list[str]:
        return [id_ for field in self.id_fields for id_ in self._ids_in(field)]

    @property
    def subject(self) -> tuple[object, ...]:
        """What it is about. This stays the same when its numbers or its reason are edited."""
        return type(self), frozenset(self._ids_in(self.id_fields[0]))

    @property
    def substance(self) -> dict[str, Any]:
        """Equal in corrections that do the same."""
        return self.model_dump(exclude={"reason", "names", "options"})

    def remembered_names(self) -> dict[str, str]:
        return self.names

    def _ids_in(self, field: str) -> tuple[str, ...]:
        value = getattr(self, field)
        return (value,) if isinstance(value, str) else value


class _ArcCorrection(_Correction):
    id_fields = ("parent", "child")

    parent: Text
    child: Text

    @property
    def subject(self) -> tuple[object, ...]:
        return type(self), self.parent, self.child

    def _arc(self, labels: Labels) -> str:
        return f"arc from {_named([self.parent], labels)} to {_named([self.child], labels)}"


class GateArc(_ArcCorrection):
    """Makes a new arc. Its other fields apply only if that leads into a gate."""

    strength: Probabilities | None = None  # one for each abnormal state of the new child
    when: Annotated[Names, _at_least(1)] | None = None  # the states of the new parent that act

    @property
    def new_arc(self) -> tuple[str, str]:
        return self.parent, self.child


class AddArc(GateArc):
    kind: Literal["add_arc"] = "add_arc"

    def describe(self, labels: Labels) -> str:
        return f"Add an {self._arc(labels)}"


class DropArc(_ArcCorrection):
    kind: Literal["drop_arc"] = "drop_arc"

    def describe(self, labels: Labels) -> str:
        return f"Drop the {self._arc(labels)}"


class ReverseArc(GateArc):
    kind: Literal["reverse_arc"] = "reverse_arc"

    @property
    def new_arc(self) -> tuple[str, str]:
        return self.child, self.parent

    def describe(self, labels: Labels) -> str:
        return f"Reverse the {self._arc(labels)}"


class AddVariable(_Correction):
    id_fields = ("id",)

    kind: Literal["add_variable"] = "add_variable"
    id: NewId
    label: Text
    states: Annotated[Names, AfterValidator(_states)] = (NO, YES)
    probabilities: Probabilities | None = None  # of every state; equal if left out
    role: Kind = "auxiliary"
    question: str = ""
    cost: Annotated[Amount, AfterValidator(_above_zero)] = 1.0

    def describe(self, labels: Labels) -> str:
        return f"Add the variable “{self.label}”"

    def remembered_names(self) -> dict[str, str]:
        return {self.id: self.label}


class TableCorrection(_Correction):
    parents: Parents = ()
    rows: Rows
    states: dict[str, tuple[str, ...]] = {}  # as they were when the rows were written


class SetTable(TableCorrection):
    id_fields = ("node", "parents")

    kind: Literal["set_table"] = "set_table"
    node: Text

    def describe(self, labels: Labels) -> str:
        given = f", depending on {_named(self.parents, labels)}" if self.parents else ""
        return f"Give {_named([self.node], labels)} an explicit table{given}"


class AddUtility(TableCorrection):
    id_fields = ("id", "parents")

    kind: Literal["add_utility"] = "add_utility"
    id: NewId
    label: Text

    def describe(self, labels: Labels) -> str:
        return f"Add the utility “{self.label}”" + (f" of {_named(self.parents, labels)}" if self.parents else "")

    def remembered_names(self) -> dict[str, str]:
        return self.names | {self.id: self.label}


class DropUtility(_Correction):
    id_fields = ("id",)

    kind: Literal["drop_utility"] = "drop_utility"
    id: Text

    def describe(self, labels: Labels) -> str:
        return f"Drop the utility {_named([self.id], labels)}"


class RegroupActions(_Correction):
    id_fields = ("actions",)

    kind: Literal["regroup_actions"] = "regroup_actions"
    actions: Annotated[Names, _at_least(1)]
    group: str = ""

    def describe(self, labels: Labels) -> str:
        actions = _named(self.actions, labels)
        return f"Put {actions} in the group “{self.group}”" if self.group else f"Decide on {actions} separately"


class SetKnown(_Correction):
    id_fields = ("decision", "known")

    kind: Literal["set_known"] = "set_known"
    decision: Text
    known: Names = ()

    def describe(self, labels: Labels) -> str:
        return f"Decide on {_named([self.decision], labels)} knowing {_named(self.known, labels) or 'nothing'}"


class OrderDecisions(_Correction):
    id_fields = ("order",)

    kind: Literal["order_decisions"] = "order_decisions"
    order: Annotated[Names, _at_least(2)]

    def describe(self, labels: Labels) -> str:
        return f"Decide on {_named(self.order, labels)} in that order"


Correction = (
    AddArc
    | DropArc
    | ReverseArc
    | AddVariable
    | SetTable
    | AddUtility
    | DropUtility
    | RegroupActions
    | SetKnown
    | OrderDecisions
)
KINDS: dict[str, type[Correction]] = {kind.model_fields["kind"].default: kind for kind in Correction.__args__}


def counterparts(these: Sequence[Correction], those: Sequence[Correction]) -> dict[int, int]:
    """Map positions in `these` to positions in `those` with the same subject. Exact matches are paired first."""
    unpaired: dict[tuple[object, ...], list[int]] = defaultdict(list)
    for position, correction in enumerate(those):
        unpaired[correction.subject].append(position)
    substances = [correction.substance for correction in those]
    pairs = {}
    for position, correction in enumerate(these):
        substance = correction.substance
        others = unpaired[correction.subject]
        same = [other for other in others if substances[other] == substance]
        if same:
            pairs[position] = same[0]
            others.remove(same[0])
    for position, correction in enumerate(these):
        if position not in pairs and unpaired[correction.subject]:
            pairs[position] = unpaired[correction.subject].pop(0)
    return pairs


def parse_correction(given: Correction | Mapping[str, Any]) -> Correction:
    if isinstance(given, Correction):
        return given
    kind = given.get("kind") if isinstance(given, Mapping) else None
    if not isinstance(kind, str) or kind not in KINDS:
        raise InputError(f"“kind” must be one of {', '.join(KINDS)}.", field="kind")
    try:
        return KINDS[kind].model_validate(given)
    except ValidationError as error:
        _, field, cause = explain(error, KINDS[kind].model_fields)
        raise InputError(cause, field=field) from None


def parse_corrections(given: Iterable[Correction | Mapping[str, Any]]) -> list[Correction]:
    entries = list(given)
    check_count("corrections", entries)
    corrections = []
    for number, entry in enumerate(entries, 1):
        try:
            corrections.append(parse_correction(entry))
        except InputError as error:
            error.place = f"correction {number}"
            raise
    return corrections
