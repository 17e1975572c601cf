import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from acquisition.knowledge.slots import Slot
from benchmarks import learning as benchmark
from benchmarks.plants import plant
from consultation.control.learning import Case, draw_counts, propose
from networks.diagnostic_model import Model
from tests.differential.samples import example, model_of, pump
from tests.knowledge.samples import cause, item, link


def learnt(model, cases):
    return {str(each.slot): each.proposed for each in propose(model, cases)}


def test_numbers_approach_those_that_generated_the_outcomes():
    knowledge = plant(12)
    world, believed = Model.from_knowledge(knowledge), Model.from_knowledge(benchmark.misjudged(knowledge))
    cases = list(benchmark.consultations(world, believed, 2000))
    before, some, many = (benchmark.errors(world, believed, cases[:count]) for count in (0, 150, 2000))
    assert before[0] > some[0] > many[0] < 1.15
    assert before[1] > some[1] > many[1] < 0.06


def test_the_experts_values_hold_against_a_few_cases_and_give_way_to_many():
    case = Case({"wobble": "no"}, ["coupling"])
    assert learnt(pump(), [case])["strength:coupling:wobble"] == pytest.approx((9.5 / 11,), abs=1e-3)
    assert learnt(pump(), [case] * 500)["strength:coupling:wobble"][0] < 0.02
    assert propose(pump(), []) == []


def test_rates_stay_rare_although_every_case_has_a_problem():
    model = model_of([cause("a", base=0.001), cause("b", base=0.001)])
    rates = learnt(model, [Case({}, ["a"])] * 750 + [Case({}, ["b"])] * 250)
    assert rates == {"base:a": pytest.approx((0.0015,), rel=0.01), "base:b": pytest.approx((0.0005,), rel=0.01)}


def test_volunteered_symptoms_do_not_inflate_a_strength():
    model = model_of([cause("a")], [item("s", base=0.001)], [link("a", "s", strength=0.9)])
    # It shows in 500 of 1,000 cases, and is volunteered in 400 of them. One in five of the others is asked.
    cases = [Case({"s": "yes"}, ["a"], ["s"])] * 400 + [Case({"s": "yes"}, ["a"])] * 20
    cases += [Case({"s": "no"}, ["a"])] * 100 + [Case({}, ["a"])] * 480
    assert learnt(model, cases)["strength:a:s"] == pytest.approx((0.5,), abs=0.025)


def test_graded_symptoms_and_background_are_learnt():
    def lamp(dim, extra):
        observations = [item("light", states=["bright", "dim", "off"], base=[0.05, 0.02]), item("old", base=0.3)]
        links = [link("flat", "light", strength=[dim, 0.2]), link("flat", "old", "background", strength=extra)]
        return model_of([cause("flat", base=0.04 - 0.3 * extra), cause("fuse", base=0.02)], observations, links)

    samples = lamp(0.7, 0.1).engine.sample({"problem": "yes"}, 4000, np.random.default_rng(0))
    cases = [
        Case(
            {name: truth[name] for name in ("light", "old")[: 1 + number % 2]},
            [c for c in ("flat", "fuse") if truth[c] == "yes"],
        )
        for number, truth in enumerate(map(samples.case, range(4000)))
    ]
    found = learnt(lamp(0.3, 0.02), cases)
    assert found["strength:flat:light"] == pytest.approx((0.7, 0.2), abs=0.03)
    assert found["strength:old:flat"] == pytest.approx((0.1,), rel=0.1)
    assert found["base:flat"] == pytest.approx((0.01,), rel=0.2)


def test_none_of_these_raises_the_rate_of_something_not_listed():
    assert learnt(pump(), [Case({}, [])] * 20)["base:problem"][0] > 0.005


def test_a_vague_outcome_says_nothing_of_the_causes_under_it():
    assert not {"base:bearing", "base:coupling"} & learnt(pump(), [Case({}, ["drive"])] * 100).keys()


def test_what_the_model_no_longer_has_or_an_engineer_replaced_is_passed_over():
    assert propose(pump(), [Case({"heat": "yes"}, ["gone"])] * 50) == []
    assert propose(pump(), [Case({"gone": "yes", "heat": "warm"}, ["seal"])] * 50)[0].slot.quantity == "base"
    slots = [each.slot for each in propose(example("agv.json"), [Case({}, ["heavy_rpm", "actuator"])] * 50)]
    assert Slot("base", "actuator") in slots
    assert Slot("base", "heavy_rpm") not in slots


@given(st.integers(0, 1000), st.integers(1, 3), st.integers(2, 4))
def test_expected_counts_equal_those_from_every_combination_of_draws(seed, count, size):
    rng = np.random.default_rng(seed)
    draws, seen = rng.dirichlet(np.ones(size), count), rng.integers(0, 9, size)
    joint = np.zeros((size, count, size))
    for states in itertools.product(range(size), repeat=count):
        joint[max(states), range(count), states] += draws[range(count), states].prod()
    expected = np.einsum("h,hds->ds", seen / joint[:, 0].sum(1), joint)
    assert draw_counts(draws, seen) == pytest.approx(expected)
