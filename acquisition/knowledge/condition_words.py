"""Conditions and ranges in words."""

from acquisition.knowledge.analysis import Analysis
from acquisition.knowledge.conditions import Conditions
from acquisition.knowledge.readings import range_in_words
from acquisition.knowledge.schema import ObservationData, OnlyWhen, Ranges


def conditions_in_words(conditions: Conditions | OnlyWhen, analysis: Analysis) -> str:
    """Such as: only when “Model” is “small” or “medium”."""
    if not conditions:
        return "always"
    return f"only when {_entries(conditions, analysis)}" if all(conditions.values()) else "never"


def ranges_in_words(reading: ObservationData, analysis: Analysis) -> str:
    cases = [
        f"when {_entries(case.when, analysis)}: {_ranges(case.ranges, reading, analysis)}"
        for case in reading.ranges_when
    ]
    usual = _ranges(reading.ranges, reading, analysis)
    return "; ".join([*cases, f"otherwise: {usual}"]) if cases else usual or "none"


def _entries(conditions: Conditions | OnlyWhen, analysis: Analysis) -> str:
    entries = []
    for id_ in sorted(conditions):
        labels = (f"“{analysis.state_label(id_, state)}”" for state in analysis.states[id_] if state in conditions[id_])
        entries.append(f"“{analysis.names[id_]}” is {' or '.join(labels)}")
    return " and ".join(entries)


def _ranges(ranges: Ranges, reading: ObservationData, analysis: Analysis) -> str:
    return ", ".join(
        f"“{analysis.state_label(reading.id, state)}” {range_in_words(ranges[state], reading.unit)}"
        for state in reading.states
        if state in ranges
    )
