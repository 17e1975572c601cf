"""The ids that corrections name, and keeping them right while the experts edit."""

from collections.abc import Iterable, Mapping, Sequence

from acquisition.knowledge.schema import CONTINUE
from networks.engine.network import Network
from networks.translation.corrections import Correction, RegroupActions, TableCorrection
from networks.translation.decisions import cost_id


def with_new_ids(correction: Correction, new_ids: Mapping[str, str]) -> Correction:
    """A regrouping names actions, whose ids are apart from those of nodes."""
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
    """With today's names of all that it refers to, and the actions of those decisions."""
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
    """A group's id comes from its name. When the name changes, its decision is the one among the same actions."""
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


def _remembered_options(correction: Correction) -> dict[str, tuple[str, ...]]:
    states = correction.states if isinstance(correction, TableCorrection) else {}
    return {id_: each[1:] for id_, each in states.items() if each[:1] == (CONTINUE,)} | correction.options
