"""Strengths, false alarms and missing links: how the causes that were present bring about each answer."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import rel_entr

from acquisition.knowledge.slots import Slot
from consultation.control.learning.cases import UNANSWERED, CaseArrays
from consultation.control.learning.proposals import Proposal, proposal_for
from consultation.control.learning.steps import (
    MOST_STEP,
    beyond,
    chances_of,
    false_alarms_of,
    hits_and_trials,
    links_into,
    steps_of,
)
from networks.engine.network import Floats

# What the present number is worth in cases, if an expert gave it and if it is a guess.
STRENGTH_WORTH = {False: 10.0, True: 3.0}
FALSE_ALARM_WORTH = {False: 100.0, True: 30.0}
NEW_LINK_WORTH = 2.0  # of what all causes together show, as the prior of a link that nobody gave
UNSEEN = 0.5  # cases with each state, so that no state is thought impossible for want of a record
LINK_EVIDENCE = 7.0  # the log-likelihood that a missing link must gain: chance gives that about once in 10,000 pairs
LEAST_STRENGTH = 0.005  # a weaker link is not worth a place in the table
MOST_BASELINE = 0.02
ROUNDS = 40


class Draws(NamedTuple):
    """The draws of one gate. Axes of `made`: kind of case, draw. Axes of `prior`: draw, state; it holds counts."""

    made: Floats
    prior: Floats


def fitted_steps(draws: Draws, counts: Floats) -> Floats:
    """Expectation-maximisation, which shares each finding among the draws that could have produced it.

    Axes of `counts`: kind of case, state. Axes of the result: draw, abnormal state. A step whose prior is 0 stays 0.
    """
    hits, trials = hits_and_trials(counts)
    prior_hits, prior_trials = hits_and_trials(draws.prior)
    all_trials = np.maximum(prior_trials + draws.made.T @ trials, 1e-300)
    steps = np.minimum(steps_of(draws.prior), 0.9)  # from 1, it could not come down
    for _ in range(ROUNDS):
        any_fired = -np.expm1(draws.made @ np.log1p(-steps))
        shares = np.divide(hits, any_fired, out=np.zeros_like(hits), where=any_fired > 0)
        steps = np.minimum((prior_hits + steps * (draws.made.T @ shares)) / all_trials, MOST_STEP)
    return steps


class StrengthLearner:
    """A question left unasked is missing at random, as the guide chose it by earlier answers. A volunteered one is not.

    People volunteer only what is abnormal. So among cases with the same linked causes, volunteered answers count in the
    proportion in which the other cases were asked.
    """

    def __init__(self, arrays: CaseArrays) -> None:
        self._arrays = arrays
        self._analysis = arrays.analysis
        self._causes = list(self._analysis.causes)
        self._position = {cause: position for position, cause in enumerate(self._causes)}
        self._present = self._matrix(each.present for each in arrays.fault_sets)
        self._unsure = self._matrix(each.unsure for each in arrays.fault_sets)
        is_leaf = self._analysis.hierarchy.is_leaf
        self._leaves = self._matrix(list(filter(is_leaf, each.faults)) for each in arrays.fault_sets)

    def learn(self, item: str) -> list[Proposal]:
        analysis = self._analysis
        is_background = any(target in analysis.causes for _, target, _ in analysis.influences.out_of[item])
        if is_background or Slot("base", item) not in analysis.numbers:
            return []  # background is commoner among problems than in general, and a context has no number
        links = links_into(analysis, item)
        made, leaves, counts = self._tabulate(item, list(links))
        if not counts.any():
            return []
        priors = [self._prior(Slot("base", item), false_alarms_of(analysis, item), FALSE_ALARM_WORTH)]
        priors += [self._prior(Slot("strength", source, item), links[source], STRENGTH_WORTH) for source in links]
        draws = Draws(made, np.array(priors))
        by_leaf = leaves.T @ counts
        pooled = (counts.sum(axis=0) + UNSEEN) / (counts.sum() + UNSEEN * counts.shape[1])
        if links or analysis.observations[item].base is not None:
            added = self._missing(links, draws, leaves, counts)
        else:
            # Nobody has said anything of it, so any cause may show it, and the one that does so least is the baseline.
            # A high baseline is lowered, because no way in which a cause shows could go below it.
            added = np.flatnonzero(by_leaf.any(axis=1)).tolist()
            least = steps_of(np.vstack((by_leaf[added] + NEW_LINK_WORTH * pooled, pooled))).min(axis=0)
            draws.prior[0] = chances_of(np.minimum(least, MOST_BASELINE)) * (counts.sum() + FALSE_ALARM_WORTH[False])
        new_link = NEW_LINK_WORTH * chances_of(np.maximum(beyond(steps_of(pooled), steps_of(draws.prior[0])), 1e-4))
        made = np.hstack((made, leaves[:, added].toarray()))
        fitted = chances_of(fitted_steps(Draws(made, np.vstack((draws.prior, *[new_link] * len(added)))), counts))
        sources = [*links, *(self._causes[position] for position in added)]
        return self._proposals(item, sources, fitted[:, 1:], made.T @ counts.sum(axis=1))

    def _proposals(self, item: str, sources: Sequence[str], fitted: Floats, cases: Floats) -> list[Proposal]:
        analysis = self._analysis
        shown = {source: link.shows for source, _, link in analysis.influences.into[item] if link}
        proposals = [proposal_for(analysis, Slot("base", item), fitted[0], cases[0])]
        for source, values, count in zip(sources, fitted[1:], cases[1:], strict=True):
            if count >= 0.5 and (source in shown or values.sum() >= LEAST_STRENGTH):
                written = [values.sum()] if shown.get(source) else values
                proposals.append(proposal_for(analysis, Slot("strength", source, item), written, count))
        return proposals

    def _prior(self, slot: Slot, chances: Floats, worth: dict[bool, float]) -> Floats:
        return worth[self._analysis.numbers[slot].guessed] * chances

    def _missing(self, linked: Collection[str], draws: Draws, leaves: sparse.csc_array, counts: Floats) -> list[int]:
        """The leaves that show the item more often than chance allows, and have no link, not even through a heading."""
        hits, trials = hits_and_trials(counts)
        explained = -np.expm1(draws.made @ np.log1p(-fitted_steps(draws, counts)))
        seen = leaves.T @ hits
        tried = leaves.T @ trials
        expected = np.clip(leaves.T @ (trials * explained), 1e-4 * tried, MOST_STEP * tried)
        gains = rel_entr(seen, expected) + rel_entr(np.maximum(tried - seen, 0), tried - expected)
        surprising = np.flatnonzero(np.where(seen > expected, gains, 0).sum(axis=1) > LINK_EVIDENCE).tolist()
        hierarchy = self._analysis.hierarchy
        lineages = {each: {self._causes[each], *hierarchy.ancestors(self._causes[each])} for each in surprising}
        return [position for position, lineage in lineages.items() if lineage.isdisjoint(linked)]

    def _tabulate(self, item: str, sources: Sequence[str]) -> tuple[Floats, sparse.csc_array, Floats]:
        """For each kind of case: which draws were made (false alarms first), which leaves it had, and its answers."""
        arrays = self._arrays
        kind_of = arrays.fault_set_of
        leading = {source: arrays.states_of(source) for source in sources if source not in self._position}
        for states in leading.values():  # a symptom that leads to this one is unanswered, normal or abnormal
            kind_of = np.unique(3 * kind_of + np.sign(states), return_inverse=True)[1]
        example = np.empty(kind_of.max() + 1, np.int64)
        example[kind_of] = np.arange(len(kind_of))
        fault_sets = arrays.fault_set_of[example]
        positions = [self._position.get(source, 0) for source in sources]
        made = self._present[:, positions].toarray()[fault_sets]
        unsure = self._unsure[:, positions].toarray()[fault_sets]
        for source, states in leading.items():
            made[:, sources.index(source)] = states[example] > 0
            unsure[:, sources.index(source)] = states[example] == UNANSWERED
        made = np.hstack((np.ones((len(made), 1)), made))
        counts = self._fair_counts(item, kind_of, made)
        kept = np.flatnonzero(counts.any(axis=1) & ~unsure.any(axis=1))
        return made[kept], self._leaves[fault_sets[kept]], counts[kept]

    def _fair_counts(self, item: str, kind_of: np.ndarray, made: Floats) -> Floats:
        column = self._arrays.columns[item]
        counts = np.zeros((2, len(made), len(self._analysis.states[item])))
        np.add.at(counts, (column.volunteered.astype(np.int8), kind_of[column.rows], column.states), 1)
        asked, volunteered = counts
        if not volunteered.any():
            return asked
        alike = np.unique(made, axis=0, return_inverse=True)[1]
        others = np.bincount(alike, np.bincount(kind_of) - volunteered.sum(axis=1))
        share = np.divide(np.bincount(alike, asked.sum(axis=1)), others, out=np.ones(len(others)), where=others > 0)
        return asked + volunteered * share[alike, np.newaxis]

    def _matrix(self, rows: Iterable[Collection[str]]) -> sparse.csc_array:
        """Axes: fault set, cause. It is 1 where the row holds the cause."""
        pairs = [(row, self._position[cause]) for row, causes in enumerate(rows) for cause in causes]
        shape = (len(self._arrays.fault_sets), len(self._causes))
        return sparse.csc_array((np.ones(len(pairs)), np.array(pairs, np.int64).reshape(-1, 2).T), shape=shape)
