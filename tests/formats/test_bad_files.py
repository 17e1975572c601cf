import contextlib
import gzip
import random
import re
import tracemalloc

import pytest

from networks.engine.validation import validate_network
from networks.formats import read_network
from networks.formats.limits import MAX_FILE_BYTES
from tests.formats import samples
from workspace.errors import InputError, TooLarge

# ruff: noqa: E501 (one fault a line)
FAULTS = [
    ("pump.bif", "0.6, 0.4;\n  (new", "0.6, 0.3;\n  (new", "line 8: Wear has probabilities that sum to 0.9, not 1, where Age = old, Load = mid"),
    ("pump.bif", "(old, mid)", "(old, medium)", "line 12: Wear has the row (old, medium), which does not name one state"),
    ("pump.bif", "(old, mid)", "(old, low)", "line 12: Wear has the row (old, low), which is given twice"),
    ("pump.bif", "(old, mid) 0.6, 0.4;", "", "line 8: Wear has no row for (old, mid)"),
    ("pump.bif", "0.9, 0.1;", "0,9, 0,1;", "line 11: Wear has the row (new, mid), which should have 2 numbers"),
    ("pump.bif", "table 0.6, 0.4", "table 1.2, -0.2", "line 6: Age has the negative probability -0.2"),
    ("pump.bif", "table 0.6, 0.4", "table 0.6, nan", "line 6: 'nan' is not a number"),
    ("pump.bif", "probability ( Age ) { table 0.6, 0.4; }", "", "line 3: Age has no table"),
    ("pump.bif", "( Age ) { table", "( Age | Wear ) { default", "is on a cycle: Age -> Wear -> Age"),
    ("pump.bif", "Age, Load", "Age, Lode", "line 8: 'Lode' is not a declared node"),
    ("pump.bif", "variable Load", "variable Age", "line 4: Age is declared twice"),
    ("pump.bif", "discrete [ 3 ]", "discrete [ 4 ]", "line 4: Load should have 4 states, but lists 3"),
    ("pump.bif", "discrete [ 3 ]", "continuous", "line 4: Load is continuous"),
    ("gate.bif", "(new, mid)", "(old, mid)", "each of its rows may raise only one parent"),
    ("pump.xml", "0.6 0.4<", "0.6<", "line 8: Age needs 2 numbers in its table, but has 1"),
    ("pump.xml", "</NETWORK>", "", "line 12: This is not well-formed XML: mismatched tag"),
    ("pump.xml", "BIF", "html", "neither XMLBIF nor XDSL"),
    ("pump.net", "discrete node", "continuous node", "line 3: Continuous nodes are not supported"),
    ("pump.net", "discrete node", "instance", "line 3: Object-oriented networks"),
    ("pump.net", "discrete node", "temporal", "line 3: Dynamic networks"),
    ("pump.net", "discrete node", "discrete function", "line 3: Function nodes"),
    ("pump.net", "(Load |)", "(Load Age)", "chain graph"),
    ("models.net", "Count ^ 2", "Normal(Count, 1)", "line 14: Band has an expression that cannot be used: the function Normal"),
    ("models.net", "Count ^ 2", "Count + 9", "it gives a value that the node cannot take"),
    ("models.net", "Count ^ 2", "__import__(os)", "os is not a parent"),
    ("pump.xdsl", '<cpt id="Age">', '<cpt id="Age" dynamic="plate">', "line 3: Dynamic networks are not supported"),
    ("pump.xdsl", "</nodes>", '<equation id="E"/></nodes>', "line 7: E is an equation (continuous) node"),
    ("pump.xdsl", "0.6 0.4<", "6 4<", "line 3: Age has probabilities that sum to 10, not 1"),
    ("marks.xdsl", "2 1 0</s", "2 2 0</s", "Leak needs strengths that list the states of each parent once"),
    ("marks.xdsl", "yes yes no", "yes yes maybe", "Wet has no state 'maybe'"),
    ("marks.xdsl", "<weights>10</weights>", "<expression>Harm^2</expression>", "other than a weighted sum"),
    ("pump.dne", "probs = (0.6)", "probs = (1.6)", "line 7: Age has probabilities that sum to 1.6"),
    ("pump.dne", "probs = (0.6)", 'equation = "p(Age) = 0.5"', "Age has an equation but no table"),
    ("pump.dne", "(Age, Load);", "(Age, Load); delays = ((1), (0));", "dynamic networks are not supported"),
    ("pump.dne", "node Title { kind = CONSTANT", "param Title { kind = DISCONNECTED", "Title is a disconnected link"),
    ("stop.dne", "levels = (0, 5, 10);", "", "line 5: Sum is continuous"),
    ("pump.uai", "BAYES", "MARKOV", "line 1: This is a Markov network"),
    ("pump.uai", "2 0.6 0.4", "2 0.6", "line 12: Expected 2 numbers"),
]  # fmt: skip


@pytest.mark.parametrize(("name", "old", "new", "message"), FAULTS)
def test_a_fault_is_named_with_its_file_and_line(name, old, new, message):
    assert old in samples.ALL[name]
    with pytest.raises(InputError, match=f"^{name}: .*{re.escape(message)}"):
        read_network(samples.ALL[name].replace(old, new).encode(), name)


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("x.bif", b" \n", "empty"),
        ("x.bif", b"network x { }", "holds no variables"),
        ("x.bif.gz", b"plain", "cannot be unzipped"),
        ("x.net", samples.NET.encode("utf-16"), "not UTF-8 text"),
        ("x.neta", b"\0", "Save the network in Netica as .dne"),
        ("x.doc", b"text", "should end in one of .bif"),
    ],
)
def test_a_file_of_another_kind_is_refused(name, data, message):
    with pytest.raises(InputError, match=message):
        read_network(data, name)


def test_no_xml_entity_is_expanded_or_fetched(tmp_path):
    private = tmp_path / "private.txt"
    private.write_text("private")
    for declaration in ('"aaaa"', f'SYSTEM "{private.as_uri()}"'):
        text = samples.XMLBIF.replace("<!ELEMENT", f"<!ENTITY e {declaration}> <!ELEMENT").replace("pump<", "&e;<")
        with pytest.raises(InputError, match="declares XML entities"):
            read_network(text.encode(), "x.xml")


def test_an_outside_document_type_is_not_fetched(tmp_path):
    dtd = tmp_path / "bif.dtd"
    dtd.write_text('<!ENTITY e "private">')
    text = re.sub("<!DOCTYPE.*", f'<!DOCTYPE BIF SYSTEM "{dtd.as_uri()}">', samples.XMLBIF)
    assert read_network(text.encode(), "x.xml")[0].name == "pump"
    with pytest.raises(InputError, match="undefined entity"):
        read_network(text.replace("pump<", "&e;<").encode(), "x.xml")


def binary_nodes(count):
    return "".join(f'node n{n} {{ states = ("a" "b"); }}' for n in range(count))


def potential(child, parents):
    return f"potential (n{child} | {' '.join(f'n{n}' for n in range(parents))}) {{ }}"


@pytest.mark.parametrize(
    ("name", "make"),
    [
        ("bomb.bif.gz", lambda: gzip.compress(b" " * (2 * MAX_FILE_BYTES), 1)),
        ("deep.xml", lambda: b"<BIF>" * 100_000),
        ("deep.dne", lambda: b"bnet x {" + b"a b {" * 100_000),
        ("states.uai", lambda: b"BAYES 1 999999999"),
        ("states.dne", lambda: b"bnet x { node a { numstates = 1e12; }; };"),
        ("wide.net", lambda: (binary_nodes(41) + potential(40, 40)).encode()),
        ("many.net", lambda: (binary_nodes(400) + "".join(potential(n, 19) for n in range(19, 400))).encode()),
    ],
)
def test_a_file_past_a_limit_is_refused_in_little_memory(name, make):
    data = make()
    tracemalloc.start()
    try:
        with pytest.raises(TooLarge):
            read_network(data, name)
        assert tracemalloc.get_traced_memory()[1] < 200 * 2**20
    finally:
        tracemalloc.stop()


ODD_WORDS = ["", "0", "-1", "1e999", "1e308", "nan", "99999999999", "²", "é", "\0", "\\", "/*", "*", "#7", "&e;", "()"]


def mutated(text, rng):
    words = re.findall(r"\w+|\s+|.", text)
    for _ in range(rng.choice([1, 1, 2, 4])):
        at = rng.randrange(len(words))
        other = rng.randrange(len(words))
        words[at : at + rng.choice([0, 1, 1, 1, 3, 12])] = rng.choice(
            [[rng.choice(ODD_WORDS)], [words[other]], words[other : other + rng.randrange(30)]]
        )
    return "".join(words[: rng.randrange(len(words))] if rng.random() < 0.05 else words)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", samples.ALL)
def test_a_damaged_file_gives_a_valid_network_or_an_input_error(name):
    rng = random.Random(name)
    for _ in range(600):
        network = None
        with contextlib.suppress(InputError):
            network, _ = read_network(mutated(samples.ALL[name], rng).encode(), name)
        if network:
            validate_network(network)
