"""The best policy as a page shows it: for each decision, the situations that can arise and the choice in each."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from networks.diagnostic_model import Model
from networks.engine.decisions_policy import Policy, Rule
from networks.engine.inference import Engine
from networks.engine.network import Network, Table, Variable
from networks.limits import MAX_SHOWN_RULES
from networks.presenters.node_details import labelled_states
from workspace.errors import ImpossibleEvidence


@dataclass(frozen=True)
class ShownRule:
    """Each row has the name and state of each condition, and the choice. With no conditions there is one row."""

    label: str
    conditions: list[str]
    rows: list[tuple[list[tuple[str, str]], str]]
    has_more: bool = False


def shown_rules(model: Model, policy: Policy, evidence: Mapping[str, str]) -> list[ShownRule]:
    """An earlier decision that is always made the same way is no condition of a later one."""
    engine = Engine(_following(model.network, policy))
    always: dict[str, int] = {}
    shown = []
    for id_, rule in policy.rules.items():
        options = labelled_states(model.network, id_)
        choices = np.asarray(rule.choices[tuple(always.get(name, slice(None)) for name in rule.given)])
        conditions = [name for name in rule.given if name not in always]
        situations = []
        if choices.min() < choices.max():
            situations = list(islice(_situations(engine, conditions, rule, evidence), MAX_SHOWN_RULES + 1))
        has_more = len(situations) > MAX_SHOWN_RULES
        chosen = {int(choices[situation]) for situation in situations} or {int(choices.min())}
        if len(chosen) == 1 and not has_more:
            always[id_] = chosen.pop()
            shown.append(ShownRule(model.labels[id_], [], [([], options[always[id_]])]))
            continue
        names = [model.labels[name] for name in conditions]
        states = [labelled_states(model.network, name) for name in conditions]
        rows = [
            ([(names[axis], states[axis][at]) for axis, at in enumerate(situation)], options[choices[situation]])
            for situation in situations[:MAX_SHOWN_RULES]
        ]
        shown.append(ShownRule(model.labels[id_], names, rows, has_more))
    return shown


def _following(network: Network, policy: Policy) -> Network:
    """With each open decision as a variable that obeys its rule."""
    obeying = {
        id_: Variable(id_, rule.options, tuple(rule.given), Table(np.eye(len(rule.options))[rule.choices]))
        for id_, rule in policy.rules.items()
    }
    settled = {id_: replace(each, parents=()) for id_, each in network.decisions.items() if id_ not in obeying}
    return Network(network.name, {**network.variables, **obeying}, settled)


def _situations(
    engine: Engine, conditions: Sequence[str], rule: Rule, known: Mapping[str, str]
) -> Iterator[tuple[int, ...]]:
    """The positions of the conditions' states that can occur together. Sampled beliefs rule nothing out."""
    if not conditions:
        yield ()
        return
    first, *rest = conditions
    try:
        beliefs = engine.beliefs(known, [first])
    except ImpossibleEvidence:
        return
    for position, state in enumerate(rule.given[first]):
        if beliefs[first][position] > 0 or not beliefs.exact:
            for others in _situations(engine, rest, rule, {**known, first: state}):
                yield (position, *others)
