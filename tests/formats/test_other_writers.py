"""Files as bnlearn, pgmpy and Windows write them."""

import pytest
from pgmpy.readwrite import UAIWriter

from networks.formats import read_network
from networks.formats.pgmpy_exchange import to_pgmpy
from workspace.errors import InputError

BNLEARN = """network unknown {}
variable Oil état { type discrete [ 2 ] { dark, }; }
variable Load { type discrete [ 2 ] { part load, full load }; }
variable Engine noise { type discrete [ 2 ] { no, yes }; }
probability ( Oil état ) { table 0.3, 0.7; }
probability ( Load ) { table 0.4, 0.6; }
probability ( Engine noise | Oil état, Load ) {
  (dark, part load) 0.1, 0.9; (, part load) 0.2, 0.8; (dark, full load) 0.3, 0.7; (, full load) 0.4, 0.6;
}
"""


def test_bnlearn_leaves_spaces_unquoted_and_may_leave_a_state_unnamed():
    noise = read_network(BNLEARN.encode(), "a.bif")[0].variables["Engine noise"]
    assert noise.parents == ("Oil état", "Load")
    assert noise.distribution.probabilities[..., 0].tolist() == [[0.1, 0.3], [0.2, 0.4]]


@pytest.mark.parametrize("low, high", [("[0,1.5]", "(1.5,Inf]"), ("[-2,1e+03)", "[1e+03,5e+03)")])
def test_bnlearn_names_the_states_of_a_discretised_variable_as_intervals(low, high):
    network = read_network(BNLEARN.replace("part load", low).replace("full load", high).encode(), "a.bif")[0]
    assert network.variables["Load"].states == (low, high)
    assert network.variables["Engine noise"].distribution.probabilities[..., 0].tolist() == [[0.1, 0.3], [0.2, 0.4]]


def test_a_network_is_read_in_the_encoding_that_is_named():
    network, warnings = read_network(BNLEARN.encode("cp1252"), "a.bif", "cp1252")
    assert ("Oil état" in network.variables, warnings) == (True, [])


def test_a_uai_file_in_pgmpys_order_is_refused_as_such():
    text = str(UAIWriter(to_pgmpy(read_network(BNLEARN.encode(), "a.bif")[0])))
    with pytest.raises(InputError, match="the order that pgmpy writes"):
        read_network(text.encode(), "a.uai")
