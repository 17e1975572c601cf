"""Exactly one cause at a time: a helper says which, and the causes and their symptoms follow from it.

A symptom of a hundred causes then has one parent, so inference takes time in proportion to the size of the table.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from networks.engine.gates import highest_of
from networks.engine.network import Floats, Gate, Network, Table, Variable
from networks.translation.helper_tables import ONE_FAULT, CauseTree, TableBudget, along, where_holds
from networks.translation.nodes import label_of

NO_FAULT = "no fault"  # no id has a space in it

Rows = Mapping[str, list[int]]  # cause -> the helper's states in which it is present


def with_one_fault(gates: Network, tree: CauseTree, budget: TableBudget) -> dict[str, Variable]:
    """The helper, and the variables that change."""
    faults = [id_ for id_ in tree.causes if _arises_by_itself(gates.variables[id_], tree)]
    helper = _which_fault(faults, gates, tree, budget)
    rows: dict[str, list[int]] = {cause: [] for cause in tree.causes}
    for state, fault in enumerate(faults, 1):
        for cause in (fault, *tree.headings[fault]):
            rows[cause].append(state)
    changed = {helper.id: helper}
    for id_, variable in gates.variables.items():
        if id_ in rows:
            present = budget.zeros((), len(helper.states), 2)
            present[:, 0] = 1
            present[rows[id_]] = (0, 1)
            changed[id_] = replace(variable, parents=(helper.id,), distribution=Table(present))
        elif isinstance(variable.distribution, Gate):
            changed[id_] = _through_helper(variable, variable.distribution, helper, rows)
    return changed


def _arises_by_itself(cause: Variable, tree: CauseTree) -> bool:
    """Every leaf does. A heading with a base or background stands for "something else under this heading"."""
    return not tree.children[cause.id] or bool(_gate_of(cause).leak[1] or _background(cause, tree))


def _gate_of(cause: Variable) -> Gate:
    assert isinstance(cause.distribution, Gate), "with one fault, no correction may change a cause"
    return cause.distribution


def _background(cause: Variable, tree: CauseTree) -> dict[str, Floats]:
    effects = zip(cause.parents, _gate_of(cause).effects, strict=True)
    return {parent: effect for parent, effect in effects if parent not in tree.causes}


def _which_fault(faults: Sequence[str], gates: Network, tree: CauseTree, budget: TableBudget) -> Variable:
    """With q(i) the chance that fault i arises by its own gate, and 0 where it does not apply:

        Pr(no fault) = product of (1 - q(i)), as without `one_fault`
        Pr(fault i) = (1 - Pr(no fault)) q(i) / sum of q

    Axes: each context and background item of any fault, then the helper's state.
    """
    named = [id_ for fault in faults for id_ in tree.conditions[fault]]
    named += [id_ for fault in faults for id_ in _background(gates.variables[fault], tree)]
    parents = tuple(dict.fromkeys(named))
    table = budget.zeros(parents, 1 + len(faults))
    own = table[..., 1:]
    for position, fault in enumerate(faults):
        cause = gates.variables[fault]
        chance = _gate_of(cause).leak[1]
        for item, effect in _background(cause, tree).items():
            chance = chance + (1 - chance) * along(effect[:, 1], item, parents)
        own[..., position] = chance * where_holds(tree.conditions[fault], parents, gates)
    with np.errstate(divide="ignore"):  # a base of 1
        log_none = np.log1p(-own).sum(axis=-1, keepdims=True)
    total = own.sum(axis=-1, keepdims=True)
    own *= -np.expm1(log_none) / np.where(total > 0, total, 1)
    table[..., :1] = np.exp(log_none)
    return Variable(
        id=tree.root + ONE_FAULT,
        states=(NO_FAULT, *faults),
        parents=parents,
        distribution=Table(table),
        label="The one cause",
        state_labels=("No fault", *(label_of(gates.variables[fault]) for fault in faults)),
    )


def _through_helper(variable: Variable, gate: Gate, helper: Variable, rows: Rows) -> Variable:
    """The effects of all its causes become one effect of the helper, with axes (helper's state, variable's state).

    A correction can make a cause act when it is absent. Such a cause stays a parent.
    """
    effects = dict(zip(variable.parents, gate.effects, strict=True))
    causes = [parent for parent, effect in effects.items() if parent in rows and effect[0, 0] == 1]
    if not causes:
        return variable
    merged = np.zeros((len(helper.states), len(variable.states)))
    merged[:, 0] = 1
    for cause in sorted(causes, key=lambda cause: len(rows[cause])):
        present = rows[cause]
        when_present = effects.pop(cause)[1]
        if len(present) == 1 and merged[present[0], 0] == 1:  # most causes are leaves, and this is far quicker
            merged[present[0]] = when_present
        else:
            merged[present] = highest_of(merged[present], when_present)
    effects[helper.id] = merged
    return replace(variable, parents=tuple(effects), distribution=replace(gate, effects=tuple(effects.values())))
