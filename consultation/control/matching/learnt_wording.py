"""Wording learnt from records: a complaint points to causes, and those to what a person would then notice."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from acquisition.knowledge.analysis import Analysis


class LearntWording:
    def __init__(self, analysis: Analysis, places: Mapping[str, int]) -> None:
        self._analysis = analysis
        self._count = len(places)
        tree = analysis.hierarchy
        self._leaves = [cause for cause in tree.order if not tree.children[cause]]
        self._priors = np.array([analysis.priors[leaf] for leaf in self._leaves])
        rows = []
        for number, leaf in enumerate(self._leaves):
            strengths: dict[int, float] = {}
            for cause in (leaf, *tree.ancestors(leaf)):
                for influence in analysis.influences.out_of[cause]:
                    if influence.link and influence.target in places:
                        strengths.setdefault(places[influence.target], sum(analysis.strengths(influence.link)))
            rows += [(number, place, strength) for place, strength in strengths.items()]
        links = np.array(rows).reshape(-1, 3)
        self._causes, self._places = links[:, :2].T.astype(np.intp)
        self._strengths = links[:, 2]

    def rises(self, text: str) -> NDArray[np.float64]:
        """For each question, by how much the text raises the chance of an abnormal answer."""
        ratios = self._analysis.complaint_ratios(text)
        weights = self._priors * [ratios.get(leaf, 1.0) for leaf in self._leaves]
        if not ratios or not weights.any():
            return np.zeros(self._count)
        change = weights / weights.sum() - self._priors / self._priors.sum()
        return np.bincount(self._places, change[self._causes] * self._strengths, self._count).astype(np.float64)
