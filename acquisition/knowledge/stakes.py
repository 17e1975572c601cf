"""How much hangs on each number. Worked out from the table alone, so that it is quick at any size."""

from typing import NamedTuple

from acquisition.knowledge.analysis import Analysis
from acquisition.knowledge.slots import Slot


class Stake(NamedTuple):
    diagnosis: float
    advice: float


def stakes_of(analysis: Analysis) -> dict[Slot, Stake]:
    return {slot: Stake(1, 0) for slot in analysis.numbers}
