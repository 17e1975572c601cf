import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import ascertain
from benchmarks.plants import plant
from networks.engine.inference import Engine
from networks.formats import second_opinion as module
from networks.formats.second_opinion import second_opinion
from tests.formats.test_writers import wide_network
from tests.oracle import answers_for, networks


def pgmpy_belief(bn, name, answers):
    from pgmpy.inference import VariableElimination

    found = VariableElimination(bn).query([name], evidence=answers, show_progress=False)
    return dict(zip(found.state_names[name], found.values, strict=True))


@settings(max_examples=25)
@given(networks(max_variables=6), st.data())
def test_pgmpy_agrees_with_us_in_both_directions(network, data):
    model = ascertain.Model.from_network(network)
    answers = data.draw(answers_for(network))
    bn = model.to_pgmpy()
    assert bn.check_model()
    ours = model.beliefs(answers)
    returned = ascertain.from_pgmpy(bn).beliefs(answers)
    for name in network.variables.keys() - answers.keys():
        assert pgmpy_belief(bn, name, answers) == pytest.approx(ours[name], abs=1e-9)
        assert returned[name] == pytest.approx(ours[name], abs=1e-12)


def test_a_wide_gate_is_split_for_pgmpy_and_what_is_lost_is_said():
    model = ascertain.Model.from_network(wide_network())
    with pytest.warns(UserWarning) as said:
        bn = model.to_pgmpy()
    assert ["left out" in str(said[0].message), "helper variables" in str(said[1].message)] == [True, True]
    assert max(cpd.values.size for cpd in bn.get_cpds()) <= 32
    assert pgmpy_belief(bn, "c3", {"noise": "yes"}) == pytest.approx(model.beliefs({"noise": "yes"})["c3"])


def test_a_pgmpy_table_may_list_its_parents_states_in_another_order():
    from pgmpy.factors.discrete import TabularCPD
    from pgmpy.models import DiscreteBayesianNetwork

    bn = DiscreteBayesianNetwork([(1, "b")])
    with pytest.raises(ascertain.InputError, match="1 has no table"):
        ascertain.from_pgmpy(bn)
    bn.add_cpds(
        TabularCPD(1, 2, [[0.2], [0.8]], state_names={1: [True, False]}),
        TabularCPD("b", 2, [[1, 0.5], [0, 0.5]], [1], [2], state_names={"b": [0, 1], 1: [False, True]}),
    )
    assert ascertain.from_pgmpy(bn).beliefs({"1": "True"})["b"] == pytest.approx({"0": 0.5, "1": 0.5})


def test_what_is_not_a_discrete_network_is_refused_by_name():
    from pgmpy.models import LinearGaussianBayesianNetwork

    with pytest.raises(ascertain.InputError, match="not a LinearGaussianBayesianNetwork"):
        ascertain.from_pgmpy(LinearGaussianBayesianNetwork())


def test_the_second_opinion_agrees_on_a_plant():
    knowledge = plant(10)
    model = ascertain.Model.from_knowledge(knowledge)
    case = {"plant": "yes", knowledge.observations[0].id: "yes", knowledge.observations[1].id: None}
    opinion = second_opinion(model.engine, [{}, case])
    assert opinion.agrees
    assert (opinion.compared, opinion.skipped) == (2 * len(model.network.variables) - 2, 0)


def test_the_second_opinion_notices_a_wrong_belief():
    engine = Engine(wide_network(3))
    other = wide_network(3)
    other.variables["noise"].distribution.leak[:] = [0.5, 0.5]
    engine.network = other  # its arrays are still those of the first
    opinion = second_opinion(engine)
    assert (opinion.agrees, opinion.worst_variable) == (False, "noise")
    assert_allclose(opinion.largest_difference, 0.49 * np.power(1 - 0.008, 3))


def test_the_second_opinion_skips_what_does_not_fit_and_can_be_cancelled(monkeypatch):
    engine = Engine(wide_network(3))
    assert not second_opinion(engine, monitor=lambda fraction: True).agrees
    monkeypatch.setattr(module, "MAX_SECOND_OPINION_ENTRIES", 8)
    opinion = second_opinion(engine)
    assert (opinion.agrees, opinion.compared, opinion.skipped) == (True, 3, 1)
