"""What the links of the table must satisfy."""

from acquisition.knowledge.analysis import Analysis
from acquisition.knowledge.field_checks import at_place, check_chances, check_known, check_state
from acquisition.knowledge.limits import MAX_CAUSES_WITH_ONE_FAULT, MAX_SYMPTOMS_LED_TO
from acquisition.knowledge.schema import LinkData
from workspace.errors import InputError, TooLarge


def check_links(analysis: Analysis) -> None:
    strengths: dict[tuple[str, str], tuple[float, ...]] = {}
    shown: dict[tuple[str, str], str | None] = {}
    for number, link in enumerate(analysis.knowledge.links, 1):
        with at_place(f"link {number}"):
            _check_link(link, analysis)
            ends = link.ends
            if shown.setdefault(ends, link.shows) != link.shows:
                message = f"An earlier link has “{link.cause}” show another state of “{link.item}”. Keep one."
                raise InputError(message, field="shows")
            if link.strength is not None and strengths.setdefault(ends, link.strength) != link.strength:
                message = f"An earlier link gives “{link.cause}” and “{link.item}” another strength. Keep one."
                raise InputError(message, field="strength")


def symptoms_led_to(analysis: Analysis) -> dict[str, set[str]]:
    """For each symptom that leads to others, all of those. Refuses more than the limit."""
    led_to: dict[str, set[str]] = {}
    for id_ in reversed(analysis.influences.order):
        for _, target, _ in analysis.influences.out_of[id_] if id_ in analysis.observations else ():
            if target in analysis.observations:
                led_to.setdefault(id_, set()).update((target,), led_to.get(target, ()))
        if len(led_to.get(id_, ())) > MAX_SYMPTOMS_LED_TO:
            message = f"“{analysis.names[id_]}” leads to more than {MAX_SYMPTOMS_LED_TO} other symptoms."
            raise TooLarge(message, place="links")
    return led_to


def check_one_fault(analysis: Analysis) -> None:
    """The one cause is drawn first, so nothing that follows from a cause may bring about another."""
    if len(analysis.causes) > MAX_CAUSES_WITH_ONE_FAULT:
        message = f"There are {len(analysis.causes):,} causes; with it the limit is {MAX_CAUSES_WITH_ONE_FAULT:,}."
        raise TooLarge(message, place="one_fault")
    into = analysis.influences.into
    for cause in analysis.causes:
        for source, _, link in into[cause]:
            if link and (source in analysis.causes or into[source]):
                message = (
                    f"“{analysis.names[source]}” leads to “{analysis.names[cause]}”. With exactly one cause at a time, "
                    "only background that nothing else brings about can do that."
                )
                raise InputError(message, place="one_fault")


def _check_link(link: LinkData, analysis: Analysis) -> None:
    check_known(link.cause, analysis.names, "cause", "a cause or an observation")
    check_known(link.item, analysis.names, "item", "an observation or a cause")
    if link.cause in analysis.observations:
        _check_symptom_of_symptom(link, analysis)
    for field, id_ in (("cause", link.cause), ("item", link.item)):
        if id_ in analysis.observations and analysis.observations[id_].context:
            message = f"“{id_}” is a context, which has no abnormal state. Say where a cause applies with “only_when”."
            raise InputError(message, field=field)
    states = analysis.states[link.item]
    if link.shows is not None:
        check_state(link.shows, states, link.item, "shows")
        if link.shows == states[0]:
            raise InputError(f"“{link.shows}” is the normal state of “{link.item}”. Name another.", field="shows")
    grades = len(states) - 1 if link.shows is None else 1
    check_chances(link.strength, grades, "strength", exclusive=link.role != "background")


def _check_symptom_of_symptom(link: LinkData, analysis: Analysis) -> None:
    if link.role != "symptom" or link.item in analysis.causes:
        message = f"“{link.cause}” is not the id of a cause. An observation can only have another as its symptom."
        raise InputError(message, field="cause")
