"""The extreme odds of a claim, from groups of terms that are independent given it: their log-odds add."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from networks.engine.limits import BRANCHING_COMPLETIONS, BRANCHING_DEPTH, PROOF_TABLE_ENTRIES
from networks.engine.proofs.branch_and_bound import Found, Listing
from networks.engine.proofs.budget import Budget, GaveUp
from networks.engine.proofs.contraction import Contraction, Picks, Term, Variables, connected, relevant

NOTHING = Found(-math.inf, -math.inf, None)


class Effort(NamedTuple):
    stage: int = 0  # which of PROOF_TABLE_ENTRIES the terms are contracted up to
    fixed: int = 0  # how many answers the last resort has fixed
    most_fixed: int = BRANCHING_DEPTH


class Problem:
    """Terms contracted and then split into groups. Both sides of the claim share that work."""

    def __init__(self, terms: Sequence[Term], variables: Variables, budget: Budget, effort: Effort) -> None:
        terms = Contraction(relevant(terms, variables), variables, PROOF_TABLE_ENTRIES[effort.stage], budget).run()
        self._impossible = not all(term.values.any() for term in terms)
        parts = connected(terms, lambda variable: variable != variables.claim)
        # A part that does not touch the claim can only be impossible, which matters once answers have been fixed.
        parts = [part for part in parts if effort.fixed or any(variables.claim in term.scope for term in part)]
        self._groups = [Group(part, variables, effort) for part in parts]
        self._groups.sort(key=lambda group: (not group.solved, group.completions))
        self.solved = all(group.solved for group in self._groups)

    def maximise(self, side: int, bar: float, enough: float, budget: Budget) -> Found:
        """The highest log-odds of the claim's state `side` if they pass `bar`, or any that pass `enough`."""
        if self._impossible:
            return NOTHING
        bound = value = 0.0
        picks: Picks = {}
        for group in self._groups:
            if group is self._groups[-1] and value < math.inf:
                found = group.maximise(side, bar - value, enough - value, budget)
            else:
                found = group.maximise(side, -math.inf, math.inf, budget)
            if found.bound == -math.inf:
                return NOTHING
            bound = bound + found.bound
            value = value + found.value
            if found.picks is None:
                return Found(bound, -math.inf, None)
            picks |= found.picks
        return Found(bound, value, picks if value > bar else None)


class Group:
    """Terms that hang together apart from the claim. Solved by the cheapest method that fits in memory."""

    def __init__(self, terms: Sequence[Term], variables: Variables, effort: Effort) -> None:
        self._terms = terms
        self._variables = variables
        self._effort = effort
        used = {variable for term in terms for variable in term.scope}
        self._chosen = sorted(used & variables.chosen)
        self.completions = variables.entries(self._chosen)
        self.solved = len(terms) == 1 and used - variables.chosen == {variables.claim}
        self._contracted: Problem | None = None

    def maximise(self, side: int, bar: float, enough: float, budget: Budget) -> Found:
        if self.solved:
            return self._read_off(side)
        if not self._contracted:
            listing = Listing.of(self._terms, self._variables)
            if listing:
                return listing.maximise(side, bar, enough, budget)
            stage = self._effort.stage + 1
            if stage == len(PROOF_TABLE_ENTRIES):
                return self._branch(side, bar, enough, budget)
            self._contracted = Problem(self._terms, self._variables, budget, self._effort._replace(stage=stage))
        return self._contracted.maximise(side, bar, enough, budget)

    def _read_off(self, side: int) -> Found:
        scope, values = self._terms[0]
        sides = np.moveaxis(values, scope.index(self._variables.claim), 0).reshape(2, -1)
        possible = np.flatnonzero(sides[side])
        if not len(possible):
            return NOTHING
        with np.errstate(divide="ignore"):
            odds = np.log(sides[side, possible]) - np.log(sides[1 - side, possible])
        states = np.unravel_index(possible[odds.argmax()], [self._variables.sizes[v] for v in self._chosen])
        return Found(float(odds.max()), float(odds.max()), dict(zip(self._chosen, map(int, states), strict=True)))

    def _branch(self, side: int, bar: float, enough: float, budget: Budget) -> Found:
        """The last resort is the paper's enumeration: try each answer to one question, and contract the rest again."""
        if (
            not self._chosen
            or self.completions > BRANCHING_COMPLETIONS
            or self._effort.fixed >= self._effort.most_fixed
        ):
            raise GaveUp
        variable = max(self._chosen, key=self._variables.sizes.__getitem__)
        best = NOTHING
        for state in range(self._variables.sizes[variable]):
            terms = [_fixed(term, variable, state) for term in self._terms]
            rest = Problem(terms, self._variables, budget, self._effort._replace(fixed=self._effort.fixed + 1))
            found = rest.maximise(side, max(bar, best.value), enough, budget)
            best = best._replace(bound=max(best.bound, found.bound))
            if found.picks is not None:
                best = Found(best.bound, found.value, found.picks | {variable: state})
                if found.value > enough:
                    return best._replace(bound=math.inf)
        return best


def _fixed(term: Term, variable: int, state: int) -> Term:
    if variable not in term.scope:
        return term
    axis = term.scope.index(variable)
    return Term(term.scope[:axis] + term.scope[axis + 1 :], np.asarray(term.values.take(state, axis)))
