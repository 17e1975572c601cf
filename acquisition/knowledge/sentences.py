"""Each number as a question about the expert's own domain."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from acquisition.knowledge.name_lists import quoted_list
from acquisition.knowledge.schema import LinkData
from acquisition.knowledge.slots import Slot, strength_slot

Scale = Literal["chance", "rare", "amount"]  # the words for chances stop at 15%, far above what is rare

_UNIT = "Use one unit for all costs, such as minutes. A quick question counts as 1."
_ONLY_THIS = "Count only the times that this is the reason."
_ORDINARY = "Think of all the times that the equipment is used, not only those when something is wrong."


class Sentence(NamedTuple):
    text: str
    hint: str
    scale: Scale


class SlotContext(NamedTuple):
    """What is known around the slots to be asked. `links` holds at least those that their items are in."""

    causes: Mapping[str, str]
    observations: Mapping[str, str]
    actions: Mapping[str, str]
    headings: frozenset[str]
    links: Sequence[LinkData]
    cost_unit: str = ""

    def name(self, item: str) -> str:
        return self.causes.get(item) or self.observations[item]


def sentence_for(slot: Slot, facts: SlotContext) -> Sentence:
    unit = f"In {facts.cost_unit}. A quick question counts as 1." if facts.cost_unit else _UNIT
    match slot.quantity:
        case "base" if slot.subject in facts.causes:
            return _how_common_a_cause(slot.subject, facts)
        case "base":
            return _how_common_an_observation(slot.subject, facts)
        case "strength":
            return _how_strong(next(link for link in facts.links if strength_slot(link) == slot), facts)
        case "cost":
            return Sentence(f"What does it take to check “{facts.name(slot.subject)}”?", unit, "amount")
        case "harm":
            return Sentence(f"What does it cost to leave “{facts.name(slot.subject)}” as it is?", unit, "amount")
        case "action_cost":
            return Sentence(f"What does “{facts.actions[slot.subject]}” cost?", unit, "amount")
    cause = facts.name(slot.target)
    action = facts.actions[slot.subject]
    return Sentence(f"When the trouble is “{cause}”, how often does “{action}” help?", "", "chance")


def _sources(item: str, facts: SlotContext) -> list[str]:
    return [facts.name(link.ends[0]) for link in facts.links if link.ends[1] == item]


def _how_common_a_cause(cause: str, facts: SlotContext) -> Sentence:
    hint = _ORDINARY
    sources = _sources(cause, facts)
    if sources:
        hint += f" Leave out what is due to {quoted_list(sources)}."
    unlisted = " for a reason that is not listed under it" if cause in facts.headings else ""
    return Sentence(f"How often does “{facts.name(cause)}” occur{unlisted}?", hint, "rare")


def _how_common_an_observation(observation: str, facts: SlotContext) -> Sentence:
    name = facts.name(observation)
    sources = _sources(observation, facts)
    if sources:
        hint = f"The table lists it for {quoted_list(sources)}."
        return Sentence(f"How often is “{name}” found when none of its listed causes is there?", hint, "rare")
    return Sentence(f"How often does “{name}” apply?", _ORDINARY, "chance")


def _how_strong(link: LinkData, facts: SlotContext) -> Sentence:
    cause = facts.name(link.cause)
    item = facts.name(link.item) if link.shows is None else f"{facts.name(link.item)}: {link.shows}"
    if link.cause in facts.observations:
        return Sentence(f"When “{cause}” is found, how often does it lead to “{item}”?", _ONLY_THIS, "chance")
    if link.role == "background":
        return Sentence(f"When “{item}” applies, how often does it bring about “{cause}”?", _ONLY_THIS, "rare")
    shows = f"does the test “{item}” show it" if link.role == "test" else f"does it show as “{item}”"
    return Sentence(f"When the trouble is “{cause}” and nothing else, how often {shows}?", "", "chance")
