"""Findings are abnormal answers. An ending says which of them it leaves unexplained, and which guesses it rests on."""

from collections.abc import Collection, Sequence
from functools import cached_property

import numpy as np

from acquisition.knowledge.slots import Slot
from consultation.control.candidates import CandidateSet
from consultation.control.default_diagnoses import abnormal_states
from consultation.control.fault_beliefs import Situation
from networks.diagnostic_model import Model
from networks.engine.graph import ancestors, children_of, parents_of


class Findings:
    def __init__(self, model: Model, candidates: CandidateSet) -> None:
        self._model = model
        self._candidates = candidates

    def unexplained(self, now: Situation, causes: Collection[str]) -> list[str]:
        """The findings that none of these causes accounts for, nor one that was found or repaired earlier.

        A cause accounts for what it can bring about, and for what directly brings it about.
        """
        faults = np.flatnonzero(now.aside | self._candidates.under(causes)).tolist()
        for action in now.tried:
            successes = self._candidates.successes.get(action, {})
            faults += [fault for fault, success in successes.items() if success > 0.5]
        names = [self._candidates.watched[fault][0] for fault in faults]
        variables = self._candidates.model.gates.variables
        explained = ancestors(self._children, names).union(*(variables[name].parents for name in names))
        return [name for name in self._findings(now) if name not in explained]

    def guessed(self, now: Situation, shortlist: Sequence[str]) -> list[str]:
        """The guesses among the short list's rates, its links with the answers, and the other ways to the findings."""
        analysis = self._model.analysis
        if not analysis:
            return []
        causes = [self._candidates.causes_watched[fault] for fault in np.flatnonzero(self._candidates.under(shortlist))]
        lineages = {id_ for cause in causes for id_ in self._candidates.lineage(cause)}
        findings = self._findings(now)
        slots: list[Slot | None] = [Slot("base", id_) for id_ in (*causes, *findings)]
        for name, state in now.answers.items():
            if state is not None and name in analysis.names:
                slots += [
                    each.slot for each in analysis.influences.into[name] if each.source in lineages or name in findings
                ]
                slots += [each.slot for each in analysis.influences.out_of[name] if each.target in lineages]
        numbers = self._model.numbers
        return [str(slot) for slot in dict.fromkeys(slots) if slot in numbers and numbers[slot].guessed]

    def _findings(self, now: Situation) -> list[str]:
        return [name for name, state in now.answers.items() if state in self._abnormal.get(name, ())]

    @cached_property
    def _children(self) -> dict[str, list[str]]:
        return children_of(parents_of(self._candidates.model.gates))

    @cached_property
    def _abnormal(self) -> dict[str, Sequence[str]]:
        """The states that count as a finding, of every variable that can be one."""
        variables = self._model.gates.variables
        root = self._candidates.root
        caused = ancestors(self._children, (name for name, _ in self._candidates.watched)) & variables.keys()
        if self._model.analysis:
            symptoms = {name for name, variable in variables.items() if variable.kind == "symptom"}
            return {
                name: variables[name].states[1:]
                for name in (caused | symptoms) - {root, *self._model.analysis.contexts}
            }
        priors = self._model.engine.beliefs({}, sorted(caused))
        return {name: abnormal_states(variables[name], prior) for name, prior in priors.items()}
