"""A guide's questions, causes and actions in the end user's words."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from acquisition.knowledge.schema import NO, YES, ObservationData
from consultation.control.candidates import means_present
from consultation.control.guide import Guide
from consultation.control.repairs import Repairs
from workspace.errors import InputError

DONT_KNOW = "Don't know"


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
        return Option(DONT_KNOW, dict.fromkeys(self.variables))


@dataclass(frozen=True)
class WordedAnswer:
    """An answer in words."""

    question: str
    name: str
    answer: str

    def __str__(self) -> str:
        return f"{self.name}: {self.answer}"


class Wording:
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
            raise InputError(f"This guide has no question {name!r}.", field="answers")
        return self.questions[name]

    def name(self, variable: str) -> str:
        return self.variables[variable].label or variable

    def state(self, variable: str, state: str | None) -> str:
        if state is None:
            return DONT_KNOW
        known = self.variables[variable]
        label = known.state_labels[known.states.index(state)] if known.state_labels else state
        return label.capitalize() if label.islower() and label.replace(" ", "").isalpha() else label

    def finding(self, variable: str, state: str | None) -> WordedAnswer:
        if (finding := self._findings.get((variable, state))) is None:
            question = self.questions.get(variable)
            finding = WordedAnswer(question.id if question else "", self.name(variable), self.state(variable, state))
            self._findings[variable, state] = finding
        return finding

    def findings(self, answers: Mapping[str, str | None]) -> list[WordedAnswer]:
        """Of a reading that was too low, it goes without saying that it was not too high."""
        return [self.finding(name, state) for name, state in answers.items() if not self._implied(name, answers)]

    def cause(self, id_: str) -> str:
        return self.guide.differential.label(id_) if self.guide.differential else self.hypothesis

    def causes(self, ids: Sequence[str]) -> str:
        """A candidate: one cause, or several that look the same."""
        if len(ids) > 2:
            return f"{self.cause(ids[0])}, or one of {len(ids) - 1} others"
        return " or ".join(map(self.cause, ids))

    def outcome(self, causes: Collection[str]) -> str:
        if causes:
            return "; ".join(sorted(map(self.cause, causes)))
        return "None of the listed causes" if self.guide.differential else f"Not: {self.hypothesis}"

    @cached_property
    def possible_causes(self) -> dict[str, str]:
        """What an outcome may name, each with its heading, in the order of the hierarchy."""
        if self.guide.differential is None:
            return {"=".join(self.guide.settings.hypothesis or ()): ""}
        if self.analysis is None:
            return dict.fromkeys(self.guide.differential.candidates.diagnoses, "")
        tree, names = self.analysis.hierarchy, self.analysis.names
        listed = {
            id_: names[parent]
            for id_ in tree.order
            if (parent := tree.parent[id_]) and (tree.is_leaf(id_) or tree.marks[id_] != "abstract")
        }
        states = self.guide.differential.candidates.states
        variables = self.guide.model.network.variables
        return listed | {id_: "" for id_, (name, _) in states.items() if name in variables and variables[name].added}

    def lineage(self, cause: str | None) -> list[str]:
        """The cause and the headings above it, nearest first."""
        return self.guide.differential.candidates.lineage(cause) if cause and self.guide.differential else []

    def remarks(self, cause: str) -> str:
        return self.analysis.causes[cause].remarks if self.analysis and cause in self.analysis.causes else ""

    @cached_property
    def hypothesis(self) -> str:
        assert self.guide.settings.hypothesis
        variable, state = self.guide.settings.hypothesis
        return self.name(variable) if means_present(state) else str(self.finding(variable, state))

    @cached_property
    def problem(self) -> str:
        """The id of the overall problem, if there is a hierarchy."""
        return self.analysis.hierarchy.root if self.analysis else ""

    def _implied(self, name: str, answers: Mapping[str, str | None]) -> bool:
        if len(pair := self.questions[name].variables) == 1 or answers[name] != self.variables[name].states[0]:
            return False
        return any(answers.get(each) not in (None, self.variables[each].states[0]) for each in pair)

    def _make_questions(self) -> Iterable[Question]:
        left = dict.fromkeys(self.guide.questions.names)
        pairs = self.analysis.opposites if self.analysis else {}
        for name in self.guide.questions.names:
            if name in left:
                del left[name]
                if (opposite := pairs.get(name, "")) in left:
                    del left[opposite]
                    yield self.question_about(name, opposite)
                else:
                    yield self.question_about(name)

    def question_about(self, *names: str) -> Question:
        observations = [self._observations[name] for name in names if name in self._observations]
        name = " or ".join(map(self.name, names))
        wordings = {self.variables[each].question for each in names} - {""}
        return Question(
            id=names[0],
            variables=names,
            name=name,
            text=wordings.pop() if len(wordings) == 1 else f"{name.rstrip('?.')}?",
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
        return [*options, Option("Neither", normal, abnormal=False)]
