"""Kernels that run as plain Python give what the compiled ones give."""

import random
import threading
from contextlib import contextmanager

import numpy as np
import pytest

from benchmarks.harness import public_network
from benchmarks.plants import breakdown, flat_table, plant
from consultation.control.guide import Guide
from consultation.control.utility import DIRECT_UTILITIES
from networks.diagnostic_model import Model
from networks.engine import kernels, plans
from networks.engine.encoding import NO_LIKELIHOODS, Encoding, integers
from networks.engine.estimation import Estimator
from networks.engine.inference import Engine
from networks.engine.kernels import Kernel
from networks.engine.kernels.propagation import propagate
from networks.engine.network import Network, Table, Variable
from workspace.errors import ImpossibleEvidence


@contextmanager
def nothing_compiled():
    """Yields the names of the kernels that have run uncompiled."""
    ran = set()
    run_uncompiled = kernels.run_uncompiled

    def noting(function, arguments):
        ran.add(function.__name__)
        return run_uncompiled(function, arguments)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Kernel, "preparer", threading.Thread())
        patch.setattr(Kernel, "ready", False)
        patch.setattr(kernels, "run_uncompiled", noting)
        patch.setattr(plans.PROPAGATE, "call", propagate)
        patch.setattr(DIRECT_UTILITIES, "call", DIRECT_UTILITIES.kernel)
        yield ran


def assert_same_uncompiled(results, *kernel_names):
    expected = results()
    with nothing_compiled() as ran:
        found = results()
    assert set(kernel_names) <= ran
    for one, other in zip(found, expected, strict=True):
        np.testing.assert_allclose(one, other, rtol=1e-9, atol=1e-12)


@pytest.mark.parametrize("knowledge", [plant(25), flat_table(40, 12)], ids=["plant", "flat table"])
def test_beliefs_lanes_and_draws_on_gates(knowledge):
    network = Model.from_knowledge(knowledge).network
    truth, fault = breakdown(knowledge, random.Random(0))
    answers = {each.id: truth[each.id] for each in knowledge.observations[::2]}

    def results():
        engine = Engine(network)
        lanes = engine.query(network.variables, [(fault, "yes")])(answers)
        return lanes.beliefs, lanes.chances, engine.sample(answers, 5, np.random.default_rng(0)).states

    assert_same_uncompiled(results, "select", "triangulate", "contract", "wire", "calibrate", "propagate", "draw")


def test_beliefs_on_tables():
    network = public_network("alarm")
    assert_same_uncompiled(lambda: [Engine(network).beliefs({"BP": "LOW", "HR": "HIGH"}).flat], "propagate")


@pytest.mark.parametrize("name", ["linear", "entropy"])
def test_rankings(name):
    model = Model.from_network(public_network("alarm"))

    def results():
        guide = Guide(model, ("HYPOVOLEMIA", "TRUE"), utility=name)
        return [[value for _, value in guide.rank(answers)] for answers in ({}, {"BP": "LOW"})]

    assert_same_uncompiled(results, "_utilities")


def copied_coin(chance):
    coin = Variable("a", ("no", "yes"), (), Table(np.array([1 - chance, chance])))
    return Network("", {"a": coin, "b": Variable("b", ("no", "yes"), ("a",), Table(np.eye(2)))})


def test_tiny_chances_and_impossible_answers():
    assert_same_uncompiled(lambda: [Engine(copied_coin(1e-200)).beliefs({"b": "yes"}).flat], "absorb", "weigh")
    with nothing_compiled(), pytest.raises(ImpossibleEvidence):
        Engine(copied_coin(0.5)).beliefs({"a": "no", "b": "yes"})


def test_sampled_estimates():
    encoding = Encoding(copied_coin(0.3))

    def results():
        codes = encoding.codes({"b": "yes"})
        return [Estimator(encoding).cases(integers([0]), codes, NO_LIKELIHOODS, 20, np.random.default_rng(0))]

    assert_same_uncompiled(results, "list_arcs", "draw_forward", "sweep")


def test_large_arrays_wait_for_the_compiled_kernel(monkeypatch):
    monkeypatch.setattr(kernels, "MAX_UNCOMPILED_BYTES", 0)
    beliefs = []
    asking = threading.Thread(target=lambda: beliefs.append(Engine(copied_coin(0.3)).beliefs({})["b"][1]))
    with nothing_compiled() as ran:
        with Kernel.compiling_elsewhere:
            asking.start()
            asking.join(0.2)
            assert not beliefs
        asking.join()
    assert beliefs == [pytest.approx(0.3)] and not ran
