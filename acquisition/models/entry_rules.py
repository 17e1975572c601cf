"""The knowledge file's rules, applied to the records that a change has touched and to those that name them."""

from collections.abc import Iterable, Sequence
from typing import Any

from acquisition.knowledge.analysis import Analysis
from acquisition.knowledge.condition_rules import refuse_waiting_in_a_circle
from acquisition.knowledge.fields import column_fields
from acquisition.knowledge.link_rules import check_one_fault, symptoms_led_to
from acquisition.knowledge.name_lists import quoted_list
from acquisition.knowledge.rules import check_entry
from acquisition.knowledge.schema import YES, CauseData, Knowledge, LinkData, ObservationData
from acquisition.models.knowledge import Cause, Link, Named, Observation, Setup, item_name
from acquisition.models.queries import among, conditional_entries, general_value, links_of, live
from workspace.errors import Conflict, InputError
from workspace.models import Project

Touched = Sequence[tuple[Any, set[str]]]  # each record with its changed fields


def check_entries(project: Project, touched: Touched) -> None:
    entries = [
        record
        for record, fields in touched
        if not record.archived and not fields.isdisjoint({"archived", *column_fields(record.declaration)})
    ]
    named = {key for entry in entries for key in entry.named_states()}
    needed = {key for entry in entries for key in vars(entry).get("needs", ())}
    known = Knowledge(
        causes=(),
        observations=_named_entries(project, Observation, named),
        setups=_named_entries(project, Setup, needed),
    )
    analysis = Analysis(known)
    for entry in entries:
        check_entry(entry.as_data(), analysis)
    if named and isinstance(entries[0], Observation):
        waiting = [entry for entry in conditional_entries(project) if isinstance(entry, Observation)]
        refuse_waiting_in_a_circle({entry.key: entry.as_data() for entry in waiting})


def _named_entries(project: Project, model: type[Named], keys: Iterable[str]) -> tuple[Any, ...]:
    records = list(among(model.objects.filter(project=project), "key", keys))
    for record in records:
        if record.archived:
            raise Conflict(f"That needs “{record.name}”, which has been deleted. Undo the deletion first.")
    return tuple(record.as_data() for record in records)


def check_what_depends_on(project: Project, touched: Touched) -> None:
    """An observation keeps whatever a condition or a link names, so that none of them changes its meaning."""
    changed = {record.key: record for record, fields in touched if _takes_away(record, fields)}
    if not changed:
        return
    dependants: dict[str, list[Named]] = {}
    for entry in conditional_entries(project):
        for key in entry.named_states().keys() & changed.keys():
            dependants.setdefault(key, []).append(entry)
    for key, entries in dependants.items():
        _check_conditions_on(changed[key], entries)
    showing = among(live(Link, project).exclude(shows=""), "item", changed)
    for link in showing:
        if not changed[link.item].archived and link.shows not in changed[link.item].states[1:]:
            cause = item_name(project.pk, link.cause)
            message = f"“{cause}” lists an answer of “{changed[link.item].name}” that would be gone, or normal."
            raise Conflict(f"{message} Change that in the table first.")
    for observation in changed.values():
        if observation.context and not observation.archived and links_of(project, observation.key).exists():
            message = f"“{observation.name}” is listed in the table, so it cannot be a fact about the job."
            raise InputError(f"{message} Remove it there first.", field="context")


def _takes_away(observation: Observation, fields: set[str]) -> bool:
    if "archived" in fields:
        return observation.archived  # nothing names one that has only just come
    return not fields.isdisjoint({"states", "context"})


def _check_conditions_on(observation: Observation, entries: Sequence[Named]) -> None:
    if observation.archived:
        _refuse(entries, f"“{observation.name}” cannot go")
    states = set(observation.states)
    orphans = [entry for entry in entries if not entry.named_states()[observation.key] <= states]
    _refuse(orphans, f"That answer of “{observation.name}” cannot go")
    if not observation.context:
        strict = [entry for entry in entries if not isinstance(entry, Observation) or entry.context]
        _refuse(strict, f"“{observation.name}” has to stay a fact about the job")


def _refuse(entries: Sequence[Named], what: str) -> None:
    if entries:
        names = quoted_list(entry.name for entry in entries)
        depend = "depends" if len(entries) == 1 else "depend"
        raise Conflict(f"{what}, because {names} {depend} on it. Change that first.")


def check_links(project: Project, links: Sequence[Link]) -> None:
    keys = (key for link in links for key in (link.cause, link.item))
    observations = {each.key: each for each in among(live(Observation, project), "key", keys)}
    for observation in observations.values():
        if observation.context:
            advice = "Say which answers a cause is for on its own page, under “Applies to”."
            raise InputError(f"“{observation.name}” is a fact about the job, which cannot be listed. {advice}")
    for link in links:
        item = observations.get(link.item)
        if link.cause in observations and (item is None or link.role != "symptom"):
            raise InputError("An observation can only lead to another observation, as its symptom.", field="item")
        if link.shows and link.shows not in (item.states[1:] if item else [YES]):
            raise InputError(f"“{item_name(project.pk, link.item)}” has no such abnormal answer.", field="shows")


def joins_symptoms(project: Project, links: Iterable[Link]) -> bool:
    return any(among(live(Observation, project).values_list("pk"), "key", (link.cause for link in links)))


def check_influences(project: Project) -> None:
    """The rules that need all links at once. They matter with one fault, and where symptoms lead to others."""
    causes = live(Cause, project).values_list("key", "name", "parent")
    observations = live(Observation, project).values_list("key", "name")
    knowledge = Knowledge(
        causes=tuple(CauseData(id=key, name=name, parent=parent or None) for key, name, parent in causes),
        observations=tuple(ObservationData(id=key, name=name) for key, name in observations),
        links=tuple(LinkData(**row) for row in live(Link, project).values("cause", "item", "role")),
    )
    if not knowledge.causes:
        return
    analysis = Analysis(knowledge)
    symptoms_led_to(analysis)
    if general_value(project, "one_fault"):
        check_one_fault(analysis)
