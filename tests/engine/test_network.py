import json
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from networks.engine.gates import table_of
from networks.engine.graph import ancestors, d_connected, find_cycle, parents_of, topological_order
from networks.engine.network import Decision, Gate, Network, Product, Table, Utility, Variable
from networks.engine.storage import network_from_json, network_to_json
from networks.engine.validation import validate_network
from tests.oracle import networks, written_out
from workspace.errors import InputError, TooLarge

COIN = Variable("a", ("no", "yes"), (), Table(np.array([0.5, 0.5])))
COPY = Variable("b", ("no", "yes"), ("a",), Table(np.eye(2)))


def network_of(*variables, **others):
    return Network("test", {variable.id: variable for variable in variables}, **others)


@given(networks())
def test_a_gate_is_written_out_as_the_highest_of_its_draws(network):
    for variable in network.variables.values():
        np.testing.assert_allclose(table_of(variable, network), written_out(variable), rtol=1e-12)


def test_a_wide_gate_is_not_written_out():
    causes = [replace(COIN, id=f"c{number}") for number in range(70)]
    gate = Variable("g", ("no", "yes"), tuple(c.id for c in causes), Gate(np.array([1.0, 0]), (np.eye(2),) * 70))
    with pytest.raises(TooLarge, match="g has 70 parents"):
        table_of(gate, network_of(*causes, gate))


@given(networks(), st.data())
def test_d_connection_agrees_with_networkx(network, data):
    parents = parents_of(network)
    source, *others = data.draw(st.permutations(list(parents)))
    known = data.draw(st.sets(st.sampled_from(others)))
    graph = nx.DiGraph(parents).reverse()
    expected = {n for n in others if n not in known and not nx.is_d_separator(graph, source, n, known)}
    assert d_connected(parents, [source], known) == expected | {source}


def test_long_chains_need_no_recursion():
    parents = {f"v{number}": (f"v{number - 1}",) if number else () for number in reversed(range(5000))}
    assert topological_order(parents) == list(parents)[::-1]
    assert len(ancestors(parents, ["v4999"])) == len(d_connected(parents, ["v0"], [])) == 5000


def test_a_cycle_is_given_along_its_arcs():
    assert find_cycle({"tail": ["a"], "a": ["c"], "b": ["a"], "c": ["b"]}) == ["a", "b", "c", "a"]
    assert find_cycle({"a": [], "b": ["a"]}) == []


@pytest.mark.parametrize(
    ("network", "message"),
    [
        (network_of(COPY), "parent a"),
        (network_of(replace(COIN, parents=("b",)), COPY), "cycle: a -> b -> a"),
        (network_of(replace(COIN, states=("x", "x"))), "state x twice"),
        (network_of(replace(COIN, states=())), "no states"),
        (network_of(replace(COIN, cost=0)), "above zero"),
        (network_of(COIN, replace(COPY, parents=("a", "a"))), "parent a twice"),
        (network_of(COIN, replace(COPY, distribution=COIN.distribution)), "shape"),
        (network_of(COIN, replace(COPY, distribution=Table(np.ones((2, 2))))), "b has probabilities that sum to 2"),
        (network_of(replace(COIN, distribution=Table(np.array([np.nan, 1])))), "not a number"),
        (network_of(COIN, replace(COPY, distribution=Gate(np.array([1.0, 0]), ()))), "0 effects"),
        (network_of(COIN, decisions={"a": Decision("a", ("go",))}), "used twice"),
        (network_of(COIN, utilities={"u": Utility("u", ("a",), np.zeros(3))}), "shape"),
    ],
)
def test_a_faulty_network_is_refused_with_the_cause(network, message):
    with pytest.raises(InputError, match=message):
        validate_network(network)


@given(networks())
def test_a_network_survives_json(network):
    utilities = [Utility("u", ("d",), np.array([1.0, 2.0])), Utility("w", ("d",), Product((np.array([3.0, 4.0]),)))]
    network = replace(
        network, decisions={"d": Decision("d", ("go", "stay"), ("v0",))}, utilities={u.id: u for u in utilities}
    )
    copy = network_from_json(json.loads(json.dumps(network_to_json(network))))
    assert repr(copy) == repr(network)
    assert all(
        np.array_equal(table_of(copy.variables[n], copy), table_of(v, network)) for n, v in network.variables.items()
    )


@pytest.mark.parametrize("data", [[], {"format": 2}, {"format": 1, "name": "", "variables": [{"id": "a"}]}])
def test_damaged_json_is_refused(data):
    with pytest.raises(InputError):
        network_from_json(data)
