import random
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.plants import breakdown, plant
from networks.diagnostic_model import Model
from networks.engine import sensitivity
from networks.engine.events import Event
from networks.engine.gates import states_of
from networks.engine.inference import Engine
from networks.engine.network import Gate, Table
from networks.engine.sensitivity import sensitivities
from tests.formats.models import diagrams
from tests.oracle import Joint, answers_for, networks


def with_number(network, name, row_states, state, value):
    """The network with one number set, and the rest of its row scaled."""
    variable = network.variables[name]
    arrays = [array.copy() for array in variable.distribution.arrays]
    gate = variable.distribution if isinstance(variable.distribution, Gate) else None
    array = arrays[1 + variable.parents.index(*row_states)] if gate and row_states else arrays[0]
    row = array[tuple(states_of(parent, network).index(each) for parent, each in row_states.items())]
    position = variable.states.index(state)
    row *= (1 - value) / (1 - row[position])
    row[position] = value
    distribution = Gate(arrays[0], tuple(arrays[1:]), gate.descending) if gate else Table(array)
    return replace(network, variables={**network.variables, name: replace(variable, distribution=distribution)})


def every_number(network):
    for name, variable in network.variables.items():
        gate = isinstance(variable.distribution, Gate)
        sources = [(), *zip(variable.parents)] if gate else [variable.parents]
        for parents, array in zip(sources, variable.distribution.arrays, strict=True):
            for *row, state in np.argwhere((array > 0) & (array < 1)):
                if not gate or state != (len(variable.states) - 1 if variable.distribution.descending else 0):
                    row_states = {p: states_of(p, network)[s] for p, s in zip(parents, row, strict=True)}
                    yield name, row_states, variable.states[state], array[*row, state]


@settings(max_examples=40)
@given(networks(max_variables=5, max_parents=3) | diagrams(4), st.data())
def test_each_bar_equals_recomputation_and_none_is_missing(network, data):
    answers = data.draw(answers_for(network))
    target = data.draw(st.sampled_from(list(network.variables)))

    def belief(*number):
        return Joint(with_number(network, *number)).belief(target, answers)[1]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sensitivity, "MAX_HELPER_ENTRIES", data.draw(st.sampled_from([10_000, 10])))
        bars = sensitivities(Engine(network), (target, "s1"), answers, limit=10_000, factor=3)
    for bar in bars:
        number = bar.variable, bar.given, bar.state
        assert bar.high_value / (1 - bar.high_value) == pytest.approx(3 * bar.value / (1 - bar.value))
        expected = [belief(*number, value) for value in (bar.low_value, bar.value, bar.high_value)]
        assert [bar.at_low, bar.belief, bar.at_high] == pytest.approx(expected, abs=1e-10)
    swings = [bar.swing for bar in bars]
    assert swings == sorted(swings, reverse=True)
    for *number, p in every_number(network):
        swing = abs(belief(*number, 3 * p / (1 + 2 * p)) - belief(*number, p / (3 - 2 * p)))
        assert np.isclose([0, *swings], swing, rtol=0, atol=1e-10).any()


def test_bars_on_a_plant_equal_recomputation_for_a_group_of_causes():
    knowledge = plant(50)
    model = Model.from_knowledge(knowledge)
    (truth, _) = breakdown(knowledge, random.Random(1))
    answers = {"plant": "yes"} | {observation.id: truth[observation.id] for observation in knowledge.observations[::3]}
    event = Event.any_of({cause.id: ["yes"] for cause in knowledge.causes[-5:]})
    bars = sensitivities(model.engine, event, answers, limit=5)
    assert len(bars) == 5
    for bar in bars:
        changed = Engine(with_number(model.network, bar.variable, bar.given, bar.state, bar.high_value))
        assert changed.query([], [event])(answers).chances[0] == pytest.approx(bar.at_high, rel=1e-8)
