"""The expected utility of each option, one decision at a time."""

import math
from collections.abc import Iterable, Mapping
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from acquisition.knowledge.schema import CONTINUE
from networks.engine.decisions_policy import best_policy
from networks.engine.gates import state_position
from networks.engine.joint_beliefs import joint_beliefs, propagations
from networks.engine.limits import MAX_UTILITY_QUERIES
from networks.engine.network import Answers, Floats, Network, Product, Utility
from workspace.errors import ImpossibleEvidence, InputError, TooLarge

if TYPE_CHECKING:
    from networks.engine.inference import Engine

Likelihoods = Mapping[str, Floats]


def option_utilities(
    engine: "Engine",
    answers: Answers,
    decisions: Iterable[str] | None = None,
    *,
    likelihoods: Likelihoods | None = None,
) -> dict[str, dict[str, float]]:
    """{decision: {option: total expected utility}} under the answers.

    Each other decision stays at its option in `answers`, or else at Continue. Those that have no such option follow
    the best policy. An option under which the answers are impossible is left out.
    """
    network = engine.network
    soft = likelihoods or {}
    given = {name: state for name, state in answers.items() if state is not None}
    resting = {name: CONTINUE for name, decision in network.decisions.items() if CONTINUE in decision.states}
    setting = resting | given
    unset = network.decisions.keys() - setting.keys()
    causal = {parent for variable in network.variables.values() for parent in variable.parents}
    at_rest = cache(lambda: _Expectation(engine, setting, soft, causal))
    found = {}

    def total(chosen: dict[str, str]) -> float:
        if unset - chosen.keys():
            return best_policy(network, chosen, likelihoods=soft).expected_utility
        return _Expectation(engine, chosen, soft, causal).total

    for name in network.decisions if decisions is None else decisions:
        if name not in network.decisions:
            raise InputError(f"The model has no decision {name!r}")
        options = network.decisions[name].states
        if not unset and name not in causal:
            found[name] = dict(zip(options, at_rest().by_option(name).tolist(), strict=True))
            continue
        found[name] = {}
        for option in options:
            try:
                found[name][option] = total(setting | {name: option})
            except ImpossibleEvidence:
                if option == options[-1] and not found[name]:
                    raise
    return found


class _Expectation:
    """The utilities under one option for every decision, and what changing any one of those options would gain."""

    def __init__(self, engine: "Engine", setting: dict[str, str], likelihoods: Likelihoods, causal: set[str]) -> None:
        self._engine = engine
        self._likelihoods = likelihoods
        self._network: Network = engine.network
        self._known = {name: state_position(self._network, name, state) for name, state in setting.items()}
        self._answers = {name: s for name, s in setting.items() if name in causal or name in self._network.variables}
        # One propagation serves every utility that has a single open parent.
        open_ = (p for utility in self._network.utilities.values() for p in utility.parents if p not in self._known)
        self._beliefs = engine.beliefs(self._answers, dict.fromkeys(open_), likelihoods=likelihoods)
        self.total, self._gains = self._evaluate()

    def by_option(self, decision: str) -> Floats:
        """Right only for a decision with no chance variable below it."""
        return self.total + self._gains[decision]

    def _evaluate(self) -> tuple[float, dict[str, Floats]]:
        total = 0.0
        gains = {name: np.zeros(len(d.states)) for name, d in self._network.decisions.items()}
        for utility in self._network.utilities.values():
            values = utility.values
            value, by_option = (
                self._product(utility, values) if isinstance(values, Product) else self._table(utility, values)
            )
            total += value
            for decision, utilities in by_option.items():
                gains[decision] += utilities - value
        return total, gains

    def _table(self, utility: Utility, table: Floats) -> tuple[float, dict[str, Floats]]:
        open_ = [parent for parent in utility.parents if parent not in self._known]
        joint = self._joint(utility, open_)

        def expected(free: str) -> Floats:
            """With a last axis for the options of `free`."""
            kept = [parent for parent in utility.parents if parent == free or parent in open_]
            part = table[tuple(slice(None) if parent in kept else self._known[parent] for parent in utility.parents)]
            return joint @ (np.moveaxis(part, kept.index(free), -1) if free else part).reshape(joint.size, -1)

        decisions = (parent for parent in utility.parents if parent in self._network.decisions)
        return float(expected("")[0]), {decision: expected(decision) for decision in decisions}

    def _joint(self, utility: Utility, names: list[str]) -> Floats:
        if len(names) == 1:
            return self._beliefs[names[0]]
        if propagations(self._network, names) > MAX_UTILITY_QUERIES:
            raise TooLarge(f"{utility.id} depends on too many unanswered variables at once")
        return joint_beliefs(self._engine, names, self._answers, likelihoods=self._likelihoods).ravel()

    def _product(self, utility: Utility, product: Product) -> tuple[float, dict[str, Floats]]:
        factors = dict(zip(utility.parents, product.factors, strict=True))
        open_ = {name: factor for name, factor in factors.items() if name not in self._known}
        fixed = {name: float(factor[self._known[name]]) for name, factor in factors.items() if name not in open_}
        before = self._mean_product(utility, open_)
        others = {}
        for name, value in fixed.items():  # the product of all but one, without dividing by a zero
            others[name] = before
            before *= value
        after = 1.0
        for name, value in reversed(fixed.items()):
            others[name] *= after
            after *= value
        return before, {name: factors[name] * rest for name, rest in others.items() if name in self._network.decisions}

    def _mean_product(self, utility: Utility, factors: dict[str, Floats]) -> float:
        """A product of factors of one sign is a likelihood, whose mean is the chance of that soft evidence."""
        if len(factors) <= 1:
            return math.prod(float(self._beliefs[name] @ factor) for name, factor in factors.items())
        mixed = [name for name, factor in factors.items() if factor.min() < 0 < factor.max()]
        if 2 ** len(mixed) > MAX_UTILITY_QUERIES:
            raise TooLarge(f"{utility.id} depends on too many unanswered variables at once")
        if mixed:
            parts = (factors | {mixed[0]: part(factors[mixed[0]], 0)} for part in (np.maximum, np.minimum))
            return sum(self._mean_product(utility, part) for part in parts)
        scales = {name: float(factor[np.abs(factor).argmax()]) for name, factor in factors.items()}
        if not all(scales.values()):
            return 0.0
        soft = {name: self._likelihoods.get(name, 1) * np.abs(f / scales[name]) for name, f in factors.items()}
        return math.prod(scales.values()) * self._chance(soft)

    def _chance(self, soft: Likelihoods) -> float:
        try:
            after = self._engine.beliefs(self._answers, [], likelihoods={**self._likelihoods, **soft}).log_evidence
        except TooLarge:
            raise
        except InputError:  # the answers are known to be possible, so it is the soft evidence that is not
            return 0.0
        return math.exp(after - self._beliefs.log_evidence)
