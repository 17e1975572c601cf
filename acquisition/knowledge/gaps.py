"""What is still missing from the knowledge, in the expert's words."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from acquisition.knowledge.analysis import Analysis
from acquisition.knowledge.conditions import KnownStates
from acquisition.knowledge.garbage_collection import collector_paused
from acquisition.knowledge.name_lists import quoted_list
from acquisition.knowledge.scope import Scope

GapKind = Literal[
    "no_causes",
    "never_applies",
    "no_symptom",
    "look_alike",
    "no_action",
    "single_sub_cause",
    "empty_heading",
    "unused_item",
    "unused_action",
]
_URGENCY = {"no_causes": 0, "never_applies": 1, "no_symptom": 2, "look_alike": 3, "no_action": 4}


class Gap(NamedTuple):
    """`place` is an observation for `unused_item`, an action for `unused_action`, and otherwise a cause."""

    kind: GapKind
    message: str
    place: str
    column: Literal["", "symptom", "test", "action"] = ""  # of the table, if that is where to fill it in
    others: tuple[str, ...] = ()  # the causes that `place` looks like
    only_for: tuple[tuple[str, str], ...] = ()  # (context, state), if it is a gap for some models only


@collector_paused()
def find_gaps(analysis: Analysis, context: KnownStates | None = None) -> list[Gap]:
    """Those that matter most to a diagnosis come first.

    With a `context` such as {"model": "small"}: what is missing for a diagnosis there, among what applies there.
    """
    hierarchy = analysis.hierarchy
    root = hierarchy.root
    scope = analysis.within(context)
    if hierarchy.is_leaf(root) or (context and scope.causes.isdisjoint(hierarchy.leaves)):
        return [Gap("no_causes", f"“{analysis.names[root]}” has no causes yet. What can lead to it?", root)]
    finders = (_without_symptom, _look_alikes, _without_action)
    in_scope = [gap for find in finders for gap in find(analysis, scope)]
    if context:
        return in_scope
    return [*_never_applying(analysis, scope), *in_scope, *_thin_headings(analysis), *_unused(analysis)]


def gaps_of_all_models(analysis: Analysis) -> list[Gap]:
    """The gaps of the whole, and those that open only under some state of a context. Contexts are taken one by one."""
    general = find_gaps(analysis)
    known = {_identity(gap) for gap in general}
    particular: dict[Gap, list[tuple[str, str]]] = {}
    for context in analysis.contexts:
        for states in _states_treated_alike(analysis, context):
            for gap in find_gaps(analysis, {context: states[0]}):
                if _identity(gap) not in known:
                    particular.setdefault(gap, []).extend((context, state) for state in states)
    gaps = [*general, *(gap._replace(only_for=tuple(where)) for gap, where in particular.items())]
    return sorted(gaps, key=lambda gap: _URGENCY.get(gap.kind, len(_URGENCY)))


def _identity(gap: Gap) -> tuple[str, frozenset[str]]:
    return gap.kind, frozenset([gap.place, *gap.others])


def _states_treated_alike(analysis: Analysis, context: str) -> list[list[str]]:
    """States that no condition tells apart have the same gaps. There are none if no condition names the context."""
    conditions = (*analysis.conditions.values(), *analysis.action_conditions.values())
    allowed = {each[context] for each in conditions if context in each}
    groups: dict[tuple[bool, ...], list[str]] = {}
    for state in analysis.states[context] if allowed else ():
        groups.setdefault(tuple(state in states for states in allowed), []).append(state)
    return list(groups.values())


def _never_applying(analysis: Analysis, scope: Scope) -> Iterator[Gap]:
    hierarchy = analysis.hierarchy
    for cause in hierarchy.order:
        if cause not in scope.causes and hierarchy.parent[cause] in scope.causes:
            message = f"“{analysis.names[cause]}” applies only where its heading does not. Where does it apply?"
            yield Gap("never_applies", message, cause)


def _diagnoses(analysis: Analysis, scope: Scope) -> Iterator[tuple[str, list[str]]]:
    """Each diagnosis that applies, with all that applies at or under it."""
    hierarchy = analysis.hierarchy
    for cause in hierarchy.diagnoses:
        if cause in scope.causes:
            yield cause, [part for part in hierarchy.subtree(cause) if part in scope.causes]


def _without_symptom(analysis: Analysis, scope: Scope) -> Iterator[Gap]:
    for cause, parts in _diagnoses(analysis, scope):
        if not any(scope.signs[part] for part in parts):
            message = f"“{analysis.names[cause]}” has no symptom or test. What would someone notice?"
            yield Gap("no_symptom", message, cause, "symptom")


def _look_alikes(analysis: Analysis, scope: Scope) -> Iterator[Gap]:
    """Marking them `-` is an answer too. Causes with no symptom at all have already been named."""
    for group in scope.look_alikes:
        claimed = [cause for cause in group if analysis.hierarchy.marks[cause] == "+"]
        if claimed and scope.signs[group[0]]:
            names = quoted_list(analysis.names[cause] for cause in group)
            others = tuple(cause for cause in group if cause != claimed[0])
            message = f"Nothing in the table tells {names} apart. What would you check?"
            yield Gap("look_alike", message, claimed[0], "test", others)


def _without_action(analysis: Analysis, scope: Scope) -> Iterator[Gap]:
    for cause, parts in _diagnoses(analysis, scope):
        if all(scope.actions.isdisjoint(analysis.success_slots[part]) for part in parts):
            message = f"“{analysis.names[cause]}” has no action. What should be done about it?"
            yield Gap("no_action", message, cause, "action")


def _thin_headings(analysis: Analysis) -> Iterator[Gap]:
    hierarchy = analysis.hierarchy
    for cause in hierarchy.order:
        name = analysis.names[cause]
        children = hierarchy.children[cause]
        if len(children) == 1:
            message = (
                f"“{name}” has only one cause under it, “{analysis.names[children[0]]}”. What else can lead to it?"
            )
            yield Gap("single_sub_cause", message, cause)
        elif not children and hierarchy.marks[cause] == "abstract":
            yield Gap("empty_heading", f"“{name}” is a heading with nothing under it. What can lead to it?", cause)


def _unused(analysis: Analysis) -> Iterator[Gap]:
    for id_, observation in analysis.observations.items():
        if not (analysis.influences.roles[id_] or observation.context or id_ in analysis.deciding):
            yield Gap("unused_item", f"“{observation.name}” is not listed for any cause. What does it point to?", id_)
    for id_, action in analysis.actions.items():
        if not action.fixes:
            yield Gap("unused_action", f"“{action.name}” is not listed for any cause. What does it put right?", id_)
