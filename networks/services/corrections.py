"""Making, editing and removing corrections. One is accepted only if it applies today."""

import json
from collections.abc import Mapping
from typing import Any

from acquisition.knowledge.name_lists import quoted_list
from networks.diagnostic_model import Model
from networks.engine.network import Decision, Variable
from networks.models import StoredCorrection
from networks.services.drafts import DraftModel, draft_of, required_draft
from networks.services.evidence import settable
from networks.translation.added_arcs import acting_by_position, is_gate, suggested_acting
from networks.translation.corrections import (
    AddUtility,
    AddVariable,
    Correction,
    GateArc,
    TableCorrection,
    counterparts,
    parse_correction,
)
from networks.translation.references import following_renamed_groups, remembering, with_new_ids
from workspace.errors import Conflict, InputError, NotFound
from workspace.models import Project, Role, User
from workspace.services.access import one, project_for
from workspace.services.changes import Batch, changing


def add_correction(actor: User, project: Project, given: Mapping[str, Any]) -> StoredCorrection:
    project_for(actor, project.pk, Role.ENGINEER)
    draft = required_draft(project)
    correction = _completed(parse_correction(given), draft.model)
    words = _checked(draft, len(draft.corrections), correction)
    with changing(actor, project, Role.ENGINEER, f"Corrected the network: {words}") as batch:
        return batch.create(StoredCorrection(data=correction_text(correction), author=actor))


def edit_correction(
    actor: User, project: Project, correction_id: int, given: Mapping[str, Any], *, seen: int | None = None
) -> StoredCorrection:
    """It keeps its place in the order. `seen` is the revision of the correction that the actor was looking at."""
    project_for(actor, project.pk, Role.ENGINEER)
    draft = required_draft(project)
    position = position_of(draft, correction_id)
    former = draft.model.corrections[position].correction
    correction = _completed(parse_correction(given), model_before(draft, position), former)
    words = _checked(draft, position, correction)
    with changing(actor, project, Role.ENGINEER, f"Edited a correction: {words}") as batch:
        stored = _fetch(project, correction_id)
        if seen not in (None, stored.revision):
            raise Conflict(f"{stored.author} has changed this correction meanwhile. Open it again to see how.")
        _pass_on_new_id(batch, stored, former, correction)
        return batch.update(stored, data=correction_text(correction), author_id=actor.pk)


def remove_correction(actor: User, project: Project, correction_id: int) -> None:
    project_for(actor, project.pk, Role.ENGINEER)
    draft = draft_of(project)
    labels = draft.model.labels if draft else {}
    with changing(actor, project, Role.ENGINEER) as batch:
        stored = _fetch(project, correction_id)
        batch.summary = f"Removed a correction: {parse_correction(stored.content).describe(labels)}"
        batch.archive(stored)


def merge_corrections(batch: Batch, actor: User, model: Model, *, into_empty: bool) -> None:
    """Store a knowledge file's corrections. One about the same thing as a stored one takes its place."""
    stored = list(StoredCorrection.objects.live().filter(project=batch.project))
    present = following_renamed_groups([parse_correction(each.content) for each in stored], model.gates)
    incoming = [outcome.correction for outcome in model.corrections]
    pairs = counterparts(incoming, present)
    if not into_empty:
        _refuse_unclear_arcs(model, {position: present[place] for position, place in pairs.items()})
    waiting: list[StoredCorrection] = []
    ahead_of: dict[int, list[StoredCorrection]] = {}
    for position, correction in enumerate(incoming):
        text = correction_text(remembering(correction, model.gates, model.labels))
        if position not in pairs:
            waiting.append(StoredCorrection(data=text, author=actor))
            continue
        place = pairs[position]
        if (present[place].substance, present[place].reason) != (correction.substance, correction.reason):
            batch.update(stored[place], data=text, author_id=actor.pk)
        if waiting:
            ahead_of[place] = waiting
            waiting = []
    # They apply in the order of their making, so those that must follow a new one are made again.
    remade: list[StoredCorrection] = []
    first = min(ahead_of, default=len(stored))
    for place, each in enumerate(stored[first:], first):
        remade += [*ahead_of.get(place, ()), StoredCorrection(data=each.data, author_id=each.author_id)]
    batch.archive(*stored[first:])
    batch.create_all([*remade, *waiting])


def _refuse_unclear_arcs(model: Model, stored: Mapping[int, Correction]) -> None:
    """Refuse a file's arc that does not say which states act, unless the project already has it like that.

    `stored` maps the position of a file's correction to the project's correction about the same thing.
    """
    for position, advice in _unclear_arcs(model).items():
        former = stored.get(position)
        if not isinstance(former, GateArc) or former.when:
            raise InputError(advice, place=f"correction {position + 1}")


def table_correction(draft: DraftModel, node: str) -> StoredCorrection | None:
    """The correction that holds the node's table, unless a later one has changed that table or its parents."""
    for stored, outcome in reversed(list(zip(draft.corrections, draft.model.corrections, strict=True))):
        if isinstance(outcome.correction, TableCorrection) and outcome.correction.ids[0] == node:
            contested = isinstance(outcome.correction, AddUtility) and outcome.problem
            return None if contested else stored
        if node in outcome.rewritten or any(child == node for _, child in outcome.added_arcs):
            return None
    return None


def position_of(draft: DraftModel, correction_id: int) -> int:
    for position, stored in enumerate(draft.corrections):
        if stored.pk == correction_id:
            return position
    raise NotFound("There is no such correction. Someone may have removed it.")


def model_before(draft: DraftModel, position: int) -> Model:
    """What the correction at this position is applied to. Regroupings come first wherever they stand."""
    if position == len(draft.corrections):
        return draft.model
    earlier = draft.source.corrections[:position]
    later = draft.source.corrections[position + 1 :]
    return draft.source.model_with([*earlier, *(each for each in later if each["kind"] == "regroup_actions")])


def correction_text(correction: Correction) -> str:
    return json.dumps(correction.model_dump(mode="json"))


def _completed(correction: Correction, model: Model, former: Correction | None = None) -> Correction:
    """Add the acting states and names that keep its meaning through later edits. `former` is the one it replaces."""
    if isinstance(correction, GateArc):
        correction = correction.model_copy(update={"when": _acting(correction, model, former)})
    return remembering(correction, model.gates, model.labels)


def _acting(correction: GateArc, model: Model, former: Correction | None) -> tuple[str, ...] | None:
    """The `when` to store. None stands for all abnormal states, so a state that the experts add later acts too."""
    parent = settable(model.gates, correction.new_arc[0])
    if parent is None or not is_gate(model.gates, correction.new_arc[1]):
        return correction.when
    if correction.when is None and isinstance(former, GateArc) and former.new_arc == correction.new_arc:
        return former.when
    acting = correction.when or acting_by_default(model, parent)
    if not acting:
        raise InputError(_which_states_act(model, correction, parent), field="when")
    all_abnormal = _has_normal_first(model, parent) and set(acting) == set(acting_by_position(parent))
    return None if all_abnormal else acting


def _unclear_arcs(model: Model) -> dict[int, str]:
    """Advice, by position, for each arc that lacks `when` although its parent has no known normal state."""
    unclear = {}
    for position, outcome in enumerate(model.corrections):
        correction = outcome.correction
        if not isinstance(correction, GateArc) or correction.when or outcome.problem:
            continue
        parent = settable(model.gates, correction.new_arc[0])
        if parent is None or not is_gate(model.gates, correction.new_arc[1]):
            continue
        if acting_by_default(model, parent) != acting_by_position(parent):
            unclear[position] = _which_states_act(model, correction, parent)
    return unclear


def _which_states_act(model: Model, correction: GateArc, parent: Variable | Decision) -> str:
    source, target = (model.labels.get(id_, id_) for id_ in correction.new_arc)
    return f"Say in “when” which states of “{source}” act on “{target}”. Its states are {quoted_list(parent.states)}."


def acting_by_default(model: Model, parent: Variable | Decision) -> tuple[str, ...]:
    """The parent's abnormal states. Empty if they are not known, and for a context, which has none."""
    if model.analysis and parent.id in model.analysis.contexts:
        return ()
    return suggested_acting(parent, normal_first=_has_normal_first(model, parent))


def _has_normal_first(model: Model, node: Variable | Decision) -> bool:
    """The experts list the normal state first. A context has none, and other variables' states are in any order."""
    if model.analysis is None or node.id in model.analysis.contexts:
        return False
    return not (isinstance(node, Variable) and node.added)


def _pass_on_new_id(batch: Batch, stored: StoredCorrection, former: Correction, correction: Correction) -> None:
    """If the node that this correction adds has a new id, put that id into the later corrections."""
    if not isinstance(former, AddVariable | AddUtility) or not isinstance(correction, AddVariable | AddUtility):
        return
    for later in StoredCorrection.objects.live().filter(project=batch.project, pk__gt=stored.pk):
        content = parse_correction(later.content)
        renamed = with_new_ids(content, {former.id: correction.id})
        if renamed != content:
            batch.update(later, data=correction_text(renamed))


def _checked(draft: DraftModel, position: int, correction: Correction) -> str:
    """The correction in words, if it applies at this position."""
    corrections = list(draft.source.corrections)
    corrections[position : position + 1] = [correction.model_dump(mode="json")]
    model = draft.source.model_with(corrections)
    problem = model.corrections[position].problem
    if problem:
        raise InputError(problem)
    return correction.describe(draft.model.labels | model.labels)


def _fetch(project: Project, correction_id: int) -> StoredCorrection:
    return one(StoredCorrection.objects.live().filter(project=project), pk=correction_id)
