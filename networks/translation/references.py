"""The ids that corrections name, and keeping them right while the experts edit."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from acquisition.knowledge.schema import CONTINUE
from networks.engine.network import Decision, Network, Utility, Variable
from networks.translation.corrections import Correction, RegroupActions, TableCorrection
from networks.translation.decisions import cost_id, is_lone_action
from networks.translation.nodes import nodes_of

AnyNode = TypeVar("AnyNode", Variable, Decision, Utility)


def with_new_ids(correction: Correction, new_ids: Mapping[str, str]) -> Correction:
    """The correction with these nodes renamed. A regrouping is left alone, as it names actions and not nodes."""
    if isinstance(correction, RegroupActions) or new_ids.keys().isdisjoint(correction.ids):
        return correction
    changes: dict[str, object] = {}
    for field in correction.id_fields:
        value = getattr(correction, field)
        if isinstance(value, str):
            changes[field] = new_ids.get(value, value)
        else:
            changes[field] = tuple(dict.fromkeys(new_ids.get(id_, id_) for id_ in value))
    for field in ("names", "options", *(["states"] if isinstance(correction, TableCorrection) else [])):
        changes[field] = {new_ids.get(id_, id_): value for id_, value in getattr(correction, field).items()}
    return correction.model_copy(update=changes)


def remembering(correction: Correction, network: Network, labels: Mapping[str, str]) -> Correction:
    """The correction with today's names of the nodes that it refers to, and the actions of each such decision."""
    ids = set(correction.ids)
    known = correction.names | {id_: labels[id_] for id_ in ids if id_ in labels}
    names = {id_: known[id_] for id_ in correction.ids if id_ in known}
    options = {id_: actions for id_, actions in correction.options.items() if not ids.isdisjoint((id_, cost_id(id_)))}
    for id_, decision in network.decisions.items():
        if decision.states[0] == CONTINUE and not ids.isdisjoint((id_, cost_id(id_))):
            options[id_] = decision.states[1:]
    return correction.model_copy(update={"names": names, "options": options})


def remembered_names(corrections: Iterable[Correction]) -> dict[str, str]:
    return {id_: name for correction in corrections for id_, name in correction.remembered_names().items()}


def following_renamed_groups(corrections: Sequence[Correction], network: Network) -> list[Correction]:
    """Point corrections at a renamed group's new id. The group is recognised by its actions."""
    by_actions = {frozenset(decision.states[1:]): id_ for id_, decision in network.decisions.items()}
    existing = {action for actions in by_actions for action in actions}

    def moves_of(correction: Correction) -> dict[str, str]:
        moves = {}
        for id_, actions in _remembered_options(correction).items():
            new_id = by_actions.get(frozenset(existing.intersection(actions)))
            if new_id:
                moves[id_] = new_id
                moves[cost_id(id_)] = cost_id(new_id)
        return moves

    own_moves = [moves_of(correction) for correction in corrections]
    # A correction that does not say which actions it means borrows that from one that does.
    present = {*network.variables, *network.decisions, *network.utilities}
    shared = {id_: new_id for moves in own_moves for id_, new_id in moves.items() if id_ not in present}
    return [with_new_ids(each, shared | moves) for each, moves in zip(corrections, own_moves, strict=True)]


def with_renamed_groups(old: Network, new: Network) -> Network:
    """The old network with the new ids of its renamed groups, so that the two can be compared node by node."""
    shared_actions = _actions_in(old) & _actions_in(new)
    added = {
        shared_actions.intersection(decision.states): id_
        for id_, decision in new.decisions.items()
        if id_ not in old.decisions and not is_lone_action(decision)
    }
    new_ids = {}
    for id_, decision in old.decisions.items():
        actions = shared_actions.intersection(decision.states)
        if id_ not in new.decisions and not is_lone_action(decision) and actions and actions in added:
            new_ids[id_] = added[actions]
            new_ids[cost_id(id_)] = cost_id(added[actions])
    if not new_ids or not nodes_of(old).keys().isdisjoint(new_ids.values()):
        return old

    def moved(nodes: Mapping[str, AnyNode]) -> dict[str, AnyNode]:
        renamed = (
            replace(node, id=new_ids.get(id_, id_), parents=tuple(new_ids.get(each, each) for each in node.parents))
            for id_, node in nodes.items()
        )
        return {node.id: node for node in renamed}

    return Network(old.name, moved(old.variables), moved(old.decisions), moved(old.utilities))


def _actions_in(network: Network) -> frozenset[str]:
    return frozenset(action for decision in network.decisions.values() for action in decision.states[1:])


def _remembered_options(correction: Correction) -> dict[str, tuple[str, ...]]:
    states = correction.states if isinstance(correction, TableCorrection) else {}
    return {id_: each[1:] for id_, each in states.items() if each[:1] == (CONTINUE,)} | correction.options
