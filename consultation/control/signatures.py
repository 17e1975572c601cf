"""What each candidate would make each question answer, and so which question best tells them all apart.

Exact utilities take one propagation for each candidate, and hundreds can be in play. Here the candidates are taken to
exclude each other, so one sparse pass ranks every question. This only chooses questions: beliefs stay exact.
"""

import heapq
import math
from collections.abc import Collection, Mapping, Sequence

import numpy as np
from numba import njit
from numpy.typing import NDArray

from consultation.control.results import UtilityName
from consultation.control.suspects import Suspect
from networks.engine.gates import highest_of
from networks.engine.graph import children_of, parents_of, topological_order
from networks.engine.network import Floats, Gate, Network

Indices = NDArray[np.int64]
Flags = NDArray[np.bool_]

WORTH_A_LOOK = 0.01  # the belief at which a candidate that explains no finding is asked about


class Signatures:
    """Entry i says that with candidate `owners[i]` present, question `asked[i]` has the distribution `chances[i]`.

    Without an entry it has its `usual` one. Rows are padded with zeros to the widest question.
    """

    def __init__(
        self, network: Network, priors: Mapping[str, Floats], suspects: Sequence[Suspect], questions: Sequence[str]
    ) -> None:
        position = {name: index for index, name in enumerate(questions)}
        effects = _Effects(network, priors, position)
        entries = [
            (owner, position[name], chances, shown)
            for owner, suspect in enumerate(suspects)
            for name, (chances, shown) in effects.of_any(suspect.leaves).items()
        ]
        width = max((len(priors[name]) for name in questions), default=1)
        self.usual = _padded([priors[name] for name in questions], width)
        self.owners = np.array([entry[0] for entry in entries], np.int64)
        self.asked = np.array([entry[1] for entry in entries], np.int64)
        self.chances = _padded([entry[2] for entry in entries], width)
        self._shown = np.array([entry[3] for entry in entries])  # that the candidate itself makes it abnormal
        self._starts = np.searchsorted(self.owners, np.arange(len(suspects) + 1))
        self._priors = np.array([priors[suspect.watched[0]][1] for suspect in suspects])

    def unmasked(self, present: Flags) -> Floats:
        """For each question, the chance that none of these candidates makes it abnormal."""
        left, entries = np.ones(len(self.usual)), present[self.owners]
        np.multiply.at(left, self.asked[entries], 1 - self._shown[entries])
        return left

    def weights(self, beliefs: Floats, normal: Flags, findings: Flags) -> Floats:
        """How far each candidate is the reason for the findings. They add up to one at most.

        That is its belief, less what it would be on the normal answers alone: the chance of an unrelated second fault.
        """
        return _weights(self._starts, self.asked, self._shown, self._priors, beliefs, normal, findings)

    def weigh(self, weights: Floats, open_: Floats, utility: UtilityName) -> tuple[Floats, Floats]:
        """For each question that is `open_`: its utility, and the weight of rivals that it tells from the leader."""
        return _weigh(self._starts, self.asked, self.chances, self.usual, weights, open_, utility == "entropy")


def _padded(rows: Sequence[Floats], width: int) -> Floats:
    table = np.zeros((len(rows), width))
    for index, row in enumerate(rows):
        table[index, : len(row)] = row
    return table


class _Effects:
    """Follows one present cause through the gates, taking their parents as independent."""

    def __init__(self, network: Network, priors: Mapping[str, Floats], questions: Collection[str]) -> None:
        self._priors, self._questions = priors, questions
        parents = parents_of(network)
        self._rank = {name: index for index, name in enumerate(topological_order(parents))}
        self._children = children_of(parents)
        self._effects = {
            name: dict(zip(variable.parents, gate.effects, strict=True))
            for name, variable in network.variables.items()
            if isinstance(gate := variable.distribution, Gate) and not gate.descending
        }

    def of_any(self, leaves: Sequence[str]) -> dict[str, tuple[Floats, float]]:
        """For each question that they touch: its distribution, and the chance that they make it abnormal."""
        shares = np.array([self._priors[leaf][1] for leaf in leaves]) + 1e-300
        shifts: dict[str, Floats] = {}
        shown: dict[str, float] = {}
        for leaf, share in zip(leaves, (shares / shares.sum()).tolist(), strict=True):
            draws = self._draws(leaf)
            given = self._backgrounds(leaf) | {name: highest_of(self._priors[name], draws[name]) for name in draws}
            for name, chances in given.items():
                shifts[name] = shifts.get(name, 0) + share * (chances - self._priors[name])
                shown[name] = shown.get(name, 0) + (share * (1 - draws[name][0]) if name in draws else 0)
        return {name: (np.maximum(self._priors[name] + shift, 0), shown[name]) for name, shift in shifts.items()}

    def _draws(self, leaf: str) -> dict[str, Floats]:
        """The state that the leaf alone would give each question below it."""
        draws, waiting = {leaf: np.array([0.0, 1.0])}, [(0, leaf)]
        while waiting:
            name = heapq.heappop(waiting)[1]
            for child in self._children[name]:
                if child not in self._effects or not (child in self._questions or self._children[child]):
                    continue
                draw = draws[name] @ self._effects[child][name]
                if child not in draws:
                    heapq.heappush(waiting, (self._rank[child], child))
                draws[child] = highest_of(draws[child], draw) if child in draws else draw
        return {name: draw for name, draw in draws.items() if name in self._questions and draw[0] < 1}

    def _backgrounds(self, leaf: str) -> dict[str, Floats]:
        """Bayes' rule for each parent that can be asked."""
        given = {}
        for name, effect in self._effects.get(leaf, {}).items():
            if name in self._questions and (idle := self._priors[name] @ effect[:, 0]) > 0:
                joint = self._priors[name] * np.maximum(1 - self._priors[leaf][0] * effect[:, 0] / idle, 0)
                if joint.any():
                    given[name] = joint / joint.sum()
        return given


@njit(cache=True, nogil=True, error_model="numpy")
def _weights(
    starts: Indices, asked: Indices, shown: Floats, priors: Floats, beliefs: Floats, normal: Flags, findings: Flags
) -> Floats:
    weights, related = beliefs.copy(), np.zeros(len(beliefs), np.bool_)
    if findings.any():
        for owner in range(len(beliefs)):
            anyway = priors[owner]
            for entry in range(starts[owner], starts[owner + 1]):
                if normal[asked[entry]]:
                    anyway *= 1 - shown[entry]
                related[owner] |= findings[asked[entry]] and shown[entry] > 0
            anyway /= anyway + 1 - priors[owner]
            weights[owner] = max(0.0, beliefs[owner] - anyway) / (1 - anyway) if anyway < 1 else 0.0
        weights *= related | (weights >= min(WORTH_A_LOOK, weights.max() / 4))
    return weights / max(1.0, weights.sum())


@njit(cache=True, nogil=True, error_model="numpy")
def _weigh(
    starts: Indices, asked: Indices, chances: Floats, usual: Floats, weights: Floats, open_: Floats, entropy: bool
) -> tuple[Floats, Floats]:
    """The utility is the weighted distance of each candidate's distribution from the mixture of them all.

    What the weights leave of one goes to a cause elsewhere, under which every question is as usual.
    """
    mixture, untouched, values = usual.copy(), np.ones(len(usual)), np.zeros(len(usual))
    in_play, leader = np.flatnonzero(weights), weights.argmax()
    for owner in in_play:
        for entry in range(starts[owner], starts[owner + 1]):
            untouched[asked[entry]] -= weights[owner]
            for state in range(usual.shape[1]):
                mixture[asked[entry], state] += weights[owner] * (chances[entry, state] - usual[asked[entry], state])
    # Each rival first counts as usual everywhere, and its own entries then correct that.
    rivals = weights.sum() - weights[leader] + min(max(0.0, 1 - weights.sum()), weights[leader])
    leading, apart = usual.copy(), np.zeros(len(usual))
    for entry in range(starts[leader], starts[leader + 1]):
        leading[asked[entry]] = chances[entry]
        apart[asked[entry]] = _distance(chances[entry], usual[asked[entry]], False) / 2
    exposed = rivals * apart
    for owner in in_play:
        for entry in range(starts[owner], starts[owner + 1]):
            question = asked[entry]
            if open_[question]:
                values[question] += weights[owner] * _distance(chances[entry], mixture[question], entropy)
                if owner != leader:
                    own = _distance(chances[entry], leading[question], False) / 2
                    exposed[question] += weights[owner] * (own - apart[question])
    for question in np.flatnonzero(values):
        values[question] += max(0.0, untouched[question]) * _distance(usual[question], mixture[question], entropy)
    # The sign of a leader with little weight sets it apart from all the rest, and yet will seldom show.
    return np.where(values > 1e-12, values * open_, 0.0), np.minimum(exposed, 1 - untouched) * open_


@njit(cache=True, nogil=True, error_model="numpy")
def _distance(given: Floats, plain: Floats, entropy: bool) -> float:
    total = 0.0
    for state in range(len(given)):
        if not entropy:
            total += abs(given[state] - plain[state])
        elif given[state] > 0 and plain[state] > 0:
            total += given[state] * math.log2(given[state] / plain[state])
    return total
