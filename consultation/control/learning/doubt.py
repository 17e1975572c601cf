"""The guide's doubt: the value under which cases that were held back get the truest beliefs."""

from collections.abc import Container

import numpy as np
from scipy.special import logsumexp

from consultation.control.learning.answer_table import AnswerTable, log_fits
from consultation.control.learning.cases import CaseArrays
from networks.engine.explanation_table import WRONG_ANSWERS

DOUBTS = (0.005, 0.01, 0.02, 0.03, 0.05, 0.07, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5)
DOUBT_WORTH = 10.0  # of the present doubt, in cases


def best_doubt(held_back: CaseArrays, described: Container[str], current: float) -> float:
    """Doubt is both the share of unlisted faults and the allowance for wrong answers, so both have a say.

    A case counts as unlisted unless it has a cause that was `described`, by experts or by the other cases.
    """
    analysis = held_back.analysis
    hierarchy = analysis.hierarchy
    unlisted = sum(not any(cause in described for cause in case.causes) for case in held_back.cases)
    leaves = [leaf for leaf in hierarchy.leaves if analysis.priors[leaf]]
    position = {leaf: column for column, leaf in enumerate(leaves)}
    is_true = np.zeros((len(held_back), len(leaves)), bool)
    for row, case in enumerate(held_back.cases):
        if len(case.causes) == 1 and case.causes[0] in hierarchy:
            is_true[row, [position[leaf] for leaf in hierarchy.subtree(case.causes[0]) if leaf in position]] = True
    rows = np.flatnonzero(is_true.any(axis=1))
    table = AnswerTable(held_back, analysis)
    chances = table.chances(leaves)
    others = np.repeat(table.sizes - 1, table.sizes)
    rates = np.array([analysis.priors[leaf] for leaf in leaves])
    as_unlisted = unlisted + DOUBT_WORTH * current
    as_listed = len(held_back) - unlisted + DOUBT_WORTH * (1 - current)

    def fit(doubt: float) -> float:
        wrong = WRONG_ANSWERS * doubt
        fits = log_fits(table.answers[rows], chances * (1 - wrong) + (1 - chances) * wrong / others, rates)
        truth = logsumexp(fits, b=is_true[rows], axis=1) - logsumexp(fits, axis=1) if len(rows) else np.zeros(1)
        return float(truth.sum() + as_unlisted * np.log(doubt) + as_listed * np.log1p(-doubt))

    return max(DOUBTS, key=fit)
