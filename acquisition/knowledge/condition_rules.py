"""What conditions, contexts and the ranges of readings must satisfy."""

from collections.abc import Mapping
from itertools import pairwise
from math import inf, prod

from acquisition.knowledge import limits
from acquisition.knowledge.cycles import find_cycle
from acquisition.knowledge.field_checks import check_known, check_length, check_state
from acquisition.knowledge.readings import ranges_depend_on
from acquisition.knowledge.schema import ObservationData, OnlyWhen, Range, Ranges
from workspace.errors import InputError, TooLarge

Observations = Mapping[str, ObservationData]


def check_conditions(only_when: OnlyWhen, observations: Observations, field: str = "only_when") -> None:
    check_length(only_when, limits.MAX_CONDITIONS, field)
    for id_, states in only_when.items():
        check_known(id_, observations, field, "an observation")
        if not states:
            raise InputError(f"“{field}” lists no state of “{id_}”, so it could never hold.", field=field)
        for state in states:
            check_state(state, observations[id_].states, id_, field)


def check_context_conditions(only_when: OnlyWhen, observations: Observations) -> None:
    """For causes, actions and parts, which exist or not whatever anyone observes."""
    check_conditions(only_when, observations)
    for id_ in only_when:
        if not observations[id_].context:
            message = f"“{id_}” is not a context. Only a question can depend on an ordinary answer."
            raise InputError(message, field="only_when")


def check_context(context: ObservationData, observations: Observations) -> None:
    if context.base is not None:
        raise InputError("A context has no “base”: its states are equally likely until it is answered.", field="base")
    if not all(observations[id_].context for id_ in _waits_for(context)):
        raise InputError("A context is asked first, so it can depend only on another context.", field="only_when")


def check_reading(reading: ObservationData, observations: Observations) -> None:
    if not reading.ranges:
        raise InputError("“ranges_when” needs “ranges” too, for when none of its entries holds.", field="ranges")
    _check_ranges(reading.ranges, reading, "ranges")
    check_length(reading.ranges_when, limits.MAX_RANGES_WHEN, "ranges_when")
    for case in reading.ranges_when:
        if not case.when:
            raise InputError("An entry of “ranges_when” does not say when it holds.", field="ranges_when")
        check_conditions(case.when, observations, "ranges_when")
        _check_ranges(case.ranges, reading, "ranges_when")
    if prod(len(observations[id_].states) for id_ in ranges_depend_on(reading)) > limits.MAX_RANGE_CASES:
        message = f"Its ranges depend on more than {limits.MAX_RANGE_CASES:,} combinations of other answers."
        raise TooLarge(message, field="ranges_when")


def refuse_waiting_in_a_circle(observations: Observations) -> None:
    path = find_cycle((id_, other) for id_, each in observations.items() for other in _waits_for(each))
    if path:
        circle = " waits for ".join(f"“{observations[id_].name}”" for id_ in path)
        message = f"None of these can be answered first: {circle}."
        raise InputError(message, place=f"observation {path[0]}", field="only_when")


def _waits_for(observation: ObservationData) -> list[str]:
    return [*observation.only_when, *ranges_depend_on(observation)]


def _check_ranges(ranges: Ranges, reading: ObservationData, field: str) -> None:
    """Each state has one, and they follow each other with no gap or overlap."""
    for state in ranges:
        check_state(state, reading.states, reading.id, field)
    for state in reading.states:
        if state not in ranges:
            raise InputError(f"The state “{state}” has no range.", field=field)
    ordered = sorted((*_ends(bounds, state, field), state) for state, bounds in ranges.items())
    for (_, end, lower), (start, _, higher) in pairwise(ordered):
        if start < end:
            raise InputError(f"The ranges of “{lower}” and “{higher}” overlap.", field=field)
        if start > end:
            message = f"No range holds the values from {end:g} to {start:g}, between “{lower}” and “{higher}”."
            raise InputError(message, field=field)


def _ends(bounds: Range, state: str, field: str) -> tuple[float, float]:
    if len(bounds) != 2:
        raise InputError(f"The range of “{state}” must be [from, below], with null for no end.", field=field)
    start = -inf if bounds[0] is None else bounds[0]
    end = inf if bounds[1] is None else bounds[1]
    if start >= end:
        raise InputError(f"The range of “{state}” is empty: {start:g} is not below {end:g}.", field=field)
    return start, end
