"""Reads Bayesian networks in the format of the UAI inference competitions. Variables and states are numbered."""

import re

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
    scanner, draft = Scanner(text, r"#[^\n]*"), ParsedNetwork()
    place, kind = scanner.place, scanner.take(NAME, "BAYES").upper()
    if kind != "BAYES":
        raise InputError(_REFUSED.get(kind, f"Expected BAYES, found {kind[:30]!r}"), place=place)
    for index in range(_count(scanner, "the number of variables")):
        node = draft.add(Node(str(index), scanner.place))
        count = draft.count_states(node, _count(scanner, "a number of states"))
        node.states = tuple(map(str, range(count)))
    if _count(scanner, "the number of functions") != len(draft.nodes):
        raise InputError("A Bayesian network needs one function for each variable", place=scanner.place)
    for node in [_scope(scanner, draft) for _ in draft.nodes]:
        node.place = scanner.place
        draft.set_table(node, numbers(scanner.words(_count(scanner, "the size of a table")), node.place))
    if not scanner.done:
        scanner.fail("the end of the file")
    if _AGRUM_SCOPE.search(text):
        draft.warn_of_agrum()
    return draft


def _count(scanner: Scanner, what: str) -> int:
    return int(scanner.take(_COUNT, what))


def _scope(scanner: Scanner, draft: ParsedNetwork) -> Node:
    """The last variable of a scope is the one whose table it is."""
    place = scanner.place
    scope = [str(_count(scanner, "a variable")) for _ in range(_count(scanner, "the size of a scope"))]
    node = draft.find(scope[-1] if scope else "", place)
    node.parents = tuple(scope[:-1])
    return node
