"""Breakdowns drawn from a guide's own model, and the same guide with gaps in its knowledge."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from acquisition.knowledge.conditions import holds
from acquisition.knowledge.schema import Knowledge
from acquisition.knowledge.slots import strength_slot
from consultation.control.guide import Guide
from networks.diagnostic_model import Model

WRONG_ANSWERS = 0.02  # the share of answers that are wrong, in the cases for a guide with gaps
DRAWN_AT_ONCE = 100

_T = TypeVar("_T")


@dataclass(frozen=True)
class Breakdown:
    states: Mapping[str, str]  # of every variable, as the user would answer
    faults: list[str]  # the causes that are present, under the ids that the whole guide reports
    cures: list[set[str]]  # for each of them, the actions that would remove it this time
    symptoms: list[str]  # those that show, in the order in which the user would notice them


def draw_breakdowns(guide: Guide, count: int, rng: np.random.Generator) -> Iterator[Breakdown]:
    """Where a differential guide has an overall problem, each of them has it."""
    model = guide.differential.candidates.model if guide.differential else guide.model
    problem = guide.differential.candidates.problem if guide.differential else {}
    for start in range(0, count, DRAWN_AT_ONCE):
        size = min(DRAWN_AT_ONCE, count - start)
        samples = model.engine.sample(problem, size, rng)
        for number in range(size):
            yield _breakdown(guide, samples.case(number), rng)


def _breakdown(guide: Guide, states: Mapping[str, str], rng: np.random.Generator) -> Breakdown:
    if guide.differential is None:
        return Breakdown(states, [], [], [])
    candidates = guide.differential.candidates
    analysis = candidates.analysis
    leaves = ((fault, *candidates.watched[fault]) for fault in np.flatnonzero(candidates.leaves).tolist())
    present = [fault for fault, name, state in leaves if states[name] == state]
    faults = [candidates.reported_as[fault] for fault in present]
    if analysis is None:
        return Breakdown(states, faults, [set() for _ in faults], [])
    cures = []
    for fault in present:
        fixes = analysis.fixes.get(candidates.causes_watched[fault], {})
        working = [action for action, success in fixes.items() if rng.random() < success]
        cures.append({action for action in working if holds(analysis.action_conditions[action], states)})
    variables = guide.model.gates.variables
    abnormal = [name for name in guide.questions.names if states[name] != variables[name].states[0]]
    symptoms = [name for name in abnormal if variables[name].kind == "symptom" and name not in analysis.contexts]
    shown = [name for name in symptoms if holds(analysis.conditions.get(name, {}), states)]
    rng.shuffle(shown)
    return Breakdown(states, faults, cures, shown)


def as_seen_with_gaps(case: Breakdown, guide: Guide, rng: np.random.Generator) -> Breakdown:
    """With a few wrong answers, and without the symptoms that this guide's knowledge no longer mentions."""
    analysis = guide.model.analysis
    assert analysis
    variables = guide.model.gates.variables
    symptoms = [name for name in case.symptoms if name in variables and variables[name].parents]
    states = dict(case.states)
    questions = guide.questions.names
    for position in np.flatnonzero(rng.random(len(questions)) < WRONG_ANSWERS).tolist():
        name = questions[position]
        if name not in (*analysis.contexts, analysis.hierarchy.root, *symptoms[:1]):
            others = [state for state in variables[name].states if state != states[name]]
            states[name] = others[rng.integers(len(others))]
    return replace(case, states=states, symptoms=symptoms)


def guides_with_gaps(guide: Guide, share: float, count: int, rng: np.random.Generator) -> Iterator[Guide]:
    """Each lacks this share of the causes and links. They take turns, so that all are left out about equally often.

    What a correction or a setting names stays, and so does one cause under each heading.
    """
    analysis = guide.model.analysis
    assert analysis
    settings = guide.settings
    named = {*(settings.observables or ()), *settings.opening, *settings.costs}
    corrected = {id_ for outcome in guide.model.corrections for id_ in outcome.touched}
    hierarchy = analysis.hierarchy
    leaves = [leaf for leaf in hierarchy.leaves if leaf not in named and leaf not in corrected]
    links = [link.ends for link in analysis.knowledge.links if corrected.isdisjoint(link.ends)]
    for causes, ends in zip(_in_turns(leaves, share, count, rng), _in_turns(links, share, count, rng), strict=True):
        gone = set(causes)
        still_headings = {parent for cause, parent in hierarchy.parent.items() if cause not in gone}
        for cause in causes:
            if hierarchy.parent[cause] not in still_headings:
                still_headings.add(hierarchy.parent[cause])
                gone.remove(cause)
        yield Guide.from_settings(Model.from_knowledge(without(analysis.knowledge, gone, set(ends))), settings)


def _in_turns(entries: Sequence[_T], share: float, count: int, rng: np.random.Generator) -> list[list[_T]]:
    """The entries lie on a circle in random order, and each turn takes the next arc of it."""
    places = (rng.permutation(len(entries)) + rng.random()) / max(len(entries), 1)
    taken = ((places - turn / count) % 1 < share for turn in range(count))
    return [[entries[position] for position in np.flatnonzero(flags).tolist()] for flags in taken]


def without(knowledge: Knowledge, causes: Collection[str], links: Collection[tuple[str, str]]) -> Knowledge:
    """As if nobody had thought of these causes, of the actions that are only for them, or of these links."""
    kept_links = [
        link for link in knowledge.links if link.ends not in links and not any(id_ in causes for id_ in link.ends)
    ]
    actions = []
    for action in knowledge.actions:
        fixes = tuple(fix for fix in action.fixes if fix.cause not in causes)
        if fixes or not action.fixes:
            actions.append(action.model_copy(update={"fixes": fixes}))
    lost_slots = {str(strength_slot(link)) for link in knowledge.links}
    lost_slots -= {str(strength_slot(link)) for link in kept_links}
    lost_ids = {*causes, *({action.id for action in knowledge.actions} - {action.id for action in actions})}
    guessed = [
        slot for slot in knowledge.guessed if slot not in lost_slots and lost_ids.isdisjoint(slot.split(":")[1:])
    ]
    kept = {
        "causes": tuple(cause for cause in knowledge.causes if cause.id not in causes),
        "links": tuple(kept_links),
        "actions": tuple(actions),
        "guessed": tuple(guessed),
    }
    return knowledge.model_copy(update=kept)
