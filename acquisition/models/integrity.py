"""What must hold after every change and every undo. The work follows the size of the change where it can."""

from collections.abc import Collection, Sequence
from typing import Any

from django.apps import apps

from acquisition.knowledge import schema
from acquisition.knowledge.cycles import find_cycle, refuse_link_cycle
from acquisition.knowledge.groups import grouped
from acquisition.knowledge.hierarchy import Hierarchy
from acquisition.knowledge.rules import check_count
from acquisition.models.knowledge import Action, Cause, Fix, Link, Named, Observation, Piece
from acquisition.models.queries import among, branches_of, item_names, live
from workspace.errors import Conflict, InputError, TooLarge
from workspace.models import Project

Touched = Sequence[tuple[Any, set[str]]]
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
    _refuse_use(project, [record for record in gone if record.key not in turned], (Link, "item"))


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
    if not any(fields & {"parent", "archived"} for _, fields in touched):
        return
    new, gone = _came_and_went(touched)
    _refuse_use(project, gone, (Cause, "parent"), (Link, "cause"), (Fix, "cause"))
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


def verify_observations(project: Project, touched: Touched) -> None:
    new, gone = _came_and_went(touched)
    _refuse_use(project, gone, (Observation, "opposite"))
    _refuse_use_as_item(project, gone)
    _refuse_shared_key(project, new, Cause)
    if new:
        _refuse_too_many(project, Observation, "observations")
    if any(record.opposite for record, _ in touched):
        opposites = dict(live(Observation, project).values_list("key", "opposite"))
        if any(other and opposites.get(other) not in ("", key) for key, other in opposites.items()):
            raise Conflict("Its opposite has been deleted or paired with something else since.")


def verify_actions(project: Project, touched: Touched) -> None:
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
    if not new:
        return
    keys = {key for link in new for key in (link.cause, link.item)}
    if keys - item_names(project, keys).keys():
        raise Conflict(GONE)
    _refuse_too_many(project, Link, "links")
    onward = _links_onward(project, {link.cause if link.role == "background" else link.item for link in new})
    if path := find_cycle(link.ends for link in onward):
        refuse_link_cycle([link for link in onward if set(link.ends) <= set(path)], item_names(project, path))


def _links_onward(project: Project, starts: set[str]) -> list[schema.LinkData]:
    """All that can be reached along the influence. A cycle through a new link lies among them."""
    rows = live(Link, project).values("cause", "item", "role")
    found: list[schema.LinkData] = []
    reached, frontier = set(starts), starts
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
Link.verifier = verify_links
Fix.verifier = verify_fixes
