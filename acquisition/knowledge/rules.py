"""What knowledge must satisfy beyond its shape."""

import re
from collections.abc import Collection, Iterable, Iterator, Sized
from contextlib import contextmanager
from difflib import get_close_matches
from typing import get_args

from acquisition.knowledge import limits
from acquisition.knowledge.analysis import Analysis
from acquisition.knowledge.cycles import LinkCycle
from acquisition.knowledge.identifiers import is_id
from acquisition.knowledge.schema import CONTINUE, ActionData, CauseData, Entry, Knowledge, LinkData, ObservationData
from acquisition.knowledge.slots import Quantity
from workspace.errors import InputError, TooLarge

MOST_ENTRIES = {
    "causes": limits.MAX_CAUSES,
    "observations": limits.MAX_OBSERVATIONS,
    "links": limits.MAX_LINKS,
    "actions": limits.MAX_ACTIONS,
    "corrections": limits.MAX_CORRECTIONS,
}
_ROUNDING = 1e-9
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")
_SLOT = re.compile(rf"({'|'.join(get_args(Quantity))})(:\w+){{1,2}}", re.ASCII)


def validate(knowledge: Knowledge) -> Analysis:
    """Raises InputError at the first fault. Returns the analysis, since checking has already done part of it."""
    for key in MOST_ENTRIES:
        check_count(key, getattr(knowledge, key))
    _check_texts(knowledge)
    _check_ids({"cause": knowledge.causes, "observation": knowledge.observations})
    _check_ids({"action": knowledge.actions})
    analysis = Analysis(knowledge)
    for cause in knowledge.causes:
        with _at(f"cause {cause.id}"):
            _check_cause(cause)
    for observation in knowledge.observations:
        with _at(f"observation {observation.id}"):
            _check_observation(observation, analysis)
    _check_opposites(knowledge)
    _check_guessed(knowledge)
    _check_links(analysis)
    _check_actions(analysis)
    try:
        _ = analysis.influences
    except LinkCycle as cycle:
        cycle.place = "links"
        raise
    return analysis


def check_count(key: str, entries: Sized) -> None:
    if len(entries) > MOST_ENTRIES[key]:
        raise TooLarge(f"There are {len(entries):,} {key}; the limit is {MOST_ENTRIES[key]:,}.", place=key)


def is_text(text: str) -> bool:
    """JSON can spell characters that PostgreSQL or UTF-8 cannot store."""
    return not _NOT_TEXT.search(text)


def did_you_mean(word: str, known: Iterable[str]) -> str:
    close = get_close_matches(word[: limits.MAX_ID_LENGTH].lower(), list(known), n=1, cutoff=0.75)
    return f" Did you mean “{close[0]}”?" if close else ""


@contextmanager
def _at(place: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        error.place = error.place or place
        raise


def _check_ids(entries_by_kind: dict[str, Iterable[CauseData | ObservationData | ActionData]]) -> None:
    names: dict[str, str] = {}
    for kind, entries in entries_by_kind.items():
        for number, entry in enumerate(entries, 1):
            if not is_id(entry.id):
                raise InputError(
                    f"“{entry.id[: limits.MAX_ID_LENGTH]}” cannot be an id. Use up to {limits.MAX_ID_LENGTH} letters "
                    "a to z, digits and underscores, and do not start with a digit.",
                    place=f"{kind} {number}",
                    field="id",
                )
            if entry.id in names:
                message = f"The id “{entry.id}” is already that of “{names[entry.id]}”."
                raise InputError(message, place=f"{kind} {number}", field="id")
            names[entry.id] = entry.name


def _check_texts(entry: Entry) -> None:
    for field, value in vars(entry).items():
        if isinstance(value, str):
            _check_text(value, field)
    if isinstance(entry, CauseData | ObservationData | ActionData) and not entry.name.strip():
        raise InputError("The name is empty.", field="name")


def _check_text(text: str, field: str) -> None:
    most = limits.MAX_NAME_LENGTH if field in ("name", "group", "states") else limits.MAX_TEXT_LENGTH
    if len(text) > most:
        raise TooLarge(f"“{field}” is longer than {most:,} characters.", field=field)
    if not is_text(text):
        raise InputError(f"“{field}” holds a character that is not text, such as NUL.", field=field)


def check_chances(chances: tuple[float, ...] | None, grades: int, field: str, *, exclusive: bool = True) -> None:
    if chances is None:
        return
    if len(chances) != grades:
        wanted = "one number" if grades == 1 else f"{grades} numbers, one for each state after the first"
        raise InputError(f"“{field}” needs {wanted}, and has {len(chances)}.", field=field)
    for chance in chances:
        if not 0 <= chance <= 1:
            hint = f" For {chance:g}%, write {chance / 100:g}." if 1 < chance <= 100 else ""
            raise InputError(f"“{field}” is {chance:g}, but a chance lies between 0 and 1.{hint}", field=field)
    if exclusive and sum(chances) > 1 + _ROUNDING:
        raise InputError(f"The chances in “{field}” add up to {sum(chances):g}, which is more than 1.", field=field)


def _check_cost(cost: float | None) -> None:
    if cost is not None and not 0 < cost <= limits.MAX_AMOUNT:
        raise InputError(f"“cost” is {cost:g}; it must be above 0, and {limits.MAX_AMOUNT:g} at most.", field="cost")


def _check_known(id_: str, known: Collection[str], field: str, what: str) -> None:
    if id_ not in known:
        raise InputError(f"“{id_}” is not the id of {what}.{did_you_mean(id_, known)}", field=field)


def _check_cause(cause: CauseData) -> None:
    _check_texts(cause)
    check_chances(cause.base, 1, "base")
    _check_cost(cause.cost)
    if cause.harm is not None and not 0 <= cause.harm <= limits.MAX_AMOUNT:
        raise InputError(f"“harm” is {cause.harm:g}; it must lie between 0 and {limits.MAX_AMOUNT:g}.", field="harm")


def _check_observation(observation: ObservationData, analysis: Analysis) -> None:
    _check_texts(observation)
    _check_states(observation.states, observation.state_labels)
    check_chances(observation.base, len(observation.states) - 1, "base")
    _check_cost(observation.cost)
    if observation.opposite is not None:
        _check_known(observation.opposite, analysis.observations, "opposite", "an observation")
        if observation.opposite == observation.id:
            raise InputError("It cannot be its own opposite.", field="opposite")


def _check_opposites(knowledge: Knowledge) -> None:
    """Either of a pair may name the other, or both may."""
    partners: dict[str, str] = {}
    for id_, opposite in ((each.id, each.opposite) for each in knowledge.observations if each.opposite):
        for one, other in ((id_, opposite), (opposite, id_)):
            if partners.setdefault(one, other) != other:
                message = f"“{one}” is already the opposite of “{partners[one]}”."
                raise InputError(message, place=f"observation {id_}", field="opposite")


def _check_guessed(knowledge: Knowledge) -> None:
    """A slot whose number has gone since is harmless, so only the spelling is checked."""
    for slot in knowledge.guessed:
        if not _SLOT.fullmatch(slot):
            message = f"“{slot[: limits.MAX_ID_LENGTH]}” does not name a number, as “base:battery” does."
            raise InputError(message, place="guessed")


def _check_states(states: tuple[str, ...], labels: tuple[str, ...]) -> None:
    if len(states) > limits.MAX_STATES:
        raise TooLarge(f"It has {len(states):,} states; the limit is {limits.MAX_STATES}.", field="states")
    if len(states) < 2:
        raise InputError("It needs at least two states, the normal one first.", field="states")
    for text in (*states, *labels):
        _check_text(text, "states")
        if not text.strip():
            raise InputError("A state has no name.", field="states")
    if repeated := [state for state in states if states.count(state) > 1]:
        raise InputError(f"The state “{repeated[0]}” is listed twice.", field="states")
    if labels and len(labels) != len(states):
        raise InputError(f"It has {len(states)} states and {len(labels)} state labels.", field="state_labels")


def _check_links(analysis: Analysis) -> None:
    strengths: dict[tuple[str, str], tuple[float, ...]] = {}
    for number, link in enumerate(analysis.knowledge.links, 1):
        with _at(f"link {number}"):
            _check_link(link, analysis)
            if link.strength is not None and strengths.setdefault(link.ends, link.strength) != link.strength:
                message = f"An earlier link gives “{link.cause}” and “{link.item}” another strength. Keep one."
                raise InputError(message, field="strength")
    hierarchy = analysis.hierarchy
    shown = (link for link in analysis.knowledge.links if link.role != "background" and link.cause != hierarchy.root)
    _check_inherited(sum(hierarchy.size(link.cause) for link in shown), limits.MAX_SIGNS, "symptoms and tests", "links")


def _check_inherited(count: int, limit: int, what: str, place: str) -> None:
    if count > limit:
        message = f"Counted for each cause under their heading, there are {count:,} {what}; the limit is {limit:,}."
        raise TooLarge(message, place=place)


def _check_link(link: LinkData, analysis: Analysis) -> None:
    _check_known(link.cause, analysis.causes, "cause", "a cause")
    _check_known(link.item, analysis.names, "item", "an observation or a cause")
    check_chances(link.strength, len(analysis.states[link.item]) - 1, "strength", exclusive=link.role != "background")


def _check_actions(analysis: Analysis) -> None:
    for action in analysis.knowledge.actions:
        with _at(f"action {action.id}"):
            _check_action(action, analysis)
    fixes = sum(analysis.hierarchy.size(fix.cause) for action in analysis.knowledge.actions for fix in action.fixes)
    _check_inherited(fixes, limits.MAX_FIXES, "fixes", "actions")


def _check_action(action: ActionData, analysis: Analysis) -> None:
    _check_texts(action)
    _check_cost(action.cost)
    if action.id == CONTINUE:
        raise InputError(f"The id “{CONTINUE}” is kept for taking no action.", field="id")
    fixed: set[str] = set()
    for fix in action.fixes:
        _check_known(fix.cause, analysis.causes, "fixes", "a cause")
        check_chances(None if fix.success is None else (fix.success,), 1, "success")
        if fix.cause in fixed:
            raise InputError(f"“{fix.cause}” is listed twice among its fixes.", field="fixes")
        fixed.add(fix.cause)
