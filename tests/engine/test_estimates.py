"""Past the memory limit the engine samples, and says so."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.plants import ROOT, VAGUE, flat_table, plant
from networks.diagnostic_model import Model
from networks.engine import layout
from networks.engine.inference import Engine, Event
from tests.consulting.samples import example
from tests.engine.test_inference import flat_beliefs, where
from tests.oracle import Joint, answers_for, networks, random_network
from workspace.errors import TooLarge


def sampling(function):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(layout, "MAX_PLAN_WORK", 0)
        return function()


@pytest.mark.parametrize("seed", range(30))
def test_estimates_are_near_the_full_joint(seed):
    """Plain seeds: a rare estimate misses any tolerance, and Hypothesis's examples change with unrelated code."""
    rng = np.random.default_rng(seed)
    network = random_network(rng, rng.integers(2, 9), zeros=rng.choice([0, 0.2, 0.5]))
    joint = Joint(network)
    case = dict(zip(joint.names, rng.choice(np.argwhere(joint.table)), strict=True))
    answers = {name: joint.states[name][state] for name, state in case.items() if rng.random() < 0.3}
    members = {name: [str(rng.choice(joint.states[name]))] for name in joint.names if rng.random() < 0.3}
    event = Event(Event.any_of(members).members, negated=rng.random() < 0.5)
    soft = {name: rng.choice([1, 0.3, 0, 7], len(joint.states[name])) for name in joint.names if rng.random() < 0.15}
    for name, weights in soft.items():
        weights[case[name]] = 1  # so that the evidence is possible
    table = joint.weighted(answers, soft)
    lanes = sampling(lambda: Engine(network).query(joint.names, [event])(answers, soft))
    part = table * where(joint, event)
    assert not lanes.exact
    assert lanes.log_evidence == pytest.approx(np.log(table.sum()), abs=0.3)
    assert lanes.chances[0] == pytest.approx(part.sum() / table.sum(), abs=0.04)
    np.testing.assert_allclose(lanes.beliefs[0], flat_beliefs(table, joint, joint.names), atol=0.04)
    if lanes.chances[0] > 0.2:
        np.testing.assert_allclose(lanes.beliefs[1], flat_beliefs(part, joint, joint.names), atol=0.06)


@settings(max_examples=20)
@given(networks(), st.data())
def test_sampled_cases_are_possible(network, data):
    joint = Joint(network)
    answers = data.draw(answers_for(network))
    samples = sampling(lambda: Engine(network).sample(answers, 50, np.random.default_rng(0)))
    assert not samples.exact and joint.weighted(answers)[tuple(samples.states.T)].all()


def test_an_event_moves_the_estimates_of_its_ancestors():
    network = example("cardiac.bif").network

    def infarction_given_pain():
        return Engine(network).query(["M"], [Event.of("P", "true")])({}).beliefs

    np.testing.assert_allclose(sampling(infarction_given_pain), infarction_given_pain(), atol=0.02)


def test_a_plant_is_estimated_near_its_exact_beliefs():
    network = Model.from_knowledge(plant(200, seed=1)).network
    answers = {ROOT: "yes", "line1_gauge2": "yes"} | dict.fromkeys(VAGUE[:6], "yes") | dict.fromkeys(VAGUE[6:], "no")
    exact = Engine(network).beliefs(answers)
    estimate = sampling(lambda: Engine(network).beliefs(answers))
    assert exact.exact and not estimate.exact
    np.testing.assert_allclose(estimate.flat, exact.flat, atol=0.04)
    assert estimate.log_evidence == pytest.approx(exact.log_evidence, abs=0.7)


def test_a_models_plain_beliefs_say_when_they_are_estimates():
    model = Model.from_knowledge(flat_table(12, 6))
    with pytest.warns(UserWarning, match="sampled estimates"):
        sampling(lambda: model.beliefs({"symptom0": "yes"}))


def test_thirty_shared_symptoms_give_a_repeatable_estimate_that_never_claims_certainty():
    network = Model.from_knowledge(flat_table(400, 30)).network
    answers = {f"symptom{number}": "yes" for number in range(30)}
    engine = Engine(network)
    beliefs = engine.beliefs(answers)
    assert not beliefs.exact and not engine.cost(answers).exact and engine.cost().exact
    assert all(0 < beliefs[name][1] < 1 for name in beliefs if name not in answers)
    assert list(beliefs["symptom0"]) == [0, 1]
    np.testing.assert_array_equal(beliefs.flat, Engine(network).beliefs(dict(reversed(answers.items()))).flat)
    with pytest.raises(TooLarge):
        engine.chances_after(Event.of("fault0", "yes"), answers, ["fault1"], [[0]])
