"""What must hold after every change and every undo. The work follows the size of the change where it can."""

from collections.abc import Collection
from typing import Any

from django.apps import apps

from acquisition.knowledge import schema
from acquisition.knowledge.cycles import find_cycle, refuse_link_cycle
from acquisition.knowledge.groups import grouped
from acquisition.knowledge.hierarchy import Hierarchy
from acquisition.knowledge.rules import check_count, check_file_keys
from acquisition.models.entry_rules import (
    Touched,
    check_entries,
    check_influences,
    check_links,
    check_what_depends_on,
    joins_symptoms,
)
from acquisition.models.knowledge import Action, Cause, Fix, GeneralKey, Link, Named, Observation, Piece, Setup
from acquisition.models.queries import among, branches_of, entries_needing, general_value, item_names, live
from workspace.errors import Conflict, InputError, TooLarge
from workspace.models import Project

STILL_USED = "That would remove something that is still in use. Undo the later change first."
GONE = "That needs something that has been deleted since. Undo the deletion first."


def _came_and_went(touched: Touched) -> tuple[list[Any], list[Any]]:
    flipped = [record for record, fields in touched if "archived" in fields]
    return [record for record in flipped if not record.archived], [record for record in flipped if record.archived]


def _refuse_use(project: Project, gone: Collection[Named], *uses: tuple[type[Piece], str]) -> None:
    for model, field in uses:
        if any(among(live(model, project).values_list("pk"), field, (record.key for record in gone))):
            raise Conflict(STILL_USED)


def _refuse_use_as_item(project: Project, gone: Collection[Named]) -> None:
    """A file may have turned a cause into an observation with the same id, or the other way round."""
    turned = item_names(project, [record.key for record in gone])
    _refuse_use(project, [record for record in gone if record.key not in turned], (Link, "item"), (Link, "cause"))


def _refuse_shared_key(project: Project, new: Collection[Named], other: type[Named]) -> None:
    for record in among(live(other, project), "key", (record.key for record in new)):
        raise Conflict(f"The id “{record.key}” is already that of “{record.name}”.")


def _refuse_too_many(project: Project, model: type[Piece], key: str) -> None:
    check_count(key, range(live(model, project).count()))


def refuse_imported_network(project: Project) -> None:
    """It would stand in for the translation, and the causes would count for nothing. Its app is a higher one."""
    if live(apps.get_model("networks.ImportedNetwork"), project).exists():
        raise Conflict("This project is an imported network, so it cannot have causes. Start a new project.")


def verify_causes(project: Project, touched: Touched) -> None:
    check_entries(project, touched)
    if not any(fields & {"parent", "archived"} for _, fields in touched):
        return
    new, gone = _came_and_went(touched)
    _refuse_use(project, gone, (Cause, "parent"), (Fix, "cause"))
    _refuse_use_as_item(project, gone)
    _refuse_shared_key(project, new, Observation)
    if any(not cause.parent for cause in new):
        refuse_imported_network(project)
    branches = branches_of(project)
    check_count("causes", branches)
    try:
        if branches:
            Hierarchy(branches)
    except TooLarge as error:
        raise TooLarge(error.cause) from None
    except InputError:
        raise Conflict("The causes have been rearranged since, and that no longer fits.") from None
    if new and general_value(project, "one_fault"):
        check_influences(project)


def verify_observations(project: Project, touched: Touched) -> None:
    new, gone = _came_and_went(touched)
    _refuse_use_as_item(project, gone)
    _refuse_shared_key(project, new, Cause)
    if new:
        _refuse_too_many(project, Observation, "observations")
    check_entries(project, touched)
    check_what_depends_on(project, touched)


def verify_setups(project: Project, touched: Touched) -> None:
    check_entries(project, touched)
    new, gone = _came_and_went(touched)
    if any(entries_needing(project, setup.key) for setup in gone):
        raise Conflict(STILL_USED)
    if new:
        _refuse_too_many(project, Setup, "setups")


def verify_general_keys(project: Project, touched: Touched) -> None:
    values = {record.key: record.value for record, _ in touched if not record.archived}
    check_file_keys(schema.Knowledge(causes=(), **values))
    if values.get("one_fault"):
        check_influences(project)


def verify_actions(project: Project, touched: Touched) -> None:
    check_entries(project, touched)
    new, gone = _came_and_went(touched)
    _refuse_use(project, gone, (Fix, "action"))
    if new:
        _refuse_too_many(project, Action, "actions")
    if any(action.group and fields & {"group", "archived"} for action, fields in touched):
        grouped(dict(live(Action, project).exclude(group="").order_by("pk").values_list("key", "group")))


def verify_fixes(project: Project, touched: Touched) -> None:
    new, _ = _came_and_went(touched)
    for model, keys in ((Cause, {fix.cause for fix in new}), (Action, {fix.action for fix in new})):
        if keys - set(among(live(model, project).values_list("key", flat=True), "key", keys)):
            raise Conflict(GONE)


def verify_links(project: Project, touched: Touched) -> None:
    new, _ = _came_and_went(touched)
    keys = {key for link in new for key in (link.cause, link.item)}
    if keys - item_names(project, keys).keys():
        raise Conflict(GONE)
    check_links(project, [link for link, _ in touched if not link.archived])
    if not new:
        return
    _refuse_too_many(project, Link, "links")
    onward = _links_onward(project, {link.cause if link.role == "background" else link.item for link in new})
    path = find_cycle(link.ends for link in onward)
    if path:
        refuse_link_cycle([link for link in onward if set(link.ends) <= set(path)], item_names(project, path))
    if joins_symptoms(project, new) or general_value(project, "one_fault"):
        check_influences(project)


def _links_onward(project: Project, starts: set[str]) -> list[schema.LinkData]:
    """All that can be reached along the influence. A cycle through a new link lies among them."""
    rows = live(Link, project).values("cause", "item", "role")
    found: list[schema.LinkData] = []
    reached = set(starts)
    frontier = starts
    while frontier:
        backgrounds = among(rows.filter(role="background"), "item", frontier)
        step = [
            schema.LinkData(**row) for row in (*backgrounds, *among(rows.exclude(role="background"), "cause", frontier))
        ]
        found += step
        frontier = {link.ends[1] for link in step} - reached
        reached |= frontier
    return found


Cause.verifier = verify_causes
Observation.verifier = verify_observations
Action.verifier = verify_actions
Setup.verifier = verify_setups
GeneralKey.verifier = verify_general_keys
Link.verifier = verify_links
Fix.verifier = verify_fixes
