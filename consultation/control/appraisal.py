"""From answers to the beliefs of everything that a differential guide reports, in one propagation."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from acquisition.knowledge.schema import YES
from consultation.control.helper_variables import extended
from consultation.control.repairs import Repairs
from consultation.control.results import Hypothesis
from consultation.control.settings import GuideSettings
from consultation.control.signatures import Flags, Indices
from consultation.control.suspects import KnowledgeSuspects, NetworkSuspects, Suspects, abnormal_states
from networks.diagnostic_model import Model
from networks.engine.graph import ancestors, children_of, parents_of
from networks.engine.network import Answers, Floats


@dataclass(frozen=True)
class Appraisal:
    answers: Answers  # with what follows from them: the overall problem, and the other half of an opposite pair
    tried: Sequence[str]
    likelihoods: dict[str, Floats]
    flat: Floats  # the beliefs of the appraiser's variables, end to end
    exact: bool
    beliefs: Floats  # of each suspect; zero for those set aside
    aside: Flags  # the suspects found already
    findings: list[str]  # abnormal answers that those do not explain


class Appraiser:
    """`model` is the guide's own, with helper variables. `source` is the one that it was given."""

    def __init__(self, source: Model, settings: GuideSettings, questions: Sequence[str]) -> None:
        self.source, self.repairs, analysis = source, Repairs(source), source.analysis
        self.suspects: Suspects = (
            KnowledgeSuspects(source, analysis, questions)
            if analysis
            else NetworkSuspects(source, questions, settings.diagnoses)
        )
        self.root = analysis.hierarchy.root if analysis else None
        fixes = self.repairs.fixes
        self.model = extended(source, [*self.suspects.variables, *(fixes.variables if fixes else ())])
        watched = [*self.suspects.states.values(), *(suspect.watched for suspect in self.suspects.all)]
        names = [*(fixes.watched if fixes else ()), *(name for name, _ in watched)]
        self._query = self.model.engine.query(dict.fromkeys(names))
        self.column = dict(zip(self.suspects.states, self.columns(self.suspects.states.values()).tolist(), strict=True))
        self._watched = self.columns(suspect.watched for suspect in self.suspects.all)
        # A large group is likely for its size alone, and yet as a whole it matters more than one cause does.
        self.bulk = np.sqrt([len(suspect.causes) for suspect in self.suspects.all])
        self._children = children_of(parents_of(self.model.network))
        self._accounted_for = lru_cache(256)(self._around)
        self.opposites = analysis.opposites if analysis else {}

    def columns(self, states: Iterable[Hypothesis]) -> Indices:
        """Where these are in an appraisal's `flat`."""
        variables, columns = self.model.network.variables, self._query.columns
        return np.array([columns[name].start + variables[name].states.index(state) for name, state in states], np.int64)

    def complete(self, answers: Answers) -> dict[str, str | None]:
        """The problem is present unless it is denied. A reading that is too high is not too low."""
        completed = dict(answers)
        if self.root and completed.get(self.root) is None:
            completed[self.root] = YES
        variables = self.model.network.variables
        for name in self.opposites.keys() & answers.keys():
            if answers[name] != variables[name].states[0]:
                other = self.opposites[name]
                completed.setdefault(other, answers[name] and variables[other].states[0])
        return completed

    def appraise(self, answers: Answers, tried: Sequence[str] = (), found: Collection[str] = ()) -> Appraisal:
        completed, likelihoods = self.complete(answers), self.repairs.likelihoods(tried)
        lanes = self._query(completed, likelihoods)
        flat, aside = lanes.beliefs[0], self._aside(found)
        findings = [name for name, state in completed.items() if state in self._abnormal.get(name, ())]
        beliefs = np.where(aside, 0.0, flat[self._watched])
        return Appraisal(
            completed, tried, likelihoods, flat, lanes.exact, beliefs, aside, self.unexplained(findings, found)
        )

    def unexplained(self, findings: Iterable[str], causes: Iterable[str]) -> list[str]:
        """The findings that none of the causes accounts for."""
        reached = [self._accounted_for(self.suspects.state_of(cause)[0]) for cause in causes]
        return [name for name in findings if not any(name in below for below in reached)]

    def _around(self, cause: str) -> set[str]:
        """What it can bring about, and what directly brings it about."""
        return ancestors(self._children, [cause]) | set(self.model.network.variables[cause].parents)

    def _aside(self, found: Collection[str]) -> Flags:
        """A heading that was found covers all that is under it."""
        if not found:
            return np.zeros(len(self._watched), bool)
        covered, suspects = set(found), self.suspects
        return np.array(
            [all(not covered.isdisjoint(suspects.lineage(id_)) for id_ in each.causes) for each in suspects.all]
        )

    @cached_property
    def _abnormal(self) -> dict[str, Sequence[str]]:
        """The states that count as a finding, of every variable that can be one."""
        variables = self.source.network.variables
        caused = ancestors(self._children, (name for name, _ in self.suspects.states.values())) & variables.keys()
        if self.root:
            symptoms = {name for name, variable in variables.items() if variable.kind == "symptom"}
            return {name: variables[name].states[1:] for name in (caused | symptoms) - {self.root}}
        priors = self.model.engine.beliefs({}, sorted(caused))
        return {name: abnormal_states(variables[name], prior) for name, prior in priors.items()}
