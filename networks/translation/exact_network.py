"""The exact network: the gates, with what a gate cannot say added through helper variables.

A gate can only make its variable more likely. That a cause does not exist in some model, or that causes exclude each
other, needs a table.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from acquisition.knowledge.analysis import Analysis
from acquisition.knowledge.conditions import Conditions
from networks.engine.network import Decision, Gate, Network, Table, Utility, Variable
from networks.translation.helper_tables import IF_APPLIES, CauseTree, TableBudget, where_holds
from networks.translation.one_fault import with_one_fault
from networks.translation.translator import Translation


def exact_network(translation: Translation, analysis: Analysis | None) -> Network:
    """The translation's own network if there is nothing to add."""
    gates = translation.network
    if analysis is None or not (analysis.contexts or analysis.knowledge.one_fault):
        return gates
    budget = TableBudget(gates)
    tree = CauseTree(gates, analysis)
    if analysis.knowledge.one_fault:
        changed = with_one_fault(gates, tree, budget)
    else:
        changed = _conditioned_causes(gates, tree, budget)
    taken = _conditioned_decisions(translation, analysis, budget)
    if not changed and not taken:
        return gates
    variables = {**gates.variables, **changed, **{each.id: each for each in taken.values()}}
    utilities = dict(gates.utilities)
    for id_, utility in gates.utilities.items():
        if translation.subjects.get(id_) in analysis.causes:  # a harm; the cost of a useless action is still paid
            utilities[id_] = _reading_from(utility, taken)
    return Network(gates.name, variables, gates.decisions, utilities)


def _conditioned_causes(gates: Network, tree: CauseTree, budget: TableBudget) -> dict[str, Variable]:
    """A cause's gate moves to a helper, which the cause copies where its conditions hold. Elsewhere it is absent."""
    changed = {}
    for id_ in tree.causes:
        cause = gates.variables[id_]
        conditions = tree.conditions[id_]
        if not conditions or _only_sums_up(cause, tree):
            continue
        label = f"{cause.label}, if it applies"
        helper = Variable(id_ + IF_APPLIES, cause.states, cause.parents, cause.distribution, label)
        changed[helper.id] = helper
        contexts = tuple(conditions)
        table = _copy_where([{}, conditions], contexts, gates, budget)
        changed[id_] = replace(cause, parents=(*contexts, helper.id), distribution=table)
    return changed


def _only_sums_up(heading: Variable, tree: CauseTree) -> bool:
    """Such a heading is absent whenever the causes under it are, and they have its conditions too."""
    gate = heading.distribution
    if not isinstance(gate, Gate) or gate.leak[1] or any(effect[0, 1] for effect in gate.effects):
        return False
    return set(heading.parents) <= tree.children[heading.id]


def _conditioned_decisions(translation: Translation, analysis: Analysis, budget: TableBudget) -> dict[str, Variable]:
    """For each decision with an action that does not always apply, a helper that reads Continue where it does not."""
    helpers = {}
    for id_ in dict.fromkeys(translation.options.values()):
        decision = translation.network.decisions[id_]
        by_option = [{}, *(analysis.action_conditions[action] for action in decision.states[1:])]
        if any(by_option):
            helpers[decision.id] = _taken(decision, by_option, translation.network, budget)
    return helpers


def _taken(decision: Decision, by_option: Sequence[Conditions], gates: Network, budget: TableBudget) -> Variable:
    contexts = tuple(dict.fromkeys(id_ for conditions in by_option for id_ in conditions))
    return Variable(
        id=decision.id + IF_APPLIES,
        states=decision.states,
        parents=(*contexts, decision.id),
        distribution=_copy_where(by_option, contexts, gates, budget),
        label=f"{decision.label}, where it applies",
        state_labels=decision.state_labels,
    )


def _copy_where(by_state: Sequence[Conditions], contexts: Sequence[str], gates: Network, budget: TableBudget) -> Table:
    """Copies a source's state where that state's conditions hold, and else takes the first state.

    Axes: each context, the source's state, the copy's state.
    """
    size = len(by_state)
    table = budget.zeros(contexts, size, size)
    for state, conditions in enumerate(by_state):
        applies = where_holds(conditions, contexts, gates)
        table[..., state, 0] = np.logical_not(applies)
        table[..., state, state] += applies
    return Table(table)


def _reading_from(utility: Utility, helpers: Mapping[str, Variable]) -> Utility:
    return replace(utility, parents=tuple(helpers[id_].id if id_ in helpers else id_ for id_ in utility.parents))
