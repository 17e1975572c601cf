"""What the engine answers. `exact` is False when the numbers are sampled estimates."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from networks.engine.kernels.arrays import States
from networks.engine.network import Floats


class Lanes(NamedTuple):
    """Row 0 of `beliefs` is under the answers, and row 1 + k also under event k (as row 0, if that is impossible)."""

    beliefs: Floats
    chances: Floats  # of each event, under the answers
    log_evidence: float
    exact: bool = True


class Beliefs(Mapping[str, Floats]):
    """Each variable's probabilities in the order of its states. `flat` holds them all, end to end."""

    def __init__(self, columns: Mapping[str, slice], lanes: Lanes) -> None:
        self._columns = columns
        self.flat: Floats = lanes.beliefs[0]
        self.log_evidence = lanes.log_evidence
        self.exact = lanes.exact

    def __getitem__(self, variable: str) -> Floats:
        return self.flat[self._columns[variable]]

    def __iter__(self) -> Iterator[str]:
        return iter(self._columns)

    def __len__(self) -> int:
        return len(self._columns)


@dataclass(frozen=True, eq=False)
class Samples:
    """`states[case, column]` is the position of the state of `variables[column]`."""

    variables: tuple[str, ...]
    state_names: tuple[tuple[str, ...], ...]
    states: States
    exact: bool = True

    def __getitem__(self, variable: str) -> States:
        return self.states[:, self._columns[variable]]

    def case(self, number: int) -> dict[str, str]:
        drawn = zip(self.variables, self.state_names, self.states[number].tolist(), strict=True)
        return {variable: names[state] for variable, names, state in drawn}

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {variable: column for column, variable in enumerate(self.variables)}


class Cost(NamedTuple):
    """The size of exact inference. Where that passes the limits, `exact` is False and the sizes include zeros."""

    entries: float
    width: float  # the largest product, as a number of two-state variables
    bytes: float
    exact: bool
