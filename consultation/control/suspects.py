"""The candidates of a differential guide: what may be the cause, in the groups that questions can tell apart."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from acquisition.knowledge.analysis import Analysis
from acquisition.knowledge.schema import YES
from consultation.control.helper_variables import OTHER, any_gate, split_headings
from consultation.control.results import Hypothesis
from networks.diagnostic_model import Model
from networks.engine.events import Event
from networks.engine.graph import ancestors, children_of, parents_of
from networks.engine.network import Floats, Network, Variable
from networks.translation.added_arcs import NORMAL_WORDS
from workspace.errors import InputError

NAMED_IN_A_LABEL, HEADINGS_IN_A_LABEL = 3, 3
USUAL, FEW_STATES = 0.75, 4


@dataclass(frozen=True)
class Suspect:
    causes: tuple[str, ...]  # the ids under which it is reported
    members: tuple[Hypothesis, ...]  # it is present when any of these holds
    watched: Hypothesis  # the one state whose chance is that of any member
    leaves: tuple[str, ...] = ()
    heading: str | None = None
    possible: bool = True  # False when no `+` mark covers it, so that it is never a diagnosis

    @property
    def event(self) -> Event:
        return any_of(self.members)


def means_present(state: str) -> bool:
    """Then the variable's name says it all."""
    return state.lower() in (YES, "true", "present")


def any_of(members: Iterable[Hypothesis]) -> Event:
    states: dict[str, list[str]] = {}
    for variable, state in members:
        states.setdefault(variable, []).append(state)
    return Event.any_of(states)


class Suspects:
    """`variables` are those that the model needs in addition. `states` and `labels` cover every id that is reported."""

    def __init__(self) -> None:
        self.all: list[Suspect] = []
        self.variables: list[Variable] = []
        self.states: dict[str, Hypothesis] = {}
        self.labels: dict[str, str] = {}
        self.diagnoses: list[str] = []  # sub-causes before their headings, so that ties go to the more precise

    def state_of(self, id_: str) -> Hypothesis:
        if id_ not in self.states:
            raise InputError(f"The guide has no cause {id_!r}")
        return self.states[id_]

    def label_of(self, causes: Sequence[str]) -> str:
        names = [self.labels[cause] for cause in causes]
        if len(names) > NAMED_IN_A_LABEL:
            names[NAMED_IN_A_LABEL - 1 :] = [f"{len(names) - NAMED_IN_A_LABEL + 1} more that look the same"]
        return " or ".join(filter(None, (", ".join(names[:-1]), names[-1])))

    def lineage(self, id_: str) -> list[str]:
        """The cause and the headings above it, nearest first."""
        return [id_]

    def _add_fault_states(self, network: Network, faults: Sequence[Hypothesis]) -> None:
        """Each is a candidate of its own."""
        names = [name for name, _ in faults]
        for name, state in faults:
            variable = network.variables[name]
            alone = names.count(name) == 1
            id_ = name if alone else f"{name}={state}"
            label = variable.label or name
            if not alone or not means_present(state):
                label += f": {(variable.state_labels or variable.states)[variable.states.index(state)]}"
            self.states[id_] = (name, state)
            self.labels[id_] = label
            leaves = (name,) if len(variable.states) == 2 else ()  # a leaf is either present or absent
            self.all.append(Suspect((id_,), ((name, state),), (name, state), leaves))
            self.diagnoses.append(id_)


class KnowledgeSuspects(Suspects):
    """A leaf is reported as the nearest `+` cause at or above it. A heading's own base becomes a leaf of its own."""

    def __init__(self, model: Model, analysis: Analysis, questions: Collection[str]) -> None:
        super().__init__()
        self._hierarchy = hierarchy = analysis.hierarchy
        self.states = {cause: (cause, YES) for cause in hierarchy.order}
        self.labels = _distinct_labels(analysis)
        self.variables = split_headings(model, analysis)
        others = [variable.id for variable in self.variables if variable.id.endswith(OTHER)]
        for other in others:
            heading, self.states[other] = other.removesuffix(OTHER), (other, YES)
            under = f"Something else under “{self.labels[heading]}”"
            self.labels[other] = "Something not listed" if heading == hierarchy.root else under
        groups: dict[tuple[str, ...], list[str]] = {}
        for leaves in (*model.candidates_asking(questions), *((other,) for other in others)):
            groups.setdefault(tuple(dict.fromkeys(map(self._reported_as, leaves))), []).extend(leaves)
        self.all = [self._suspect(causes, leaves) for causes, leaves in groups.items()]
        marked = sorted(hierarchy.diagnoses, key=lambda cause: -hierarchy.depth[cause])
        self.diagnoses = [*marked, *(other for other in others if self._reported_as(other) == other)]
        self._add_fault_states(model.network, added_diagnoses(model.network))

    def lineage(self, id_: str) -> list[str]:
        cause = id_.removesuffix(OTHER)
        if cause not in self._hierarchy:
            return [id_]
        return list(dict.fromkeys((id_, cause, *self._hierarchy.ancestors(cause))))

    def _reported_as(self, leaf: str) -> str:
        return next((cause for cause in self.lineage(leaf) if self._hierarchy.marks.get(cause) == "+"), leaf)

    def _suspect(self, causes: tuple[str, ...], leaves: Sequence[str]) -> Suspect:
        watched = leaves[0]
        if len(leaves) > 1:
            self.variables.append(any_gate(watched := f"{leaves[0]}/any", dict.fromkeys(leaves, 1.0)))
        shared = set.intersection(*(set(self.lineage(cause)[1:]) for cause in causes))
        return Suspect(
            causes,
            members=tuple((leaf, YES) for leaf in leaves),
            watched=(watched, YES),
            leaves=tuple(leaves),
            heading=next((heading for heading in self.lineage(causes[0]) if heading in shared), None),
            possible=any(self._hierarchy.marks.get(cause, "+") == "+" for cause in causes),
        )


def _distinct_labels(analysis: Analysis) -> dict[str, str]:
    """An FMEA says "Wear" thirty times. Namesakes get as many of their nearest headings as it takes to differ."""
    hierarchy, names = analysis.hierarchy, analysis.names
    labels = {cause: names[cause] for cause in hierarchy.order}
    for depth in range(1, HEADINGS_IN_A_LABEL + 1):
        counts = Counter(labels.values())
        for cause, label in labels.items():
            if counts[label] > 1 and (above := hierarchy.ancestors(cause)[:-1][:depth]):
                labels[cause] = f"{names[cause]} ({' › '.join(names[heading] for heading in reversed(above))})"
    return labels


class NetworkSuspects(Suspects):
    """Each fault state of an imported network is a candidate of its own."""

    def __init__(self, model: Model, questions: Collection[str], chosen: Sequence[Hypothesis] | None) -> None:
        super().__init__()
        self._add_fault_states(model.network, list(dict.fromkeys(chosen or default_diagnoses(model, questions))))


def added_diagnoses(network: Network) -> list[Hypothesis]:
    """Those of an engineer's corrections."""
    return [(name, state) for name, each in network.variables.items() if each.added for state in each.fault_states]


def default_diagnoses(model: Model, questions: Collection[str]) -> list[Hypothesis]:
    """The file's own marks, or else the abnormal states of the topmost variables that cannot be asked.

    One with a few states and no usual one, like a patient's sex, is taken for background, and those below it count.
    Diagnoses that corrections add join these.
    """
    variables = {name: variable for name, variable in model.network.variables.items() if not variable.added}
    priors = model.engine.beliefs({})
    marked = [name for name, variable in variables.items() if variable.kind == "diagnosis"]
    hidden = {name for name in variables if len(priors[name]) > 1} - set(questions)
    faultlike = {name for name in hidden if priors[name].max() >= USUAL or len(priors[name]) > FEW_STATES}
    own = [
        (name, state)
        for name in marked or _topmost(model.network, faultlike or hidden or set(variables))
        for state in variables[name].fault_states or abnormal_states(variables[name], priors[name])
    ]
    return [*own, *added_diagnoses(model.network)]


def _topmost(network: Network, names: set[str]) -> list[str]:
    children = children_of(parents_of(network))
    below = ancestors(children, (child for name in names for child in children[name]))
    return [name for name in network.variables if name in names and name not in below]


def abnormal_states(variable: Variable, prior: Floats) -> list[str]:
    """All but the usual state, or else the one called normal, or else the one that holds more often than not."""
    commonest = variable.states[prior.argmax()] if prior.max() > 0.5 else None
    named = (state for state in variable.states if state.lower() in NORMAL_WORDS)
    normal = commonest if prior.max() >= USUAL else next(named, commonest)
    return [state for state in variable.states if state != normal]
