"""A network and a claim as terms over numbered variables. A gate is a chain of small terms, never one table."""

from collections.abc import Sequence

import numpy as np

from networks.engine.factors import factors_of
from networks.engine.network import Floats, Network
from networks.engine.proofs.case import ProofCase
from networks.engine.proofs.contraction import Term, Variables, sorted_term


class Terms:
    """Only the ancestors of what is claimed, known or asked; the other variables sum to 1. Answers are sliced in."""

    def __init__(self, case: ProofCase, network: Network, questions: Sequence[str]) -> None:
        present = network.variables.keys() | network.decisions.keys()
        self._case = case
        self._answers = {name: state for name, state in case.answers.items() if name in present}
        soft = [name for name in case.likelihoods if name in present and name not in self._answers]
        factors, self._sizes, self.names = factors_of(network, self._answers, [*case.listed, *questions, *soft])
        self._numbers = {name: number for number, name in enumerate(self.names)}
        self.terms = [sorted_term(*factor) for factor in factors]
        self.terms += [Term((self._numbers[name],), case.likelihoods[name]) for name in soft]
        claim, self.true_state = self._plain_claim(questions) or self._added_claim()
        self.variables = Variables(self._sizes, map(self._numbers.__getitem__, questions), claim)

    def _plain_claim(self, questions: Sequence[str]) -> tuple[int, int] | None:
        """A hidden variable of two states is its own claim, so that its children fall into groups."""
        (name, listed), *others = self._case.listed.items()
        if others or sorted(listed) != [False, True] or name in questions or name in self._answers:
            return None
        return self._numbers[name], int(listed[1] != self._case.claim.negated)

    def _added_claim(self) -> tuple[int, int]:
        """A chain of "or"s whose last link tells whether any listed state holds."""
        so_far = self._link((), np.array([1.0, 0.0]))
        for name, listed in self._case.listed.items():
            either = np.eye(2)[listed[:, np.newaxis] | np.arange(2)]  # axes: (variable, so far, now)
            if name in self._answers:
                state = self._case.network.variables[name].states.index(self._answers[name])
                so_far = self._link((so_far,), either[state])
            else:
                so_far = self._link((self._numbers[name], so_far), either)
        return so_far, int(not self._case.claim.negated)

    def _link(self, scope: tuple[int, ...], values: Floats) -> int:
        link = len(self._sizes)
        self.terms.append(Term((*scope, link), values))
        self._sizes.append(2)
        return link
