"""The short way through a small network gives what a full query gives, or declines."""

import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from benchmarks.harness import public_network
from benchmarks.plants import flat_table
from consultation.control.guide import Guide
from networks.diagnostic_model import Model
from networks.engine.inference import Engine, Event
from workspace.errors import ImpossibleEvidence, InputError


def prepared(engine, variables, events):
    query = engine.query(variables, events)
    query({})
    return query


@pytest.mark.parametrize("name", ["asia", "alarm", "insurance"])
@pytest.mark.parametrize("event_count", range(5))
def test_each_lane_is_the_belief_with_its_event_as_an_answer(name, event_count):
    engine = Engine(public_network(name))
    variables = engine.network.variables
    rng = random.Random(event_count)
    for seed in range(8):
        asked = rng.sample(list(variables), 4)
        answers = engine.sample({}, 1, np.random.default_rng(seed), asked).case(0)
        events = [(each, rng.choice(variables[each].states)) for each in rng.sample(list(variables), event_count)]
        direct = prepared(engine, variables, events).direct()
        assert direct.run({}) and direct.run(answers)
        plain = engine.beliefs(answers)
        np.testing.assert_allclose(direct.beliefs[0], plain.flat, atol=1e-12)
        for (variable, state), lane, chance in zip(events, direct.beliefs[1:], direct.chances, strict=True):
            assert chance == pytest.approx(plain[variable][variables[variable].states.index(state)], abs=1e-12)
            expected = engine.beliefs(answers | {variable: state}) if chance else plain
            np.testing.assert_allclose(lane, expected.flat, atol=1e-12)


def test_it_declines_findings_that_need_a_plan_of_their_own():
    engine = Model.from_knowledge(flat_table(100, 20)).engine
    query = prepared(engine, ["symptom1"], [])
    direct = query.direct()
    assert not direct.run({"symptom0": "yes"})
    assert direct.run({"symptom0": "no"})
    np.testing.assert_allclose(direct.beliefs, query({"symptom0": "no"}).beliefs)
    assert prepared(engine, ["symptom1"], [("symptom0", "yes")]).direct() is None


def test_any_of_several_has_no_short_way():
    event = Event.any_of({"tub": ["yes"], "lung": ["yes"]})
    assert prepared(Engine(public_network("asia")), ["xray"], [event]).direct() is None


@pytest.mark.parametrize("utility", ["linear", "entropy"])
def test_a_guide_ranks_and_refuses_alike_the_first_time_and_later(utility):
    network = public_network("asia")

    def new_guide():
        questions = ["xray", "dysp", "smoke", "either", "tub"]
        return Guide(Model.from_network(network), ("lung", "yes"), observables=questions, utility=utility, costs=costs)

    costs = {"xray": 4}
    used = new_guide()
    used.rank({})
    for answers in ({}, {"xray": "yes"}, {"xray": None, "dysp": "no"}):
        assert used.rank(answers) == new_guide().rank(answers)
    with pytest.raises(ImpossibleEvidence):
        used.rank({"tub": "yes", "either": "no"})
    with pytest.raises(InputError, match="no state"):
        used.rank({"xray": "maybe"})


def test_threads_that_share_a_guide_get_their_own_rankings():
    model = Model.from_network(public_network("alarm"))
    guide = Guide(model, ("HYPOVOLEMIA", "TRUE"))
    cases = [{}, {"BP": "LOW"}, {"CVP": "HIGH", "BP": "HIGH"}]
    expected = [Guide(model, ("HYPOVOLEMIA", "TRUE")).rank(answers) for answers in cases]
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(guide.rank, cases * 200)) == expected * 200
