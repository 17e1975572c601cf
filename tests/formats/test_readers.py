import gzip

import numpy as np
import pytest
from numpy.testing import assert_allclose

from networks.engine.gates import table_of
from networks.formats import read_network
from tests.formats import samples
from tests.formats.models import public_network
from tests.formats.samples import PUMPS, WEAR


def read(name, text=None, encoding="utf-8"):
    return read_network((text or samples.ALL[name]).encode(encoding), name)


def table(network, name):
    return table_of(network.variables[name], network)


SAVED_AS = {
    "as it is": lambda name, text: (name, text.encode()),
    "on Windows": lambda name, text: (name.upper(), text.replace("\n", "\r\n").encode()),
    "on an old Mac": lambda name, text: (name, text.replace("\n", "\r").encode()),
    "with a byte order mark": lambda name, text: (name, text.replace("ISO-8859-1", "UTF-8").encode("utf-8-sig")),
    "with empty lines around it": lambda name, text: (name, f"\n\n{text}\n \n".encode()),
    "zipped": lambda name, text: (f"{name}.gz", gzip.compress(text.encode())),
}


@pytest.mark.parametrize("saved", SAVED_AS)
@pytest.mark.parametrize("name", PUMPS)
def test_every_format_gives_the_same_network(name, saved):
    filename, data = SAVED_AS[saved](name, PUMPS[name])
    network, warnings = read_network(data, filename)
    age, load, wear = network.variables.values()
    assert warnings == []
    assert wear.parents == (age.id, load.id)
    assert age.states == (("0", "1") if name.endswith(".uai") else ("new", "old"))
    assert age.label == ("" if name in ("pump.uai", "javabayes.bif") else "Age of the pump")
    assert_allclose(table(network, age.id), [0.6, 0.4])
    assert_allclose(table(network, load.id), [0.2, 0.5, 0.3])
    assert_allclose(table(network, wear.id), WEAR)


@pytest.mark.parametrize("name", PUMPS)
def test_rounded_rows_are_normalised(name):
    network, warnings = read(name, PUMPS[name].replace("0.5, 0.3", "0.5, 0.29").replace("0.5 0.3", "0.5 0.29"))
    assert_allclose(table(network, list(network.variables)[1]), np.array([0.2, 0.5, 0.29]) / 0.99)
    assert warnings == []


def test_a_bif_default_fills_the_rows_that_are_not_given():
    network, _ = read("x.bif", samples.BIF.replace("(old, mid)", "default"))
    assert_allclose(table(network, "Wear"), WEAR)


def test_a_network_without_a_name_takes_the_files():
    assert read("mill.bif", samples.BIF)[0].name == "pump"
    assert read("mill.bif", samples.BIF.replace("network pump", "network unknown"))[0].name == "mill"


def test_any_text_may_stand_between_bif_blocks():
    network, _ = read("x.bif", samples.BIF.replace("\nvariable", "\nNext comes a variable; layout { 1 2 }\nvariable"))
    assert_allclose(table(network, "Wear"), WEAR)


def test_bif_states_may_hold_signs_and_spaces():
    network, _ = read("x.bif", samples.BIF.replace("low", "<5").replace("mid", "5-12/day").replace("high", "very high"))
    assert network.variables["Load"].states == ("<5", "5-12/day", "very high")
    assert_allclose(table(network, "Wear"), WEAR)


def test_a_bif_noisy_max_stays_a_gate_and_keeps_its_marks():
    network, warnings = read("gate.bif")
    assert_allclose(table(network, "Wear")[..., 0], 0.99 * np.outer([1, 0.7], [1, 0.9, 0.8]))
    assert (network.variables["Wear"].observable, network.variables["Wear"].cost) == (True, 2.5)
    assert warnings == ["Noisy-MAX rows were read as each parent's own effect, without the leak: Wear"]


def test_xmlbif_rows_may_be_entries_over_a_default():
    rows = (
        "<DEFAULT><TABLE>0.5 0.5</TABLE></DEFAULT><ENTRY><VALUE>old</VALUE><VALUE>mid</VALUE><TABLE>1 0</TABLE></ENTRY>"
    )
    network, _ = read(
        "x.xml", samples.OLD_XMLBIF.partition("  <TABLE>0.99")[0] + rows + "</PROBABILITY></NETWORK></BIF>"
    )
    assert_allclose(table(network, "Wear")[..., 0], [[0.5, 0.5, 0.5], [0.5, 1, 0.5]])


def test_xmlbif_holds_decisions_and_utilities():
    extra = """<VARIABLE TYPE="decision"><NAME>Fix</NAME><OUTCOME>no</OUTCOME><OUTCOME>yes</OUTCOME></VARIABLE>
        <VARIABLE TYPE="utility"><NAME>Cost</NAME><OUTCOME>0</OUTCOME></VARIABLE>
        <DEFINITION><FOR>Fix</FOR><GIVEN>Age</GIVEN></DEFINITION>
        <DEFINITION><FOR>Cost</FOR><GIVEN>Fix</GIVEN><GIVEN>Wear</GIVEN>
        <TABLE>0 -9 -2 -2</TABLE></DEFINITION></NETWORK>"""
    network, _ = read("x.xml", samples.XMLBIF.replace("</NETWORK>", extra))
    assert network.decisions["Fix"].parents == ("Age",)
    assert_allclose(network.utilities["Cost"].values, [[0, -9], [-2, -2]])


def test_genie_marks_questions_and_costs_are_read():
    network, warnings = read("marks.xdsl", encoding="latin-1")
    seal = network.variables["Seal"]
    leak = network.variables["Leak"]
    assert (seal.kind, seal.fault_states, seal.observable, seal.state_labels) == (
        "diagnosis",
        ("worn", "torn"),
        False,
        (),
    )
    assert (leak.observable, leak.question, leak.cost, leak.label) == (True, "How much leaks?", 3.5, "Leak, größer")
    assert leak.state_labels == ("Pouring", "light", "none")
    assert warnings == []


def test_genie_noisy_max_rows_follow_the_strengths():
    network, _ = read("marks.xdsl")
    assert_allclose(table(network, "Leak"), [[0, 0.1, 0.9], [0.1, 0.54, 0.36], [0.8, 0.2, 0]])
    assert_allclose(table(network, "Wet"), [[1, 0], [1, 0], [0, 1]])


def test_genie_strengths_default_to_the_order_of_the_states():
    network, _ = read("x.xdsl", samples.DIAGNOSTIC_XDSL.replace("<strengths>2 1 0</strengths>", ""))
    assert_allclose(table(network, "Leak")[0], [0.8, 0.2, 0])


@pytest.mark.parametrize("suffix", [".bif", ".net", ".bifxml", ".xdsl", ".uai"])
def test_files_saved_by_pyagrum_are_read_right_or_with_a_warning(tmp_path, suffix):
    gum = pytest.importorskip("pyagrum")
    (tmp_path / "pump.bif").write_text(samples.BIF.replace('property label = "Age of the pump";', ""))
    saved = tmp_path / f"saved{suffix}"
    gum.saveBN(gum.loadBN(str(tmp_path / "pump.bif")), str(saved))
    network, warnings = read_network(saved.read_bytes(), saved.name)
    if suffix in (".xdsl", ".uai"):
        assert "aGrUM is known to reverse parents" in warnings[0]
    else:
        axes = [network.variables["Wear"].parents.index(parent) for parent in ("Age", "Load")]
        assert_allclose(table(network, "Wear").transpose(*axes, 2), WEAR, atol=1e-6)


def test_genie_weights_of_nested_sums_move_into_the_utilities():
    network, _ = read("marks.xdsl")
    assert list(network.utilities) == ["Cost", "Harm"]
    assert_allclose(network.utilities["Harm"].values, [[0, 0], [-20, 0], [-80, 0]])


def test_hugin_expressions_become_tables():
    network, _ = read("models.net")
    assert [network.variables[name].states for name in ("A", "Count", "Band")] == [
        ("false", "true"),
        ("0", "1", "2"),
        ("0 - 2", "2 - 4"),
    ]
    assert table(network, "Count").argmax(-1).tolist() == [[0, 1], [1, 2]]
    assert table(network, "Band").argmax(-1).tolist() == [0, 0, 1]
    assert table(network, "Any").argmax(-1).tolist() == [[1, 0], [1, 1]]
    assert_allclose(table(network, "Noisy")[:, 0], [0.9, 0.18])
    assert_allclose(table(network, "Mixed")[..., 1], [[0, 0.75], [0, 1]])
    assert_allclose(network.utilities["Loss"].values, [[0, -3, -6], [-1, -1, -1]])


def test_hugin_rows_are_weights_and_a_missing_table_is_uniform():
    network, warnings = read("models.net")
    assert_allclose(table(network, "A"), [0.75, 0.25])
    assert_allclose(table(network, "Mode"), [0.5, 0.5])
    assert warnings == [
        "Rows that do not sum to 1 were read as weights: A, Mixed",
        "No table is given, so all states are taken as equally likely: in, Mode",
    ]


def test_a_table_saved_beside_a_hugin_expression_is_used():
    network, _ = read("x.net", samples.NET.replace("experience", "model_data = (Beta(2, 3)); experience"))
    assert_allclose(table(network, "Age"), [0.6, 0.4])


def test_repeated_states_are_told_apart():
    network, warnings = read("x.net", samples.NET.replace('"mid"', '"low"'))
    assert network.variables["Load"].states == ("low", "low_2", "high")
    assert warnings == ["Repeated state names were numbered: Load"]


def test_letters_lost_to_another_encoding_are_reported():
    network, warnings = read("x.net", samples.NET.replace("Age of", "Âge of"), "latin-1")
    assert_allclose(table(network, "Wear"), WEAR)
    assert "not UTF-8" in warnings[0]


def test_netica_levels_function_tables_and_decisions_are_read():
    network, warnings = read("stop.dne")
    assert network.variables["Heat"].states == ("-INFINITY to 50", "50 to INFINITY")
    assert network.variables["Gear"].state_labels == ("Low gear", "High gear")
    assert_allclose(table(network, "Alarm"), [[1, 0], [0, 1]])
    assert_allclose(table(network, "Sum"), [[0, 1], [1, 0]])
    assert_allclose(table(network, "Noise"), [[0.9, 0.1], [0.5, 0.5]])
    assert network.decisions["Stop"].parents == ("Alarm",)
    assert_allclose(network.utilities["Loss"].values, [[0, -1], [-20, -1]])
    assert warnings == [
        "Findings saved in the file were not entered: Heat",
        "No table is given, so all states are taken as equally likely: Gear",
        "Undefined rows were made uniform: Noise",
    ]


@pytest.mark.parametrize("name", ["alarm", "child"])
def test_public_networks_read_as_in_pgmpy(name):
    from pgmpy.readwrite import BIFReader

    network, _ = read_network(public_network(name).read_bytes(), f"{name}.bif.gz")
    theirs = BIFReader(string=gzip.decompress(public_network(name).read_bytes()).decode()).get_model()
    assert set(network.variables) == set(theirs.nodes)
    for cpd in theirs.get_cpds():
        assert network.variables[cpd.variable].parents == tuple(cpd.variables[1:])
        assert_allclose(table(network, cpd.variable), np.moveaxis(cpd.values, 0, -1), atol=1e-6)
