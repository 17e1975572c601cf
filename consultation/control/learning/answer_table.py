"""The chance of every recorded answer under each fault alone, for weighing cases against faults."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy import sparse

from acquisition.knowledge.analysis import Analysis
from consultation.control.learning.cases import CaseArrays
from consultation.control.learning.steps import chances_of, combined, false_alarms_of, links_into, steps_of
from networks.engine.network import Floats


class AnswerTable:
    """A place is one state of one item. Item `i` has the places `starts[i]:starts[i + 1]`.

    `analysis` has the same observations as that of the arrays, but may have other numbers.
    """

    def __init__(self, arrays: CaseArrays, analysis: Analysis) -> None:
        self._arrays = arrays
        self._analysis = analysis
        observations = analysis.observations
        self.items = [item for item in arrays.columns if item in observations and not observations[item].context]
        self.sizes = np.array([len(analysis.states[item]) for item in self.items], np.int64)
        self.starts = np.concatenate(([0], self.sizes.cumsum()))
        self.places = dict(zip(self.items, map(slice, self.starts[:-1], self.starts[1:]), strict=True))

    @cached_property
    def answers(self) -> sparse.csr_array:
        """Axes: case, place. It is 1 at each answer."""
        columns = [self._arrays.columns[item] for item in self.items]
        rows = np.concatenate([np.empty(0, np.int32), *(column.rows for column in columns)])
        starts = self.starts[:-1].tolist()
        places = [column.states.astype(np.int32) + start for column, start in zip(columns, starts, strict=True)]
        ones = np.ones(len(rows), np.float32)
        shape = (len(self._arrays), self.starts[-1])
        return sparse.csr_array((ones, (rows, np.concatenate([rows[:0], *places]))), shape=shape)

    def chances(self, faults: Sequence[str]) -> Floats:
        """Axes: fault, place. A fault acts by its own links and by those of its headings."""
        under: dict[str, list[int]] = {}
        for row, fault in enumerate(faults):
            for cause in (fault, *self._analysis.hierarchy.ancestors(fault)):
                under.setdefault(cause, []).append(row)
        chances = np.empty((len(faults), self.starts[-1]))
        for item, places in self.places.items():
            steps = np.tile(steps_of(false_alarms_of(self._analysis, item)), (len(faults), 1))
            for source, given in links_into(self._analysis, item).items():
                if source in under:
                    steps[under[source]] = combined(steps[under[source]], steps_of(given))
            chances[:, places] = chances_of(steps)
        return chances

    def normalised(self, counts: Floats) -> Floats:
        """So that the places of each item add up to 1. The last axis is the place."""
        return counts / np.repeat(np.add.reduceat(counts, self.starts[:-1], axis=-1), self.sizes, axis=-1)


def log_fits(answers: sparse.csr_array, chances: Floats, shares: Floats) -> Floats:
    """Axes: case, fault. The logarithm of the chance of the fault together with the case's answers."""
    return answers @ np.log(np.maximum(chances, 1e-9)).T + np.log(np.maximum(shares, 1e-300))
