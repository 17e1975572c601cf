"""A distribution over ordered states, as the chance of each state given that no later one holds.

A gate gives the latest state that any of its draws gives. In these terms that is one independent "or" for each abnormal
state: 1 - step = prod(1 - each draw's step). So draws can be combined and taken apart state by state. The last axis of
`chances` and `counts` is the state, and that of `steps` is the abnormal state.
"""

import numpy as np

from acquisition.knowledge.analysis import Analysis
from acquisition.knowledge.slots import Slot
from networks.engine.network import Floats
from networks.translation.variables import draw

MOST_STEP = 1 - 1e-9  # so that logarithms stay finite


def hits_and_trials(counts: Floats) -> tuple[Floats, Floats]:
    return counts[..., 1:], counts.cumsum(axis=-1)[..., 1:]


def steps_of(chances: Floats) -> Floats:
    hits, trials = hits_and_trials(chances)
    return np.minimum(hits / np.maximum(trials, 1e-300), MOST_STEP)


def chances_of(steps: Floats) -> Floats:
    below = np.cumprod(1 - steps[..., ::-1], axis=-1)[..., ::-1]
    return np.diff(below, prepend=0, append=1, axis=-1)


def combined(first: Floats, second: Floats) -> Floats:
    return np.minimum(1 - (1 - first) * (1 - second), MOST_STEP)


def beyond(whole: Floats, part: Floats) -> Floats:
    """What must be combined with `part` to give `whole`. It is 0 where the part is already more."""
    return np.maximum(whole - part, 0) / (1 - part)


def false_alarms_of(analysis: Analysis, item: str) -> Floats:
    return np.array(draw(analysis.numbers[Slot("base", item)].values))


def links_into(analysis: Analysis, item: str) -> dict[str, Floats]:
    """By source, the chances that its link gives each state."""
    into = analysis.influences.into[item]
    return {source: np.array(draw(analysis.strengths(link))) for source, _, link in into if link}
