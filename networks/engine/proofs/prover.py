"""Prove that no completion moves a belief out of a band, or find one that does."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from networks.engine.graph import d_connected, parents_of
from networks.engine.network import Network
from networks.engine.proofs.budget import Budget, GaveUp
from networks.engine.proofs.case import Band, ProofCase
from networks.engine.proofs.decomposition import Effort, Problem
from networks.engine.proofs.relaxation import Neighbourhoods
from networks.engine.proofs.terms import Terms
from workspace.errors import TooLarge

MARGIN = 1e-10  # in log-odds: far more than rounding can add up to, so a proof must clear the band's edge by it
FEW_QUESTIONS = 20  # so few are solved at once, however large the network
SMALL_NETWORK = 100  # variables
# Rough costs of the steps that cannot be interrupted: a pass over the graph, and making the terms.
PASS_SECONDS_PER_ARC = 2e-6
TERM_SECONDS_PER_ARC = 1e-5
RELAXATION_SHARE = 0.25  # of the time left, for each relaxation


@dataclass
class ProofResult:
    """`low` and `high` hold for every completion. Neither `proven` nor a `witness` means that nothing was shown."""

    low: float = 0.0
    high: float = 1.0
    proven: bool = False
    witness: dict[str, str] | None = None


class Odds:
    """The claim's odds in one network, as a problem in which an adversary picks the answers to `questions`."""

    def __init__(self, case: ProofCase, network: Network, questions: Sequence[str], budget: Budget) -> None:
        budget.check(ahead=TERM_SECONDS_PER_ARC * sum(len(variable.parents) for variable in network.variables.values()))
        terms = Terms(case, network, questions)
        self._network = network
        self._names = terms.names
        self._true = terms.true_state
        self._variables = terms.variables
        effort = Effort() if network is case.network else Effort(most_fixed=0)  # a relaxation must be cheap
        self.problem = Problem(terms.terms, self._variables, budget, effort)

    def push(self, truth: bool, edge: float, budget: Budget) -> tuple[float, dict[str, str] | None]:
        """A bound on the chance that the claim has this truth, and answers that take it past `edge`, if any may."""
        bar = math.log(edge / (1 - edge)) if edge < 1 else math.inf
        found = self.problem.maximise(self._true if truth else 1 - self._true, bar - 2 * MARGIN, bar + MARGIN, budget)
        bound = 1 / (1 + math.exp(min(-found.bound - MARGIN, 700)))
        if found.picks is None:
            return bound, None
        picks = {self._names[v]: state for v, state in self._variables.unbundled(found.picks).items()}
        return bound, {name: self._network.variables[name].states[state] for name, state in picks.items()}


class Prover:
    """For one network. Thread-safe."""

    def __init__(self, network: Network) -> None:
        self._parents = parents_of(network)
        self._arcs = sum(map(len, self._parents.values()))
        self._neighbourhoods = Neighbourhoods(network)

    def can_start(self, budget: Budget) -> bool:
        """Whether there is time for one pass over the network."""
        return budget.left > PASS_SECONDS_PER_ARC * self._arcs

    def is_small(self, case: ProofCase) -> bool:
        return len(case.remaining) <= FEW_QUESTIONS and len(self._parents) <= SMALL_NETWORK

    def bearing(self, case: ProofCase) -> list[str]:
        """The remaining questions that are not d-separated from the claim. With none, no completion moves it."""
        parents = self._parents | {f"{name}\0soft": (name,) for name in case.likelihoods}
        given = [*case.answers, *(parents.keys() - self._parents.keys())]
        connected = d_connected(parents, case.listed.keys() - case.answers.keys(), given)
        return [name for name in case.remaining if name in connected]

    def prove(self, case: ProofCase, band: Band, budget: Budget) -> ProofResult:
        if case.remaining and not self.can_start(budget):
            return ProofResult()
        if not case.remaining or case.is_certain() or not self.bearing(case):
            return ProofResult(case.belief, case.belief, proven=True)
        outcome = ProofResult()
        edges = {truth: edge for truth, edge in ((True, band[1]), (False, 1 - band[0])) if edge < 1}
        for network, questions in self._networks(case):
            whole = network is case.network
            with suppress(GaveUp, FloatingPointError, TooLarge):
                share = budget if whole else budget.share(RELAXATION_SHARE)
                with np.errstate(under="raise"):  # a false zero could hide a witness
                    partial = _tighten(outcome, edges, Odds(case, network, questions, share), share)
                if whole and partial is not None:
                    outcome.witness = case.witness_like(partial, case.likelihoods, band)
            if not edges or budget.spent:
                break
        outcome.proven = not edges
        return outcome

    def _networks(self, case: ProofCase) -> Iterator[tuple[Network, Sequence[str]]]:
        if len(case.remaining) > FEW_QUESTIONS:
            remaining = set(case.remaining)
            for network, picked in self._neighbourhoods.around(case.listed, case.answers, remaining, case.likelihoods):
                yield network, list(dict.fromkeys([*picked, *filter(remaining.__contains__, network.variables)]))
        yield case.network, case.remaining


def _tighten(outcome: ProofResult, edges: dict[bool, float], odds: Odds, budget: Budget) -> dict[str, str] | None:
    """Remove each edge that is proven to hold. Returns the answers that pass one, if any do."""
    passing = None
    for truth in (True, False):
        if odds.problem.solved or (truth in edges and passing is None):
            bound, answers = odds.push(truth, edges.get(truth, 1.0), budget)
            if truth:
                outcome.high = min(outcome.high, bound)
            else:
                outcome.low = max(outcome.low, 1 - bound)
            if answers is None:
                edges.pop(truth, None)
            elif passing is None:
                passing = answers
    return passing
