"""The engine at its edges: extreme numbers, odd shapes, bad input, threads and restarts."""

import gc
import math
import random
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from benchmarks.harness import public_network
from benchmarks.plants import ROOT, VAGUE, breakdown, flat_table, plant
from networks.diagnostic_model import Model
from networks.engine import layout, planner, plans
from networks.engine.inference import Engine, Event, warm_up
from networks.engine.network import Decision, Gate, Network, Table, Variable
from tests.engine.test_network import COIN, COPY, network_of
from tests.oracle import Joint
from workspace.caches import ByteCache
from workspace.errors import ImpossibleEvidence, InputError, TooLarge


def binary(name, parents, rows):
    return Variable(name, ("no", "yes"), parents, Table(np.array([[1 - p, p] for p in rows]).squeeze()))


def noisy_or(name, parents, leak, strength):
    effect = np.array([[1, 0], [1 - strength, strength]])
    return Variable(name, ("no", "yes"), parents, Gate(np.array([1 - leak, leak]), (effect,) * len(parents)))


def test_hundreds_of_rare_findings_on_each_side_cancel_without_underflow():
    signs = [binary(f"for{n}", ("a",), [1e-6, 1e-3]) for n in range(301)]
    signs += [binary(f"against{n}", ("a",), [1e-3, 1e-6]) for n in range(300)]
    engine = Engine(network_of(COIN, COPY, *signs))
    answers = {sign.id: "yes" for sign in signs}
    lanes = engine.query(["a", "b"], [("b", "no")])(answers)
    np.testing.assert_allclose(lanes.beliefs, [np.array([1, 1000, 1, 1000]) / 1001, [1, 0, 1, 0]], rtol=1e-9)
    assert lanes.log_evidence == pytest.approx(300 * math.log(1e-9) + math.log(0.5 * 1.001e-3))
    assert engine.sample(answers, 500, np.random.default_rng(0), ["a"])["a"].mean() > 0.98


def test_an_answer_outweighs_any_number_of_findings_against_it():
    signs = [noisy_or(f"sign{n}", ("a", "c"), 1e-5, 0.9) for n in range(8)]
    quiet = [noisy_or(f"quiet{n}", ("a", "c"), 0.01, 0.999) for n in range(400)]
    engine = Engine(network_of(COIN, COPY, binary("c", (), [0.1]), *signs, *quiet))
    beliefs = engine.beliefs({v.id: "yes" for v in signs} | {v.id: "no" for v in quiet} | {"b": "yes"})
    assert list(beliefs["a"]) == [0, 1] and beliefs["c"][1] < 1e-100


def test_a_rare_group_and_a_rare_symptom_keep_their_precision():
    causes = [binary(f"c{n}", (), [1e-13 * (n + 1)]) for n in range(40)]
    engine = Engine(network_of(*causes, noisy_or("sign", tuple(c.id for c in causes), 0, 0.5)))
    lanes = engine.query(["c0", "sign"], [Event.any_of({"c0": ["yes"], "c2": ["yes"]})])({})
    np.testing.assert_allclose([lanes.chances[0], lanes.beliefs[0, 3]], [4e-13, 410e-13], rtol=1e-8)
    np.testing.assert_allclose(lanes.beliefs[1], [0.75, 0.25, 0.5, 0.5], rtol=1e-8)


def test_a_gate_of_two_thousand_causes_has_its_closed_form():
    causes = [binary(f"c{n}", (), [1e-4]) for n in range(2000)]
    engine = Engine(network_of(*causes, noisy_or("sign", tuple(c.id for c in causes), 0.01, 0.8)))
    others_quiet = 0.99 * (1 - 0.8e-4) ** 1999
    chance = 1 - others_quiet * (1 - 0.8e-4)
    assert engine.beliefs({})["sign"][1] == pytest.approx(chance)
    assert engine.beliefs({"sign": "yes"})["c7"][1] == pytest.approx(1e-4 * (1 - 0.2 * others_quiet) / chance)
    assert engine.cost({"sign": "yes"}).entries < 20 * 2000


def test_a_chain_of_thousands_needs_no_recursion():
    chain = [binary(f"v{n}", (f"v{n - 1}" if n else "a",), [0, 1]) for n in range(5000)]
    assert list(Engine(network_of(COIN, *chain)).beliefs({"v4999": "yes"})["a"]) == [0, 1]


def test_decisions_are_random_until_answered():
    network = network_of(binary("b", ("d",), [0.2, 0.6]), decisions={"d": Decision("d", ("wait", "act"))})
    engine = Engine(network)
    assert list(engine.beliefs({})) == ["b"]
    assert [engine.beliefs({"d": option})["b"][1] for option in (None, "act")] == pytest.approx([0.4, 0.6])


def test_variables_of_one_state_and_empty_networks():
    lone = Variable("lone", ("only",), ("a", "b"), Gate(np.ones(1), (np.ones((2, 1)),) * 2))
    child = Variable("child", ("no", "yes"), ("lone",), Table(np.array([[0.3, 0.7]])))
    beliefs = Engine(network_of(COIN, COPY, lone, child)).beliefs({"lone": "only", "b": "no"})
    np.testing.assert_allclose(beliefs.flat, [1, 0, 1, 0, 1, 0.3, 0.7])
    assert dict(Engine(Network("", {})).beliefs({})) == {}


def test_rounded_rows_are_rescaled():
    network = network_of(COIN, Variable("b", ("x", "y", "z"), ("a",), Table(np.array([[0.3333] * 3, [1, 0, 0]]))))
    assert list(Engine(network).beliefs({})["a"]) == pytest.approx([0.5, 0.5], abs=1e-12)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"answers": {"z": "no"}}, "no variable 'z'"),
        ({"answers": {"z": None}}, "no variable 'z'"),
        ({"answers": {"a": "maybe"}}, "no state 'maybe'; its states are no, yes"),
        ({"answers": {"a": ["no"]}}, "no state"),
        ({"answers": {}, "variables": ["z"]}, "no variable 'z'"),
        ({"answers": {}, "likelihoods": {"a": [1]}}, "needs 2 numbers"),
        ({"answers": {}, "likelihoods": {"a": [1, np.nan]}}, "finite"),
        ({"answers": {}, "likelihoods": {"a": [1, -1]}}, "zero or more"),
        ({"answers": {"b": "no"}, "likelihoods": {"a": [0, 0]}}, "soft evidence on a"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(InputError, match=message):
        Engine(network_of(COIN, COPY)).beliefs(**arguments)


def test_bad_samples_and_completions_are_refused():
    engine = Engine(network_of(COIN, COPY))
    with pytest.raises(TooLarge):
        engine.sample({}, 10**9, np.random.default_rng(0))
    with pytest.raises(InputError, match="position"):
        engine.chances_after(("a", "no"), {}, ["b"], [[2]])
    with pytest.raises(ImpossibleEvidence):
        engine.chances_after(("a", "no"), {"a": "no"}, ["b"], [[1]])
    with pytest.raises(ImpossibleEvidence):
        engine.sample({"a": "no", "b": "yes"}, 1, np.random.default_rng(0))


@pytest.mark.parametrize("findings", [dict.fromkeys(VAGUE[:2], "no"), dict.fromkeys(VAGUE, "yes")])
def test_a_conflict_among_many_answers_names_the_two_at_fault(findings):
    conflict = {"line0": "no", "line0_machine1_fault2": "yes"}
    with pytest.raises(ImpossibleEvidence) as refusal:
        Model.from_knowledge(plant(1000)).engine.beliefs(findings | conflict | {ROOT: "yes"})
    assert refusal.value.answers == conflict


def test_a_small_table_of_faults_agrees_with_the_full_joint():
    network = Model.from_knowledge(flat_table(12, 6)).network
    answers = {ROOT: "yes", "symptom0": "yes", "symptom1": "yes", "symptom2": "no"}
    joint = Joint(network_of(*network.variables.values()))
    beliefs = Engine(network).beliefs(answers)
    np.testing.assert_allclose(beliefs.flat, np.concatenate([joint.belief(name, answers) for name in beliefs]))


def test_a_network_too_large_for_one_plan_stays_exact_in_pieces(monkeypatch):
    network = public_network("andes")
    answers = {"GOAL_48": "true"}
    whole = Engine(network).beliefs(answers)
    monkeypatch.setattr(layout, "MAX_PLAN_WORK", 500_000)
    monkeypatch.setattr(plans, "MAX_PLAN_ENTRIES", 250_000)
    engine = Engine(network)
    pieces = engine.beliefs(answers)
    assert pieces.exact and engine.cost(answers).exact
    np.testing.assert_allclose(pieces.flat, whole.flat, atol=1e-12)


def test_threads_share_an_engine_and_a_small_cache(monkeypatch):
    knowledge = plant(150)
    rng = random.Random(0)
    truths = [breakdown(knowledge, rng)[0] for _ in range(20)] * 4
    cases = [{o.id: truth[o.id] for o in knowledge.observations[::2]} for truth in truths]
    network = Model.from_knowledge(knowledge).network
    expected = [beliefs.flat for beliefs in map(Engine(network).beliefs, cases)]
    cache = ByteCache(1 << 20, lambda plan: plan.nbytes)
    monkeypatch.setattr(planner, "PLANS", cache)
    with ThreadPoolExecutor(6) as pool:
        np.testing.assert_allclose([b.flat for b in pool.map(Engine(network).beliefs, cases)], expected, atol=1e-12)
    assert 0 < cache.used <= cache.limit


def test_threads_take_turns_with_large_plans(monkeypatch):
    monkeypatch.setattr(planner, "RESIDENT_BYTES", 0)
    monkeypatch.setattr(planner, "LARGE_PLAN_BYTES", 0)
    engine = Engine(network_of(COIN, COPY))
    run = plans.ReadyPlan.run
    running = []
    crowds = []

    def slowly(*arguments):
        running.append(None)
        time.sleep(0.01)  # lets the other threads in, if they may come
        crowds.append(len(running))
        running.pop()
        return run(*arguments)

    monkeypatch.setattr(plans.ReadyPlan, "run", slowly)
    with ThreadPoolExecutor(4) as pool:
        refusals = [pool.submit(engine.beliefs, {"a": "no", "b": "yes"}) for _ in range(2)]
        assert [each["b"][1] for each in pool.map(engine.beliefs, [{"a": "yes"}] * 8)] == [1] * 8
    assert all(isinstance(refusal.exception(), ImpossibleEvidence) for refusal in refusals)
    assert set(crowds) == {1}


def test_only_a_new_abnormal_finding_needs_a_new_plan(monkeypatch):
    engine = Model.from_knowledge(plant(150)).engine
    engine.beliefs({"noise": "yes", ROOT: "yes"})
    monkeypatch.delattr(planner, "lay_out")
    assert engine.beliefs({"noise": "yes", "heat": "no", "humid": "yes", ROOT: "yes"}).exact


def test_the_plans_of_an_engine_that_is_gone_are_dropped(monkeypatch):
    monkeypatch.setattr(planner, "PLANS", ByteCache(1 << 20, lambda plan: plan.nbytes))
    kept = Engine(network_of(COIN, COPY))
    kept.beliefs({})
    one_plan = planner.PLANS.used
    Engine(kept.network).beliefs({})
    assert planner.PLANS.used == 2 * one_plan
    gc.collect()
    Engine(kept.network)
    assert planner.PLANS.used == one_plan


RESTART = """
from numba.core import event
from networks.engine import inference, kernels
from benchmarks.plants import flat_table
from networks.diagnostic_model import Model

with event.install_recorder("numba:compile") as compiled:
    inference.warm_up()
    found = [each.compiled for each in kernels.KERNELS]
    assert found and all(len(f.signatures) == 1 for f in found), [f for f in found if len(f.signatures) != 1]
    Model.from_knowledge(flat_table(100, 20)).engine.beliefs({"symptom0": "yes"}, likelihoods={"symptom1": [1, 2]})
assert not compiled.buffer
"""


def test_a_second_process_loads_every_kernel_without_compiling():
    warm_up()
    subprocess.run([sys.executable, "-c", RESTART], check=True, timeout=120)
