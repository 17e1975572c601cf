"""Describing what can be seen, measured or known."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.db.models import Q

from acquisition.knowledge.identifiers import make_id
from acquisition.knowledge.kept_answers import Regrading
from acquisition.knowledge.rules import most_states
from acquisition.knowledge.schema import YES, Ranges
from acquisition.knowledge.similar_names import plain
from acquisition.models import Assessment, Link, Observation
from acquisition.models.queries import entries_naming, fetch, links_of, live, names_of
from acquisition.services.conditions import redirect_conditions
from acquisition.services.keys import Keys
from acquisition.services.photo_conversion import redrawn
from acquisition.services.photos import keep_photo
from acquisition.services.table import find_or_create
from acquisition.services.texts import clean_name, cleaned
from workspace.errors import Conflict, InputError
from workspace.models import Project, Role, User
from workspace.services.changes import changing


def add_observation(actor: User, project: Project, name: str, *, new: bool = False) -> str:
    """Returns its id, or that of what already has this name."""
    with changing(actor, project, Role.EXPERT) as batch:
        key, name = find_or_create(batch, Observation, name, new=new)
        batch.summary = f"Added the observation “{name}”"
    return key


def add_context(actor: User, project: Project, name: str, labels: Sequence[str]) -> str:
    """A fact about the job, such as the model, with its answers. Returns its id."""
    name = clean_name(name)
    labels = _clean_labels(labels, of_context=True)
    with changing(actor, project, Role.EXPERT, f"Added “{name}”, with {len(labels)} answers") as batch:
        if plain(name) in map(plain, names_of(Observation, project).values()):
            raise InputError(f"The project already has “{name}”.", field="name")
        states: list[str] = []
        for label in labels:
            states.append(make_id(label, states))
        key = Keys(project, Observation).one(name)
        batch.create(Observation(key=key, name=name, context=True, **_answers(states, labels)))
    return key


def edit_observation(
    actor: User,
    project: Project,
    key: str,
    *,
    seen: Mapping[str, Any] | None = None,
    labels: Sequence[str] | None = None,
    reworded: Mapping[str, str] | None = None,
    **values: Any,
) -> Observation:
    """`labels` are those of its states, from normal to most abnormal. Ranges may name a state by its label.

    `reworded` says what became of each of the `unclear_answers`: its new label, or "" if it is gone.
    """
    values = cleaned(values, Observation.declaration)
    with changing(actor, project, Role.EXPERT) as batch:
        observation = fetch(Observation, project, key)
        batch.summary = f"Changed “{observation.name}”"
        was_plain = observation.labels[1:] == [YES] and not observation.context
        old_states = observation.states
        if labels is not None and list(labels) != observation.labels:
            if seen and seen.get("labels", observation.labels) != observation.labels:
                raise Conflict("Someone else changed this at the same time.", {"labels": observation.labels})
            labels = _clean_labels(labels, of_context=values.get("context", observation.context))
            values |= _regraded(observation, labels, reworded or {})
        batch.update(observation, seen=seen, **_with_ranges_by_state(values, observation))
        if was_plain and old_states[1] not in observation.states:
            # A plain yes covers all the grades that replace it.
            successors = {old_states[0]: observation.states[:1], old_states[1]: observation.states[1:]}
            redirect_conditions(batch, key, key, successors)
            batch.update_all(live(Link, project).filter(item=key, shows=old_states[1]), shows="")
        return observation


def unclear_answers(observation: Observation, labels: Sequence[str]) -> list[str]:
    """The answers that could be any of several new labels, or none, while a number or a condition hangs on that."""
    unclear = _regrading(observation, labels).unclear()
    if not unclear:
        return []
    key = observation.key
    project = observation.project
    by_state = Q(slot=f"base:{key}") | Q(slot__startswith=f"strength:{key}:")
    by_state |= Q(slot__startswith="strength:", slot__endswith=f":{key}")
    matters = (
        observation.ranges
        or live(Assessment, project).filter(by_state).exists()
        or live(Link, project).filter(item=key).exclude(shows="").exists()
        or entries_naming(project, key)
    )
    return unclear if matters else []


def fresh_answers(observation: Observation, labels: Sequence[str]) -> list[str]:
    """The labels that an unclear answer may have become."""
    return _regrading(observation, labels).fresh()


def states_after(observation: Observation, labels: Sequence[str], reworded: Mapping[str, str]) -> list[str]:
    """The id that each of these labels would have."""
    successors = {old: new for old, new in reworded.items() if new}
    return _regrading(observation, labels).states(observation.states, successors)


def _regrading(observation: Observation, labels: Sequence[str]) -> Regrading:
    return Regrading(observation.labels, labels, has_normal=not observation.context)


def _clean_labels(typed: Sequence[str], *, of_context: bool) -> list[str]:
    labels = [clean_name(label, "labels") for label in typed]
    most = most_states(of_context)
    if not 2 <= len(labels) <= most:
        order = "" if of_context else ", the normal one first"
        raise InputError(f"List between 2 and {most} answers{order}.", field="labels")
    if len({label.casefold() for label in labels}) < len(labels):
        raise InputError("One answer is listed twice.", field="labels")
    return labels


def _regraded(observation: Observation, labels: list[str], reworded: Mapping[str, str]) -> dict[str, list[str]]:
    unclear = unclear_answers(observation, labels)
    for label in unclear:
        if reworded.get(label) not in ("", *fresh_answers(observation, labels)):
            advice = "Reword answers in one change, and add or remove answers in another."
            raise InputError(f"It is not clear which answer takes the numbers of “{label}”. {advice}", field="labels")
    successors = {label: reworded[label] for label in unclear if reworded[label]}
    if len(set(successors.values())) < len(successors):
        raise InputError("Two answers cannot become the same one. Say that one of them is gone.", field="labels")
    return _answers(states_after(observation, labels, successors), labels)


def _answers(states: list[str], labels: list[str]) -> dict[str, list[str]]:
    return {"states": states, "state_labels": [] if labels == states else labels}


def _with_ranges_by_state(values: dict[str, Any], observation: Observation) -> dict[str, Any]:
    """Whoever gives new labels and their ranges at once cannot know the ids of the new states."""
    states = values.get("states", observation.states)
    labels = values.get("state_labels", observation.state_labels) or states
    by_label = dict(zip(labels, states, strict=True))

    def by_state(ranges: Ranges) -> Ranges:
        if ranges.keys() == by_label.keys() != set(states):
            return {by_label[label]: bounds for label, bounds in ranges.items()}
        return ranges

    values = dict(values)
    if "ranges" in values:
        values["ranges"] = by_state(values["ranges"])
    if "ranges_when" in values:
        values["ranges_when"] = [case | {"ranges": by_state(case["ranges"])} for case in values["ranges_when"]]
    return values


def set_photo(actor: User, project: Project, key: str, data: bytes | None) -> None:
    jpeg = None if data is None else redrawn(data)
    with changing(actor, project, Role.EXPERT) as batch:
        observation = fetch(Observation, project, key)
        batch.summary = f"{'Changed' if jpeg else 'Removed'} the photo of “{observation.name}”"
        batch.update(observation, photo=keep_photo(project, jpeg) if jpeg else "")


def delete_observation(actor: User, project: Project, key: str) -> None:
    """With its entries in the table. Refused while a condition names it."""
    with changing(actor, project, Role.EXPERT) as batch:
        observation = fetch(Observation, project, key)
        batch.summary = f"Deleted “{observation.name}”"
        batch.archive(*links_of(project, key), observation)
