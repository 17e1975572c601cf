"""A claim, what is known, and what can still be asked."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from networks.engine.inference import Engine, Event
from networks.engine.network import Floats, Network
from workspace.errors import InputError

Band = tuple[float, float]  # the lowest and highest belief, both included
Completions = NDArray[np.int16]  # axes: (completion, remaining question); entries are state indices

SEED = 1993  # every draw is seeded, so the same answers always get the same advice


@dataclass(frozen=True, eq=False)
class ProofCase:
    """`belief` is the claim's chance under the answers and the soft evidence."""

    network: Network
    engine: Engine
    claim: Event
    answers: Mapping[str, str]
    remaining: Sequence[str]
    likelihoods: Mapping[str, Floats]
    belief: float

    @cached_property
    def listed(self) -> dict[str, NDArray[np.bool_]]:
        """For each variable of the claim, which of its states are listed."""
        states = {name: self.network.variables[name].states for name in self.claim.states}
        return {name: np.array([state in listed for state in states[name]]) for name, listed in self.claim.members}

    def assuming(self, truth: bool) -> dict[str, Floats] | None:
        """The soft evidence with the claim's truth added, or None if that is an "or" of several variables."""
        any_listed = truth != self.claim.negated
        if any_listed and len(self.listed) > 1:
            return None
        known = {name: (listed == any_listed) * self.likelihoods.get(name, 1.0) for name, listed in self.listed.items()}
        return {**self.likelihoods, **known}

    def is_certain(self) -> bool:
        """Whether a belief of 0 or 1 is logically so, and not by underflow or rounding."""
        contrary = None if 0 < self.belief < 1 else self.assuming(self.belief == 0)
        if contrary is None:
            return False
        try:
            self.engine.beliefs(self.answers, (), likelihoods=contrary)
        except InputError:
            return True
        return False

    def beliefs_after(self, completions: Completions) -> Floats:
        return self.engine.chances_after(
            self.claim, self.answers, self.remaining, completions, likelihoods=self.likelihoods
        )

    def witness_like(self, fixed: Mapping[str, str], soft: Mapping[str, Floats], band: Band) -> dict[str, str] | None:
        """Draw a completion under these further answers and soft evidence; it is a witness if it leaves the band."""
        rng = np.random.default_rng(SEED)
        drawn = self.engine.sample({**self.answers, **fixed}, 1, rng, self.remaining, likelihoods=soft).states
        return self.named(drawn[0]) if outside(self.beliefs_after(drawn), band)[0] else None

    def named(self, completion: Completions) -> dict[str, str]:
        pairs = zip(self.remaining, completion.tolist(), strict=True)
        return {name: self.network.variables[name].states[state] for name, state in pairs}


def outside(beliefs: Floats, band: Band) -> NDArray[np.bool_]:
    return (beliefs < band[0]) | (beliefs > band[1])
