"""Which causes a page shows, given its search, its folds and its place in a long outline."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from django.core.paginator import Page, Paginator

from acquisition.knowledge.hierarchy import Hierarchy
from acquisition.models import Action, Cause, Fix, Link, Observation
from acquisition.models.queries import among, branches_of, live, names_of
from acquisition.presenters.model_filter import ModelFilter
from workspace.models import Project


@dataclass(frozen=True)
class Viewpoint:
    q: str = ""
    under: str = ""  # only this branch
    model: str = ""  # only what applies to this choice of a ModelFilter
    at: str = ""  # a cause that has to be in sight
    folded: bool | None = None  # whether headings start folded; None leaves it to the outline's size
    toggled: frozenset[str] = frozenset()  # headings that are the other way
    page: int | None = None
    more: int = 0  # rows that the person has added to this page, which must not push others off it
    mine: frozenset[int] = frozenset()  # revisions made during the search, whose causes stay in sight


class OutlineRow(NamedTuple):
    key: str
    name: str
    depth: int
    mark: str  # as it takes effect
    below: int  # causes under it
    folded: bool
    context: bool  # shown only because it is above others
    applies_to: str


class Window(NamedTuple):
    rows: list[OutlineRow]
    page: Page
    folded: bool
    toggled: list[str]
    total: int
    left_out: int  # for not being eligible
    models: ModelFilter
    elsewhere: int  # causes that do not apply to the chosen model


def window_of(project: Project, view: Viewpoint, size: int, *, table: bool = False) -> Window:
    """The table has only eligible causes, starts unfolded, and is searched in all its cells."""
    branches = branches_of(project)
    tree = Hierarchy(branches)
    names = {branch.id: branch.name for branch in branches}
    at = [view.at, *tree.ancestors(view.at)] if view.at in tree else []
    keys: Sequence[str] = tree.subtree(view.under) if view.under in tree else tree.order
    total = len(keys)
    models = ModelFilter(project, view.model)
    hidden = models.hidden_causes(tree).difference(at)
    keys = [key for key in keys if key not in hidden]
    applying = len(keys)
    if table:
        keys = [key for key in keys if key in tree.eligible or key in at or key == tree.root]
    left_out = applying - len(keys)
    folded = len(keys) > size and not table if view.folded is None else view.folded
    toggled = {key for key in view.toggled if key in tree}
    toggled = toggled | set(at[1:]) if folded else toggled - set(at[1:])
    if view.q.strip():
        edited = among(live(Cause, project).values_list("key", flat=True), "revision", view.mine)
        found = _found(project, view.q, names, table).union(at[:1], edited)
        shut = set()
        keys = [key for key in keys if key in found]
    else:
        shut = {key for key in keys if tree.children[key] and key != tree.root and folded != (key in toggled)}
        keys = _unfolded(tree, keys, shut)
    number = view.page or (keys.index(view.at) // size + 1 if view.at in keys else 1)
    page = Paginator(keys, size).get_page(number)
    start = (page.number - 1) * size
    shown = set(keys[start : start + size + view.more])
    above = {heading for key in shown for heading in tree.ancestors(key)} - shown
    rows = [
        OutlineRow(
            key,
            names[key],
            tree.depth[key],
            tree.marks[key],
            tree.size(key) - 1,
            key in shut,
            key in above,
            models.applies_to(Cause, key),
        )
        for key in tree.order
        if key in shown or key in above
    ]
    return Window(rows, page, folded, sorted(toggled), total, left_out, models, total - applying)


def _unfolded(tree: Hierarchy, keys: Iterable[str], shut: Collection[str]) -> list[str]:
    shown: list[str] = []
    for key in keys:
        if not (shown and shown[-1] in shut and tree.is_under(key, shown[-1])):
            shown.append(key)
    return shown


def matching(query: str, texts: Iterable[tuple[str, str]]) -> list[str]:
    """In Python, because SQLite ignores letter case only in ASCII."""
    words = query.casefold().split()
    return [key for key, text in texts if all(map(text.casefold().__contains__, words))]


def _found(project: Project, query: str, causes: dict[str, str], in_cells: bool) -> set[str]:
    found = set(matching(query, causes.items()))
    if in_cells:
        items = [*found, *matching(query, names_of(Observation, project).items())]
        actions = matching(query, names_of(Action, project).items())
        found.update(among(live(Link, project).values_list("cause", flat=True), "item", items))
        found.update(among(live(Fix, project).values_list("cause", flat=True), "action", actions))
    return found
