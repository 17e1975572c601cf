import warnings
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from networks.engine.network import Decision, Gate, Network, Product, Table, Utility, Variable
from networks.engine.validation import validate_network
from networks.formats import WRITE_SUFFIXES, read_network, splitting, write_network
from networks.formats.recall import with_recall_arcs
from tests.formats.models import diagrams, dressed, in_order_of, public_network, total_utility
from tests.oracle import Joint, networks
from workspace.errors import InputError


def round_trip(network, suffix):
    copy, read_warnings = read_network(write_network(network, suffix)[0], f"copy{suffix}")
    assert read_warnings == []
    validate_network(copy)
    return copy


def marks(node):
    found = {key: getattr(node, key, None) for key in ("parents", "label", "kind", "observable", "question", "cost")}
    labels = dict(zip(getattr(node, "states", ()), getattr(node, "state_labels", ()), strict=False))
    return found, labels, set(getattr(node, "states", ())), set(getattr(node, "fault_states", ()))


def weighted_utility(network, joint):
    return joint.table * total_utility(network, joint)


@pytest.mark.parametrize("suffix", WRITE_SUFFIXES)
@given(networks(max_variables=6).flatmap(dressed))
def test_any_network_comes_back_with_its_numbers_names_and_marks(suffix, network):
    copy = round_trip(network, suffix)
    np.testing.assert_allclose(in_order_of(network, copy), Joint(network).table, rtol=1e-12)
    assert {id_: marks(v) for id_, v in copy.variables.items()} == {i: marks(v) for i, v in network.variables.items()}


@pytest.mark.parametrize("suffix", [".net", ".xdsl"])
@given(diagrams(5).flatmap(dressed))
def test_any_influence_diagram_comes_back(suffix, network):
    copy = round_trip(network, suffix)
    expected = weighted_utility(network, Joint(network))
    np.testing.assert_allclose(in_order_of(network, copy, weighted_utility), expected, atol=1e-12)
    decisions = with_recall_arcs(network)[0].decisions if suffix == ".net" else network.decisions
    for ours, theirs in ((decisions, copy.decisions), (network.utilities, copy.utilities)):
        assert {id_: marks(node) for id_, node in theirs.items()} == {id_: marks(node) for id_, node in ours.items()}


@pytest.mark.parametrize("suffix", WRITE_SUFFIXES)
def test_numbers_keep_every_bit(suffix):
    table = np.array([[1 / 3, 2 / 3], [1e-300, 1.0], [1e-5, 1 - 1e-5]])
    parent = Variable("p", ("a", "b", "c"), (), Table(np.array([0.1, 0.2, 0.7])))
    network = Network("n", {"p": parent, "v": Variable("v", ("a", "b"), ("p",), Table(table))})
    assert (round_trip(network, suffix).variables["v"].distribution.probabilities == table).all()


@given(diagrams(4))
def test_chains_of_helpers_keep_beliefs_and_utilities(network):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(splitting, "MAX_UNSPLIT_ENTRIES", 6)
        chained, _ = splitting.as_tables(network)
    validate_network(chained)
    np.testing.assert_allclose(in_order_of(network, chained), Joint(network).table, atol=1e-14)
    expected = weighted_utility(network, Joint(network))
    np.testing.assert_allclose(in_order_of(network, chained, weighted_utility), expected, atol=1e-12)


def wide_network(count=60):
    states = ("no", "yes")
    effect = np.array([[1, 0], [0.2, 0.8]])
    causes = {f"c{n}": Variable(f"c{n}", states, (), Gate(np.array([0.99, 0.01]), ())) for n in range(count)}
    symptom = Variable("noise", states, tuple(causes), Gate(np.array([0.99, 0.01]), (effect,) * count))
    decisions = {f"d{n}": Decision(f"d{n}", ("Continue", "fix")) for n in range(count)}
    harm = Utility("harm", ("c0", *decisions), Product((np.array([0.0, -9]), *[np.array([1, 0.5])] * count)))
    return Network("wide", causes | {"noise": symptom}, decisions, {"harm": harm})


@pytest.mark.parametrize("suffix", WRITE_SUFFIXES)
def test_a_wide_gate_stays_compact_or_is_split_and_that_is_said(suffix):
    data, said = write_network(wide_network(), suffix)
    assert len(data) < 200_000
    assert any("helper variables" in warning for warning in said)
    noise = round_trip(wide_network(), suffix).variables["noise"]
    assert isinstance(noise.distribution, Gate) == (suffix == ".xdsl")


def test_bif_says_what_it_leaves_out():
    fix = Variable("works", ("no", "yes"), ("d1",), Table(np.eye(2)))
    network = wide_network(2)
    _, said = write_network(replace(network, variables={**network.variables, "works": fix}), ".bif")
    assert said == [
        "The format has no decisions or utilities, so these were left out: d0, harm",
        "These decisions became variables with equally likely states: d1",
    ]


def test_a_node_renamed_in_the_other_tool_keeps_its_new_name():
    network = Network("n", {"a b": Variable("a b", ("<1", "2"), (), Table(np.array([0.5, 0.5])))})
    data = write_network(network, ".xdsl")[0].replace(b'"a_b"', b'"level"').replace(b'"x2"', b'"high"')
    assert read_network(data, "x.xdsl")[0].variables["level"].states == ("<1", "high")


def test_a_format_that_is_only_read_is_refused():
    with pytest.raises(InputError, match=r"can be saved as \.net, \.xdsl, \.bif, but not as '\.dne'"):
        write_network(wide_network(1), ".dne")


def labelled(network):
    variables = {
        id_: replace(v, label=f'Größe, "{id_}"; 50% // variable {{x}}', question="Is it so?", observable=True, cost=2.5)
        for id_, v in network.variables.items()
    }
    return replace(network, name="A network, labelled", variables=variables)


@pytest.mark.parametrize("suffix", WRITE_SUFFIXES)
@settings(max_examples=4)
@given(networks(max_variables=6).map(labelled))
def test_pgmpy_reads_our_files_to_the_same_beliefs(suffix, network):
    from pgmpy import readwrite
    from pgmpy.inference import VariableElimination

    reader = {".bif": readwrite.BIFReader, ".net": readwrite.NETReader, ".xdsl": readwrite.XDSLReader}[suffix]
    text = write_network(splitting.as_tables(network)[0], suffix)[0].decode()  # pgmpy knows no noisy-MAX
    with warnings.catch_warnings(action="ignore"):
        inference = VariableElimination(reader(string=text).get_model())
    for name in network.variables:
        belief = inference.query([name], show_progress=False)
        np.testing.assert_allclose(belief.values, Joint(network).belief(name, {}), atol=1e-9)


@pytest.mark.parametrize("suffix", [".bif", ".net"])  # pyAgrum reverses the order of parents in .xdsl
@settings(max_examples=15)
@given(networks(max_variables=6).map(labelled))
def test_pyagrum_reads_our_files_to_the_same_beliefs(tmp_path_factory, suffix, network):
    gum = pytest.importorskip("pyagrum")
    path = tmp_path_factory.mktemp("export") / f"network{suffix}"
    path.write_bytes(write_network(network, suffix)[0])
    inference = gum.LazyPropagation(gum.loadBN(str(path)))
    for name in network.variables:
        np.testing.assert_allclose(inference.posterior(name).toarray(), Joint(network).belief(name, {}), atol=1e-6)


@settings(max_examples=6)
@given(st.sampled_from(["child", "hailfinder", "insurance"]), st.sampled_from(WRITE_SUFFIXES))
def test_public_networks_come_back_unchanged(name, suffix):
    network, _ = read_network(public_network(name).read_bytes(), f"{name}.bif.gz")
    copy = round_trip(network, suffix)
    for id_, variable in network.variables.items():
        assert marks(copy.variables[id_]) == marks(variable)
        assert (copy.variables[id_].distribution.probabilities == variable.distribution.probabilities).all()
