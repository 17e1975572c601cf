"""A guide's questions, causes and actions in the end user's words."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from acquisition.knowledge.schema import NO, YES, ObservationData
from consultation.control import labels
from consultation.control.candidates import means_present
from consultation.control.guide import Guide
from consultation.control.helper_variables import OTHER
from consultation.control.repairs import Repairs
from frontend.language import gettext as _
from workspace.errors import InputError


@dataclass(frozen=True)
class Option:
    label: str
    answers: dict[str, str | None]
    abnormal: bool = True  # on an imported network any state may be


@dataclass(frozen=True)
class Question:
    """One variable, or the two directions of one reading."""

    id: str
    variables: tuple[str, ...]
    name: str
    text: str
    options: list[Option]
    help: str
    safety: str
    photo: str
    cost: float
    is_test: bool

    @property
    def skip(self) -> Option:
        return Option(_("Don't know"), dict.fromkeys(self.variables))


@dataclass(frozen=True)
class WordedAnswer:
    """An answer in words."""

    question: str
    name: str
    answer: str

    def __str__(self) -> str:
        return f"{self.name}: {self.answer}"


class Wording:
    """It keeps what it has worded, so each language needs its own. A `label` is for storing: see `labels`."""

    def __init__(self, guide: Guide) -> None:
        self.guide = guide
        self.analysis = guide.model.analysis
        self.variables = guide.model.network.variables
        self.repairs = Repairs(guide.model)
        self._observations: Mapping[str, ObservationData] = self.analysis.observations if self.analysis else {}
        self._findings: dict[tuple[str, str | None], WordedAnswer] = {}
        self.questions = {name: question for question in self._make_questions() for name in question.variables}

    def question(self, name: str) -> Question:
        if name not in self.questions:
            raise InputError(_("This guide has no question {name!r}.").format(name=name), field="answers")
        return self.questions[name]

    def name(self, variable: str) -> str:
        return self.variables[variable].label or variable

    def state(self, variable: str, state: str | None) -> str:
        if state is None:
            return _("Don't know")
        return labels.state_in_words(self._state_name(variable, state))

    def finding(self, variable: str, state: str | None) -> WordedAnswer:
        finding = self._findings.get((variable, state))
        if finding is None:
            question = self.questions.get(variable)
            finding = WordedAnswer(question.id if question else "", self.name(variable), self.state(variable, state))
            self._findings[variable, state] = finding
        return finding

    def findings(self, answers: Mapping[str, str | None]) -> list[WordedAnswer]:
        """Of a reading that was too low, it goes without saying that it was not too high."""
        return [self.finding(name, state) for name, state in answers.items() if not self._implied(name, answers)]

    def cause(self, id_: str) -> str:
        return labels.in_words(self._cause_label(id_))

    def causes(self, ids: Sequence[str]) -> str:
        """A candidate: one cause, or several that look the same."""
        return labels.in_words(self.causes_label(ids))

    def outcome(self, causes: Collection[str]) -> str:
        return labels.in_words(self.outcome_label(causes))

    def causes_label(self, ids: Sequence[str]) -> str:
        return labels.one_of([self._cause_label(id_) for id_ in ids])

    def outcome_label(self, causes: Collection[str]) -> str:
        if causes:
            return labels.all_of(sorted(map(self._cause_label, causes)))
        return labels.denied("" if self.guide.differential else self._hypothesis_label)

    def question_label(self, names: Sequence[str]) -> str:
        wordings = {self.variables[name].question for name in names} - {""}
        if len(wordings) == 1:
            return labels.named(wordings.pop())
        return labels.asked([self.name(name) for name in names])

    @cached_property
    def possible_causes(self) -> dict[str, str]:
        """What an outcome may name, each with its heading, in the order of the hierarchy."""
        if self.guide.differential is None:
            return {"=".join(self.guide.settings.hypothesis or ()): ""}
        if self.analysis is None:
            return dict.fromkeys(self.guide.differential.candidates.diagnoses, "")
        tree = self.analysis.hierarchy
        names = self.analysis.names
        listed = {}
        for id_ in tree.order:
            parent = tree.parent[id_]
            if parent and (tree.is_leaf(id_) or tree.marks[id_] != "abstract"):
                listed[id_] = names[parent]
        states = self.guide.differential.candidates.states
        variables = self.guide.model.network.variables
        return listed | {
            id_: "" for id_, (name, _state) in states.items() if name in variables and variables[name].added
        }

    def lineage(self, cause: str | None) -> list[str]:
        """The cause and the headings above it, nearest first."""
        return self.guide.differential.candidates.lineage(cause) if cause and self.guide.differential else []

    def remarks(self, cause: str) -> str:
        return self.analysis.causes[cause].remarks if self.analysis and cause in self.analysis.causes else ""

    @cached_property
    def hypothesis(self) -> str:
        return labels.in_words(self._hypothesis_label)

    @cached_property
    def _hypothesis_label(self) -> str:
        assert self.guide.settings.hypothesis
        variable, state = self.guide.settings.hypothesis
        if means_present(state):
            return labels.named(self.name(variable))
        return labels.in_state(self.name(variable), self._state_name(variable, state))

    @cached_property
    def problem(self) -> str:
        """The id of the overall problem, if there is a hierarchy."""
        return self.analysis.hierarchy.root if self.analysis else ""

    def _cause_label(self, id_: str) -> str:
        differential = self.guide.differential
        if differential is None:
            return self._hypothesis_label
        if self.analysis and id_.endswith(OTHER):
            heading = id_.removesuffix(OTHER)
            return labels.unlisted("" if heading == self.problem else differential.label(heading))
        return labels.named(differential.label(id_))

    def _state_name(self, variable: str, state: str) -> str:
        known = self.variables[variable]
        return known.state_labels[known.states.index(state)] if known.state_labels else state

    def _implied(self, name: str, answers: Mapping[str, str | None]) -> bool:
        pair = self.questions[name].variables
        if len(pair) == 1 or answers[name] != self.variables[name].states[0]:
            return False
        return any(answers.get(each) not in (None, self.variables[each].states[0]) for each in pair)

    def _make_questions(self) -> Iterable[Question]:
        left = dict.fromkeys(self.guide.questions.names)
        pairs = self.analysis.opposites if self.analysis else {}
        for name in self.guide.questions.names:
            if name in left:
                del left[name]
                opposite = pairs.get(name, "")
                if opposite in left:
                    del left[opposite]
                    yield self.question_about(name, opposite)
                else:
                    yield self.question_about(name)

    def question_about(self, *names: str) -> Question:
        observations = [self._observations[name] for name in names if name in self._observations]
        return Question(
            id=names[0],
            variables=names,
            name=labels.in_words(labels.one_of([labels.named(self.name(name)) for name in names])),
            text=labels.in_words(self.question_label(names)),
            options=self._options(names[0]) if len(names) == 1 else self._options_of_pair(*names),
            help="\n".join(dict.fromkeys(each.help for each in observations if each.help)),
            safety="\n".join(dict.fromkeys(each.safety for each in observations if each.safety)),
            photo=next((each.photo for each in observations if each.photo), ""),
            cost=self.guide.settings.costs.get(names[0], self.variables[names[0]].cost),
            is_test=self.variables[names[0]].kind == "test",
        )

    def _options(self, name: str) -> list[Option]:
        states = self.variables[name].states
        normal = states[0] if self.analysis and name in self.analysis.states else None
        order = states[::-1] if states == (NO, YES) else states
        return [Option(self.state(name, state), {name: state}, state != normal) for state in order]

    def _options_of_pair(self, first: str, second: str) -> list[Option]:
        normal: dict[str, str | None] = {name: self.variables[name].states[0] for name in (first, second)}
        options = [
            Option(self.name(name) if state == YES else str(self.finding(name, state)), normal | {name: state})
            for name in normal
            for state in self.variables[name].states[1:]
        ]
        return [*options, Option(_("Neither"), normal, abnormal=False)]
