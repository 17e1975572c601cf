"""Conditions: the states that some observations must have for a cause, question, action or part to apply."""

from collections.abc import Mapping

from acquisition.knowledge.schema import OnlyWhen

Conditions = Mapping[str, frozenset[str]]  # observation -> the states that it may have; every entry must hold
KnownStates = Mapping[str, str | None]  # None is "don't know"


def conditions_of(only_when: OnlyWhen) -> Conditions:
    return {id_: frozenset(states) for id_, states in only_when.items()}


def both(first: Conditions, second: Conditions) -> Conditions:
    shared = {id_: first[id_] & second[id_] for id_ in second if id_ in first}
    return {**first, **second, **shared}


def still_open(conditions: Conditions, answers: KnownStates) -> Conditions:
    return {id_: states for id_, states in conditions.items() if answers.get(id_) is None}


def holds(conditions: Conditions | OnlyWhen, answers: KnownStates) -> bool:
    """Whether every entry is answered, and with one of its states."""
    return all(answers.get(id_) in states for id_, states in conditions.items())


def may_hold(conditions: Conditions | OnlyWhen, answers: KnownStates) -> bool:
    """Whether every entry holds, or could once it is answered."""
    return all(states if answers.get(id_) is None else answers[id_] in states for id_, states in conditions.items())
