"""A Bayesian network or influence diagram as plain, immutable data."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.int64]
Flags = NDArray[np.bool_]
Answers = Mapping[str, str | None]  # variable -> state; None is "don't know"
Kind = Literal["diagnosis", "background", "symptom", "test", "auxiliary"]


@dataclass(frozen=True, eq=False)
class Table:
    """Pr(variable | parents). Axes: each parent in order, then the variable."""

    probabilities: Floats

    @property
    def arrays(self) -> tuple[Floats, ...]:
        return (self.probabilities,)


@dataclass(frozen=True, eq=False)
class Gate:
    """Leaky noisy-MAX: the variable takes the highest of independent draws, one for the leak and one per parent.

    `leak` has axis (state), and `effects[i]` has axes (state of parent i, state); each row sums to 1.
    The first state is the lowest, or the last one if `descending`.
    """

    leak: Floats
    effects: tuple[Floats, ...]
    descending: bool = False

    @property
    def arrays(self) -> tuple[Floats, ...]:
        return (self.leak, *self.effects)


@dataclass(frozen=True, eq=False)
class Product:
    """A utility that is a product with one vector per parent, so that many parents need no table."""

    factors: tuple[Floats, ...]


@dataclass(frozen=True, eq=False)
class Variable:
    """A chance variable. Its parents are chance variables or decisions."""

    id: str
    states: tuple[str, ...]
    parents: tuple[str, ...]
    distribution: Table | Gate
    label: str = ""
    state_labels: tuple[str, ...] = ()
    kind: Kind = "auxiliary"
    observable: bool = False
    fault_states: tuple[str, ...] = ()  # of a diagnosis: the states that mean "present"
    question: str = ""
    cost: float = 1.0
    asked_first: bool = False  # its file wants it answered before anything else
    added: bool = False  # by a correction, so that its marks say nothing about the other variables


@dataclass(frozen=True, eq=False)
class Decision:
    """A choice among `states`. Its parents are what is known when it is made."""

    id: str
    states: tuple[str, ...]
    parents: tuple[str, ...] = ()
    label: str = ""
    state_labels: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Utility:
    """One term of the total utility. A table's axes are the parents in order."""

    id: str
    parents: tuple[str, ...]
    values: Floats | Product
    label: str = ""


@dataclass(frozen=True, eq=False)
class Network:
    """Each mapping is keyed by id, in the file's order. Ids are unique across all three."""

    name: str
    variables: Mapping[str, Variable]
    decisions: Mapping[str, Decision] = field(default_factory=dict)
    utilities: Mapping[str, Utility] = field(default_factory=dict)
