"""Corrections in words, with their numbers, and how one list of them differs from another."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from math import prod

from acquisition.knowledge.name_lists import quoted_list
from networks.engine.gates import states_of
from networks.engine.network import Network
from networks.translation.added_arcs import added_arc
from networks.translation.corrections import AddVariable, Correction, GateArc, TableCorrection, counterparts
from networks.translation.editor import CorrectionResult
from networks.translation.limits import MAX_ROWS_TOLD
from networks.translation.references import following_renamed_groups

StateLabels = Mapping[str, Mapping[str, str]]  # by node, then by state


def arc_in_words(outcome: CorrectionResult, network: Network, labels: Mapping[str, str]) -> str:
    """What an arc that was added into a gate does. Empty for any other correction."""
    correction = outcome.correction
    if outcome.problem or not isinstance(correction, GateArc):
        return ""
    arc = added_arc(correction, network)
    if not arc:
        return ""
    source, target = correction.new_arc
    acting = " or ".join(f"“{state}”" for state in arc.acting)
    chances = " and ".join(f"“{state}” in {chance * 100:.10g}%" for state, chance in arc.strengths.items())
    guess = " That strength is a guess." if arc.guessed else ""
    return f"When “{labels[source]}” is {acting}, that alone makes “{labels[target]}” {chances} of cases.{guess}"


def correction_parts(correction: Correction, former_labels: StateLabels) -> dict[str, str]:
    """The name and text of each part of a correction, from what it remembers and without a network."""
    names = correction.remembered_names()
    parts = {"what it does": correction.describe(names), "reason": correction.reason}
    if isinstance(correction, GateArc):
        parts["strength"] = _numbers(correction.strength or ()) or "a guess"
        parts["acts when"] = quoted_list(correction.when or ()) or "abnormal"
    if isinstance(correction, AddVariable):
        parts["kind"] = correction.role
        parts["states"] = quoted_list(correction.states)
        parts["chances"] = _numbers(correction.probabilities or ()) or "equal"
        parts["question"] = correction.question
        parts["cost of asking"] = f"{correction.cost:g}"
    if isinstance(correction, TableCorrection):
        row_names = _row_names(correction, Network("", {}), names, former_labels)
        parts.update(zip(row_names, map(_numbers, correction.rows), strict=True))
    return parts


def row_conditions(
    table: TableCorrection, network: Network, former_labels: StateLabels | None = None
) -> list[tuple[str, ...]]:
    """The parents' states in each row, as they were when it was written. Empty if that is no longer known.

    `former_labels` names the states that the network no longer has.
    """
    axes = []
    for id_ in table.parents:
        node = network.variables.get(id_) or network.decisions.get(id_)
        labels = dict(former_labels.get(id_, {})) if former_labels else {}
        if node:
            labels.update(zip(node.states, node.state_labels, strict=False))
        written = table.states.get(id_) or (states_of(id_, network) if node else ())
        axes.append([labels.get(state, state) for state in written])
    return list(product(*axes)) if prod(map(len, axes)) == len(table.rows) else []


def correction_changes(
    old: Sequence[CorrectionResult],
    new: Sequence[CorrectionResult],
    networks: tuple[Network, Network],
    labels: Mapping[str, str],
) -> Iterator[str]:
    old_network, new_network = networks
    earlier = following_renamed_groups([outcome.correction for outcome in old], new_network)
    pairs = counterparts([outcome.correction for outcome in new], earlier)
    for position, outcome in enumerate(new):
        words = outcome.correction.describe(labels)
        arc = arc_in_words(outcome, new_network, labels)
        if position not in pairs:
            ending = f"It does not apply. {outcome.problem}" if outcome.problem else arc
            yield f"New correction: {words}. {ending}".strip()
            continue
        before = old[pairs[position]]
        if outcome.problem and not before.problem:
            yield f"A correction no longer applies: {words}. {outcome.problem}"
        elif before.problem and not outcome.problem:
            yield f"A correction applies again: {words}."
        was = earlier[pairs[position]]
        if was.substance == outcome.correction.substance:
            continue
        former_arc = arc_in_words(before, old_network, labels)
        if arc and former_arc:
            details = [arc, f"Before: {former_arc}"]
        else:
            details = list(_details(was, outcome.correction, new_network, labels))
        yield " ".join([f"Changed correction: {words}.", *details])
    kept = set(pairs.values())
    for position, outcome in enumerate(old):
        if position not in kept:
            yield f"Withdrawn correction: {outcome.correction.describe(labels)}."


def _details(was: Correction, now: Correction, network: Network, labels: Mapping[str, str]) -> Iterator[str]:
    if was.describe(labels) != now.describe(labels):
        yield f"Before: {was.describe(labels)}."
    if isinstance(was, TableCorrection) and isinstance(now, TableCorrection):
        yield from _row_changes(was, now, network, labels)
    if isinstance(was, AddVariable) and isinstance(now, AddVariable):
        if was.probabilities != now.probabilities:
            before = _numbers(was.probabilities or ()) or "equal"
            after = _numbers(now.probabilities or ()) or "equal"
            yield f"Its chances changed from {before} to {after}."
        if was.cost != now.cost:
            yield f"The cost of asking changed from {was.cost:g} to {now.cost:g}."


def _row_changes(
    was: TableCorrection, now: TableCorrection, network: Network, labels: Mapping[str, str]
) -> Iterator[str]:
    """Rows are paired by their conditions, so those of a reshaped table are all new."""
    before = dict(zip(_row_names(was, network, labels), was.rows, strict=True))
    after = zip(_row_names(now, network, labels), now.rows, strict=True)
    changed = [(name, row) for name, row in after if before.get(name) != row]
    for name, row in changed[:MAX_ROWS_TOLD]:
        change = f"from {_numbers(before[name])} to" if name in before else "now"
        yield f"{name}: {change} {_numbers(row)}."
    if len(changed) > MAX_ROWS_TOLD:
        yield f"In all, {len(changed):,} rows changed."


def _row_names(
    table: TableCorrection, network: Network, labels: Mapping[str, str], former_labels: StateLabels | None = None
) -> list[str]:
    conditions = row_conditions(table, network, former_labels)
    if not table.parents or not conditions:
        return [f"Row {number}" for number in range(1, len(table.rows) + 1)]
    parents = [labels.get(id_, id_) for id_ in table.parents]
    return [
        "Where " + " and ".join(f"“{parent}” is “{state}”" for parent, state in zip(parents, states, strict=True))
        for states in conditions
    ]


def _numbers(row: Sequence[float]) -> str:
    return " / ".join(f"{value:,.10g}" for value in row)
