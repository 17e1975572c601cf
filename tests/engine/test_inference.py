"""The engine against the full joint distribution, on each kind of plan that it can choose."""

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from networks.engine import planner, plans, query
from networks.engine.inference import Engine, Event
from networks.engine.kernels.propagation import DELICATE
from tests.oracle import Joint, answers_for, networks
from workspace.errors import ImpossibleEvidence

SETTINGS = {
    "whole": [],
    "gates left out": [(planner, "WHOLE_WORK", 0)],
    "sliced and pruned": [
        (planner, "WHOLE_WORK", 0),
        (planner, "RESIDENT_BYTES", 0),
        (planner, "GOOD_ENOUGH", 0),
        (planner, "BUILD_COST", 0.01),
    ],
    "in pieces": [
        (planner, "RESIDENT_BYTES", 0),
        (planner, "GOOD_ENOUGH", 0),
        (planner, "BUILD_COST", 0.01),
        (planner, "WORTH_HALVING", 0),
        (planner, "HALVING_GAIN", 0),
        (planner, "HALVING_RISK", 1000),
    ],
    "logarithms": [(planner, "WHOLE_WORK", 0), (plans, "calibrate", lambda *_: DELICATE)],
    "lane by lane": [(planner, "WHOLE_WORK", 0), (plans, "LANE_BYTES", 0), (query, "RARE", 1)],
}


@pytest.fixture(params=SETTINGS, autouse=True)
def kind_of_plan(request, monkeypatch):
    for setting in SETTINGS[request.param]:
        monkeypatch.setattr(*setting)


def some_of(data, items, **bounds):
    return data.draw(st.lists(st.sampled_from(list(items)), unique=True, **bounds))


def an_event(data, joint):
    listed = {name: some_of(data, joint.states[name], min_size=1) for name in some_of(data, joint.names, max_size=3)}
    return Event(Event.any_of(listed).members, negated=data.draw(st.booleans()))


def where(joint, event):
    none = joint.weighted({}, {n: [s not in states for s in joint.states[n]] for n, states in event.members}) > 0
    return none if event.negated else ~none


def flat_beliefs(table, joint, names):
    axes = list(range(table.ndim))
    return np.concatenate([[], *(np.einsum(table, axes, [joint.names.index(n)]) for n in names)]) / table.sum()


def assert_same(got, expected):
    np.testing.assert_allclose(got, expected, atol=1e-9)
    assert not np.any(np.asarray(got)[np.asarray(expected) == 0]), "what is impossible must be exactly zero"


@settings(max_examples=35)
@given(networks(max_variables=9), st.data())
def test_beliefs_are_those_of_the_full_joint(network, data):
    joint = Joint(network)
    engine = Engine(network)
    for answers in (data.draw(answers_for(network)) for _ in range(3)):
        beliefs = engine.beliefs(answers)
        assert beliefs.exact and list(beliefs) == joint.names
        assert beliefs.log_evidence == pytest.approx(np.log(joint.chance(answers)), abs=1e-9)
        for name in joint.names:
            assert_same(beliefs[name], joint.belief(name, answers))


@settings(max_examples=35)
@given(networks(), st.data())
def test_lanes_give_beliefs_under_each_event_and_soft_evidence(network, data):
    joint = Joint(network)
    answers = data.draw(answers_for(network))
    names = some_of(data, joint.names)
    events = [an_event(data, joint) for _ in range(3)]
    weights = st.sampled_from([1, 0.3, 0, 7])
    soft = {n: [data.draw(weights) for _ in joint.states[n]] for n in some_of(data, joint.names, max_size=2)}
    table = joint.weighted(answers, soft)
    assume(table.any())
    lanes = Engine(network).query(names, events)(answers, soft)
    assert lanes.log_evidence == pytest.approx(np.log(table.sum()), abs=1e-9)
    assert_same(lanes.beliefs[0], flat_beliefs(table, joint, names))
    for event, chance, beliefs in zip(events, lanes.chances, lanes.beliefs[1:], strict=True):
        part = table * where(joint, event)
        assert_same(chance, part.sum() / table.sum())
        assert_same(beliefs, flat_beliefs(part if part.any() else table, joint, names))


@settings(max_examples=35)
@given(networks(min_variables=5), st.data())
def test_impossible_answers_are_refused_with_a_minimal_conflict(network, data):
    joint = Joint(network)
    answers = data.draw(answers_for(network, possible=False))
    try:
        Engine(network).beliefs(answers)
    except ImpossibleEvidence as error:
        assert error.answers.items() <= answers.items() and joint.chance(error.answers) == 0
        assert all(joint.chance({**error.answers, name: None}) > 0 for name in error.answers)
    else:
        assert joint.chance(answers) > 0


@settings(max_examples=35)
@given(networks(max_variables=5), st.data())
def test_samples_follow_the_posterior(network, data):
    joint = Joint(network)
    answers = data.draw(answers_for(network))
    samples = Engine(network).sample(answers, 20_000, np.random.default_rng(0))
    counts = np.zeros(joint.table.shape)
    np.add.at(counts, tuple(samples.states.T), 1)
    posterior = joint.marginal(joint.names, answers)
    np.testing.assert_allclose(counts / 20_000, posterior, atol=0.016)
    assert not counts[posterior == 0].any() and answers.items() <= samples.case(0).items()


@settings(max_examples=35)
@given(networks(), st.data())
def test_chances_after_completions(network, data):
    joint = Joint(network)
    answers = data.draw(answers_for(network))
    engine = Engine(network)
    event = an_event(data, joint)
    samples = engine.sample(answers, 6, np.random.default_rng(0), some_of(data, joint.names))
    tables = [joint.weighted(answers | samples.case(number)) for number in range(6)]
    expected = [table[where(joint, event)].sum() / table.sum() for table in tables]
    assert_same(engine.chances_after(event, answers, samples.variables, samples.states), expected)
