"""What is still missing from the knowledge, in the expert's words."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from acquisition.knowledge.analysis import Analysis
from acquisition.knowledge.garbage_collection import collector_paused
from acquisition.knowledge.name_lists import quoted_list

GapKind = Literal[
    "no_causes",
    "no_symptom",
    "look_alike",
    "no_action",
    "single_sub_cause",
    "empty_heading",
    "unused_item",
    "unused_action",
]


class Gap(NamedTuple):
    """`place` is an observation for `unused_item`, an action for `unused_action`, and otherwise a cause."""

    kind: GapKind
    message: str
    place: str
    column: Literal["", "symptom", "test", "action"] = ""  # of the table, if that is where to fill it in
    others: tuple[str, ...] = ()  # the causes that `place` looks like


@collector_paused()
def find_gaps(analysis: Analysis) -> list[Gap]:
    """Those that matter most to a diagnosis come first."""
    root = analysis.hierarchy.root
    if analysis.hierarchy.is_leaf(root):
        return [Gap("no_causes", f"“{analysis.names[root]}” has no causes yet. What can lead to it?", root)]
    finders = (_without_symptom, _look_alikes, _without_action, _thin_headings, _unused)
    return [gap for find in finders for gap in find(analysis)]


def _without_symptom(analysis: Analysis) -> Iterator[Gap]:
    hierarchy = analysis.hierarchy
    for cause in hierarchy.diagnoses:
        if not any(analysis.signs[part] for part in hierarchy.subtree(cause)):
            message = f"“{analysis.names[cause]}” has no symptom or test. What would someone notice?"
            yield Gap("no_symptom", message, cause, "symptom")


def _look_alikes(analysis: Analysis) -> Iterator[Gap]:
    """Marking them `-` is an answer too. Causes with no symptom at all have already been named."""
    for group in analysis.look_alikes:
        claimed = [cause for cause in group if analysis.hierarchy.marks[cause] == "+"]
        if claimed and analysis.signs[group[0]]:
            names = quoted_list(analysis.names[cause] for cause in group)
            others = tuple(cause for cause in group if cause != claimed[0])
            message = f"Nothing in the table tells {names} apart. What would you check?"
            yield Gap("look_alike", message, claimed[0], "test", others)


def _without_action(analysis: Analysis) -> Iterator[Gap]:
    hierarchy = analysis.hierarchy
    for cause in hierarchy.diagnoses:
        if not any(analysis.success_slots[part] for part in hierarchy.subtree(cause)):
            message = f"“{analysis.names[cause]}” has no action. What should be done about it?"
            yield Gap("no_action", message, cause, "action")


def _thin_headings(analysis: Analysis) -> Iterator[Gap]:
    hierarchy = analysis.hierarchy
    for cause in hierarchy.order:
        name, children = analysis.names[cause], hierarchy.children[cause]
        if len(children) == 1:
            message = (
                f"“{name}” has only one cause under it, “{analysis.names[children[0]]}”. What else can lead to it?"
            )
            yield Gap("single_sub_cause", message, cause)
        elif not children and hierarchy.marks[cause] == "abstract":
            yield Gap("empty_heading", f"“{name}” is a heading with nothing under it. What can lead to it?", cause)


def _unused(analysis: Analysis) -> Iterator[Gap]:
    for id_, observation in analysis.observations.items():
        if not analysis.influences.roles[id_]:
            yield Gap("unused_item", f"“{observation.name}” is not listed for any cause. What does it point to?", id_)
    for id_, action in analysis.actions.items():
        if not action.fixes:
            yield Gap("unused_action", f"“{action.name}” is not listed for any cause. What does it put right?", id_)
