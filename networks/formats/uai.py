"""Reads Bayesian networks in the format of the UAI inference competitions. Variables and states are numbered."""

import re

import numpy as np

from networks.engine.network import Floats
from networks.formats.parsed_network import Node, ParsedNetwork
from networks.formats.scanner import NAME, Scanner, numbers
from workspace.errors import InputError

_COUNT = re.compile(r"[0-9]{1,9}(?!\S)")
_AGRUM_SCOPE = re.compile(r"^1 \d+   # \S+$", re.MULTILINE)  # aGrUM names the variable beside each scope
_REFUSED = {
    "MARKOV": "This is a Markov network (MARKOV); only Bayesian networks (BAYES) are supported",
    "ID": "This is an influence diagram (ID), whose decisions are kept in other files; only BAYES is supported",
}


def read_uai(text: str) -> ParsedNetwork:
    scanner = Scanner(text, r"#[^\n]*")
    parsed = ParsedNetwork()
    place = scanner.place
    kind = scanner.take(NAME, "BAYES").upper()
    if kind != "BAYES":
        raise InputError(_REFUSED.get(kind, f"Expected BAYES, found {kind[:30]!r}"), place=place)
    for index in range(_count(scanner, "the number of variables")):
        node = parsed.add(Node(str(index), scanner.place))
        count = parsed.count_states(node, _count(scanner, "a number of states"))
        node.states = tuple(map(str, range(count)))
    if _count(scanner, "the number of functions") != len(parsed.nodes):
        raise InputError("A Bayesian network needs one function for each variable", place=scanner.place)
    for node in [_scope(scanner, parsed) for _ in parsed.nodes]:
        node.place = scanner.place
        values = numbers(scanner.words(_count(scanner, "the size of a table")), node.place)
        _refuse_pgmpy_order(node, values)
        parsed.set_table(node, values)
    if not scanner.done:
        scanner.fail("the end of the file")
    if _AGRUM_SCOPE.search(text):
        parsed.warn_of_agrum()
    return parsed


def _refuse_pgmpy_order(node: Node, values: Floats) -> None:
    """The format has a variable's own state change fastest. pgmpy writes it slowest, and reverses the parents."""
    size = len(node.states)
    if not values.size or values.size % size or np.allclose(values.reshape(-1, size).sum(axis=1), 1, atol=0.01):
        return
    if np.allclose(values.reshape(size, -1).sum(axis=0), 1, atol=0.01):
        node.refuse("has its table in the order that pgmpy writes, which is not UAI's. Save it from pgmpy as .bif")


def _count(scanner: Scanner, what: str) -> int:
    return int(scanner.take(_COUNT, what))


def _scope(scanner: Scanner, parsed: ParsedNetwork) -> Node:
    """The last variable of a scope is the one whose table it is."""
    place = scanner.place
    scope = [str(_count(scanner, "a variable")) for _ in range(_count(scanner, "the size of a scope"))]
    node = parsed.find(scope[-1] if scope else "", place)
    node.parents = tuple(scope[:-1])
    return node
