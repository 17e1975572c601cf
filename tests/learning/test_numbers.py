import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from acquisition.knowledge.slots import Slot
from benchmarks import learning as benchmark
from benchmarks.plants import plant
from consultation.control.learning import Case, LearningCancelled, RepairTried, learn_from, propose
from consultation.control.learning.steps import chances_of, combined, steps_of
from networks.diagnostic_model import Model
from tests.differential.samples import example, model_of, pump
from tests.knowledge.samples import action, cause, item, link


def learnt(model, cases):
    return {str(each.slot): each.proposed for each in propose(model, cases)}


def test_numbers_approach_those_that_generated_the_outcomes():
    knowledge = plant(12)
    world, believed = Model.from_knowledge(knowledge), Model.from_knowledge(benchmark.misjudged(knowledge))
    cases = list(benchmark.consultations(world, believed, 3000))
    before, some, many = (benchmark.errors(world, believed, cases[:count]) for count in (0, 150, 3000))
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


@given(st.integers(0, 1000), st.integers(2, 4))
def test_combining_steps_gives_the_later_of_two_draws(seed, size):
    first, second = np.random.default_rng(seed).dirichlet(np.ones(size), 2)
    expected = np.zeros(size)
    for one, other in itertools.product(range(size), repeat=2):
        expected[max(one, other)] += first[one] * second[other]
    assert chances_of(combined(steps_of(first), steps_of(second))) == pytest.approx(expected, abs=1e-7)


def shown_in(count, total, name, causes, **answers):
    return [Case({name: "yes" if number < count else "no", **answers}, causes) for number in range(total)]


def test_false_alarms_come_from_the_cases_without_a_linked_cause():
    cases = shown_in(100, 1000, "wobble", ["seal"]) + shown_in(100, 1000, "wobble", ["gasket"])
    found = learnt(pump(), cases)
    assert found["base:wobble"] == pytest.approx((0.1,), abs=0.01)
    assert "strength:seal:wobble" not in found


def test_a_missing_link_is_proposed_and_chance_alone_proposes_none():
    cases = shown_in(60, 100, "wobble", ["seal"]) + shown_in(1, 200, "wobble", ["gasket"])
    new = [proposal for proposal in propose(pump(), cases) if not proposal.current]
    assert [proposal.slot for proposal in new] == [Slot("strength", "seal", "wobble")]
    assert new[0].proposed == pytest.approx((0.6,), abs=0.02)
    assert Model.from_knowledge(learn_from(pump(), cases).knowledge).numbers[new[0].slot].values == new[0].proposed


def test_an_experts_zero_stays_whatever_the_cases_say():
    model = model_of(
        [cause("never", base=0), cause("part"), cause("a", "part"), cause("b"), cause("c", base=0)],
        [item("s"), item("sure", base=0), item("old", base=0.3)],
        [link("part", "s", strength=0), link("b", "sure"), link("c", "old", "background", strength=0.05)],
        [action("useless", {"b": 0})],
    )
    cases = shown_in(90, 100, "s", ["a"], sure="yes") + shown_in(0, 100, "s", ["c"], old="no")
    cases += [Case({}, ["never"]), Case({}, ["b"], repairs=[RepairTried("useless", True)])] * 100
    numbers = Model.from_knowledge(learn_from(model, cases).knowledge).numbers
    zeros = ["base:never", "base:c", "base:sure", "strength:part:s", "success:useless:b"]
    assert [numbers[Slot.parse(slot)].value for slot in zeros] == [0] * len(zeros)
    assert Slot("strength", "a", "s") not in numbers


def test_a_cause_of_one_model_has_its_rate_among_that_models_jobs_and_no_other():
    size = item("size", context=True, states=["small", "large"])
    model = model_of([cause("a", base=0.001, only_when={"size": ["small"]}), cause("b", base=0.001)], [size])
    cases = [Case({"size": "small"}, ["a"]), Case({"size": "small"}, ["b"])] * 200
    cases += [Case({"size": "large"}, ["b"])] * 400
    lesson = learn_from(model, [*cases, *[Case({"size": "large"}, ["a"])] * 50])
    assert lesson.passed_over == 50
    after = Model.from_knowledge(lesson.knowledge)
    assert after.numbers[Slot("base", "a")].value == pytest.approx(0.001, rel=0.05)
    assert after.beliefs({"size": "large", "problem": "yes"})["a"]["yes"] == 0


def test_a_link_that_shows_one_state_keeps_one_number():
    model = model_of([cause("a")], [item("s", states=["ok", "low", "high"])], [link("a", "s", shows="high")])
    cases = [Case({"s": "high"}, ["a"]), Case({"s": "ok"}, ["a"])] * 200
    assert learnt(model, cases)["strength:a:s"] == pytest.approx((0.5,), abs=0.02)


def test_a_symptom_that_leads_to_another_takes_the_credit_for_it():
    model = model_of([cause("a")], [item("ice"), item("drip")], [link("a", "ice"), link("ice", "drip")])
    cases = shown_in(120, 400, "drip", ["a"], ice="yes") + shown_in(0, 400, "drip", ["a"], ice="no")
    found = learnt(model, cases)
    assert found["strength:ice:drip"] == pytest.approx((0.3,), abs=0.02)
    assert "strength:a:drip" not in found


def test_repair_times_and_successes_are_learnt():
    repairs = [RepairTried("new_seal", number < 60, 20) for number in range(100)]
    found = learnt(pump(), [Case({}, ["seal"], repairs=[repair, RepairTried("rewire", False)]) for repair in repairs])
    assert found["action_cost:new_seal"] == pytest.approx((2015 / 103,), rel=0.01)
    assert found["success:new_seal:seal"] == pytest.approx((69.5 / 110,), rel=0.01)
    assert "success:rewire:short" not in found


def test_an_experts_bound_moves_to_where_the_causes_part():
    reading = item("heat", states=["ok", "high"], ranges={"ok": [None, 50], "high": [50, None]})
    model = model_of([cause("a"), cause("b")], [reading], [link("a", "heat")])
    rng = np.random.default_rng(0)
    cases = [Case({"heat": number}, ["a"]) for number in rng.uniform(70, 90, 200)]
    cases += [Case({"heat": number}, ["b"]) for number in rng.uniform(30, 70, 200)]
    (moved,) = learn_from(model, cases).ranges
    assert moved.proposed["ok"][1] == moved.proposed["high"][0] == pytest.approx(70, abs=1)
    assert not learn_from(model, cases[:3] + cases[-3:]).ranges


def test_doubt_follows_the_share_of_unlisted_faults():
    listed = [Case({"wobble": "yes"}, ["coupling"])] * 210
    assert learn_from(pump(), listed).doubt < 0.03
    assert learn_from(pump(), listed + [Case({}, [])] * 90).doubt == pytest.approx(0.3, abs=0.1)
    assert learn_from(pump(), listed[:10]).doubt is None


def test_cancelled_learning_proposes_nothing():
    cases = [Case({"wobble": "no"}, ["coupling"])] * 100
    assert propose(pump(), cases, monitor=lambda done: done > 0.5) == []
    with pytest.raises(LearningCancelled):
        learn_from(pump(), cases, monitor=lambda done: done > 0.6)
