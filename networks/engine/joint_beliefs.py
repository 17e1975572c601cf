"""The joint belief in a few variables, by the chain rule."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from networks.engine.encoding import Likelihoods
from networks.engine.events import EventLike
from networks.engine.gates import states_of
from networks.engine.network import Answers, Floats, Network

if TYPE_CHECKING:
    from networks.engine.inference import Engine


def propagations(network: Network, names: Sequence[str]) -> int:
    """About how many `joint_beliefs` needs: one for each combination of all the variables but the largest."""
    return math.prod(sorted(len(states_of(name, network)) for name in names)[:-1])


def joint_beliefs(
    engine: "Engine",
    names: Sequence[str],
    answers: Answers,
    events: Sequence[EventLike] = (),
    likelihoods: Likelihoods | None = None,
) -> Floats:
    """Axes: the lanes of a query (the answers alone, then with each event), then each name, none of them answered."""
    states = {name: states_of(name, engine.network) for name in names}
    order = sorted(names, key=lambda name: len(states[name]))
    queries = [engine.query([name], events) for name in order]

    def given(depth: int, known: Answers) -> Floats:
        name, *rest = order[depth:]
        beliefs = queries[depth](known, likelihoods).beliefs
        if not rest:
            return beliefs
        joint = np.zeros([*beliefs.shape, *(len(states[each]) for each in rest)])
        for position in np.flatnonzero(beliefs[0]):
            joint[:, position] = (given(depth + 1, {**known, name: states[name][position]}).T * beliefs[:, position]).T
        return joint

    joint = given(0, answers) if names else np.ones(1 + len(events))
    return joint.transpose(0, *(1 + order.index(name) for name in names))
