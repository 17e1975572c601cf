"""Reads the Bayesian Interchange Format 0.15, as JavaBayes, bnlearn, aGrUM and pgmpy write it."""

import math
import re
from collections.abc import Container, Iterator
from dataclasses import dataclass, field

import numpy as np

from networks.engine.limits import MAX_STATES
from networks.engine.network import Floats
from networks.formats.notes import PROPERTY, read_notes
from networks.formats.parsed_network import Node, ParsedNetwork
from networks.formats.scanner import C_COMMENT, NAME, Scanner, number, numbers

_STRING = r'"[^"\n]*+"'
_WORD = re.compile(rf'{_STRING}|[^\s,|;(){{}}"]++')
_TITLE = re.compile(rf"(?:{_STRING}|[^{{}};])*+")
_STATEMENT = re.compile(rf"(?:{_STRING}|[^;])*+")
_STATES = re.compile(rf'(?:{_STRING}|[^{{}}"])*+')
_HEAD = re.compile(rf'(?:{_STRING}|[^(){{}}"])*+')
_INTERVAL = r"[(\[][-+.\deInf]{1,30}+,[-+.\deInf]{1,30}+[)\]]"  # R names a state "(0,1.5]", and bnlearn adds no quotes
_ROW_STATES = rf'(?:[^()"\[]++|{_INTERVAL}|\[|{_STRING})*+'
_ROW = re.compile(rf"\(({_ROW_STATES})\)([^;(){{}}]*+);")
_ROWS = re.compile(rf"(?:\({_ROW_STATES}\)[^;(){{}}]*+;\s*+)++")
# The format allows any text here. A misspelt block is skipped, and shows later as a missing variable or table.
_BETWEEN_BLOCKS = re.compile(
    r".*?(?=\b(?:(?:network|variable)\b[^{};\n]{0,300}+\s*+\{|probability\s*+\()|\Z)", re.DOTALL
)
_BEFORE_PROPERTY = re.compile("(?=property)")
_PROPERTY = re.compile(r"(\w*)\s*=?(.*)", re.DOTALL)


@dataclass
class _Probability:
    """A probability block, kept as text until every variable is known."""

    place: str
    family: list[str]
    rows: list[tuple[int, str]] = field(default_factory=list)  # runs of rows, each with its first line
    lists: dict[str, Floats] = field(default_factory=dict)  # "table" and "default"
    properties: dict[str, str] = field(default_factory=dict)


def read_bif(text: str) -> ParsedNetwork:
    scanner = Scanner(text, C_COMMENT, _STRING)
    parsed = ParsedNetwork()
    blocks = []
    properties = {}
    while scanner.match(_BETWEEN_BLOCKS) and not scanner.done:
        place = scanner.place
        if scanner.accept("network"):
            parsed.name = scanner.take(_TITLE, "a name").strip().strip('"')
            scanner.expect("{")
            while not scanner.accept("}"):
                _property(scanner, {})
        elif scanner.accept("variable"):
            node = parsed.add(Node(scanner.take(_TITLE, "a name").strip().strip('"'), place))
            properties[node.id] = _variable(scanner, parsed, node)
        else:
            scanner.expect("probability")
            blocks.append(_probability(scanner, place, parsed.nodes))
    for block in blocks:
        _fill(parsed, block)
    for node in parsed.nodes.values():
        apply_properties(parsed, node, properties[node.id])
    return parsed


def split_property(text: str) -> tuple[str, str]:
    """The name and the value of `name = value`, which may be quoted as a whole or in part."""
    match = _PROPERTY.match(text.strip().strip('"'))
    return (match[1].lower(), match[2].strip().strip('"')) if match else ("", "")


def apply_properties(parsed: ParsedNetwork, node: Node, properties: dict[str, str]) -> None:
    """Labels and diagnostic marks. XMLBIF has the same properties."""
    node.label = properties.get("label") or properties.get("description") or node.label
    if properties.get("hypothesis") == "true":
        node.kind = "diagnosis"
        node.fault_states = tuple(state for state in node.states if state in _names(properties.get("fault", "")))
    if properties.get("observable") == "true":
        node.mark_observation()
    if re.fullmatch(r"\d+\.?\d*", properties.get("cost", "")):
        parsed.set_cost(node, number(properties["cost"], node.place))
    if "observed" in properties:
        parsed.warn("Findings saved in the file were not entered", node)
    read_notes(parsed, node, properties.get(PROPERTY, ""))


def _names(text: str, count: int = 0) -> list[str]:
    """Commas are optional, yet some writers rely on them to put spaces in unquoted names.

    bnlearn puts a space after each, which tells them from the commas inside a name.
    """
    for separator in (",", ", "):
        if '"' not in text and text.count(separator) + 1 == count:
            return [name.strip() for name in text.split(separator)]
    return [match[0].strip('"').strip() for match, _ in zip(_WORD.finditer(text), range(MAX_STATES + 1), strict=False)]


def _family(text: str, declared: Container[str]) -> list[str]:
    """A variable and its parents. bnlearn leaves names with spaces unquoted, so those that were declared stay whole."""
    parts = [part.strip() for part in re.split("[|,]", text, maxsplit=MAX_STATES)]
    return parts if all(part in declared for part in parts) else _names(text) or [""]


def _property(scanner: Scanner, properties: dict[str, str]) -> None:
    scanner.expect("property")
    name, value = split_property(scanner.take(_STATEMENT, "a property"))
    properties[name] = value
    scanner.expect(";")


def _variable(scanner: Scanner, parsed: ParsedNetwork, node: Node) -> dict[str, str]:
    properties: dict[str, str] = {}
    scanner.expect("{")
    while not scanner.accept("}"):
        if not scanner.accept("type"):
            _property(scanner, properties)
            continue
        kind = scanner.take(NAME, "discrete")
        if kind != "discrete":
            node.refuse(f"is {kind}; only discrete variables are supported")
        scanner.expect("[")
        count = parsed.count_states(node, number(scanner.take(NAME, "the number of states"), node.place))
        scanner.expect("]")
        scanner.expect("{")
        parsed.set_states(node, _names(scanner.take(_STATES, "states"), count))
        if len(node.states) != count:
            node.refuse(f"should have {count} states, but lists {len(node.states)}")
        scanner.expect("}")
        scanner.accept(";")
    if not node.states:
        node.refuse("has no states")
    return properties


def _probability(scanner: Scanner, place: str, declared: Container[str]) -> _Probability:
    scanner.expect("(")
    block = _Probability(place, _family(scanner.take(_HEAD, "a variable"), declared))
    scanner.expect(")")
    scanner.expect("{")
    while not scanner.accept("}"):
        line = scanner.line
        place = scanner.place
        rows = scanner.match(_ROWS)
        if rows:
            block.rows.append((line, rows[0]))
            continue
        keyword = next((word for word in ("table", "default") if scanner.accept(word)), None)
        if keyword:
            block.lists[keyword] = numbers(scanner.take(_STATEMENT, "numbers"), place, ",")
            scanner.expect(";")
        elif scanner.match(_BEFORE_PROPERTY):
            _property(scanner, block.properties)
        else:
            scanner.fail("a row that ends in ';', a table, a default or '}'")
    return block


def _fill(parsed: ParsedNetwork, block: _Probability) -> None:
    node = parsed.find(block.family[0], block.place)
    if node.table is not None or node.gate is not None:
        node.place = block.place
        node.refuse("has two tables")
    node.place = block.place
    node.parents = tuple(block.family[1:])
    function = block.properties.get("function")
    if function == "max" and node.parents:
        _fill_gate(parsed, node, block)
    elif function and node.parents:
        node.refuse(f"uses the function {function!r}; only max is supported")
    elif "table" in block.lists and not block.rows:
        parsed.set_table(node, block.lists["table"], state_slowest=True)
    else:
        parsed.set_table(node, _table(parsed, node, block))


def _table(parsed: ParsedNetwork, node: Node, block: _Probability) -> Floats:
    """Rows override the table, and the default fills what is left."""
    shape = parsed.shape(node)
    table = np.full(shape, np.nan)
    for keyword, size in (("default", shape[-1]), ("table", math.prod(shape))):
        values = block.lists.get(keyword)
        if values is not None:
            if values.size != size:
                node.refuse(f"needs {size:,} numbers in its {keyword}, but has {values.size:,}")
            table[...] = values if keyword == "default" else values.reshape(shape[-1], -1).T.reshape(shape)
    positions, values = _rows(parsed, node, block)
    table.reshape(-1, shape[-1])[positions] = values
    missing = np.isnan(table[..., 0])
    if missing.any():
        states = np.unravel_index(missing.argmax(), missing.shape)
        names = ", ".join(parent.states[state] for parent, state in zip(parsed.parents_of(node), states, strict=True))
        node.refuse(f"has no row for ({names})" if names else "has no table")
    return table


def _fill_gate(parsed: ParsedNetwork, node: Node, block: _Probability) -> None:
    """The row with every parent in its first state is the leak, and each other row raises one parent."""
    parents = parsed.parents_of(node)
    size = len(node.states)
    rows = dict(zip(*_rows(parsed, node, block), strict=True))
    if len(rows) != 1 + sum(len(parent.states) - 1 for parent in parents):
        node.refuse("is a noisy-MAX, and needs a leak row and one row for each raised state of each parent")
    effects = []
    stride = 1
    try:
        for parent in reversed(parents):
            effects.append(np.array([np.eye(1, size)[0], *(rows[s * stride] for s in range(1, len(parent.states)))]))
            stride *= len(parent.states)
        parsed.set_gate(node, rows[0], reversed(effects))
    except KeyError:
        node.refuse("is a noisy-MAX, so each of its rows may raise only one parent")
    parsed.warn("Noisy-MAX rows were read as each parent's own effect, without the leak", node)


def _rows(parsed: ParsedNetwork, node: Node, block: _Probability) -> tuple[list[int], Floats]:
    """The position of each row in the table, and its numbers."""
    parents = parsed.parents_of(node)
    indexes = list(map(_positions, parents))
    size = len(node.states)
    rows: dict[int, str] = {}
    for line, row in _each_row(block):
        states = _names(row[1], len(indexes))
        position = 0
        values = row[2].replace(",", " ")
        problem = ""
        try:
            for parent, index, state in zip(parents, indexes, states, strict=True):
                position = position * len(parent.states) + index[state]
        except (KeyError, ValueError):
            problem = f"does not name one state of each of {', '.join(node.parents) or 'its parents'}"
        if not problem and position in rows:
            problem = "is given twice"
        elif not problem and len(values.split(None, size)) != size:
            problem = f"should have {size} numbers"
        if problem:
            node.place = f"line {line + row.string.count(chr(10), 0, row.start())}"
            node.refuse(f"has the row ({row[1][:80]}), which {problem}")
        rows[position] = values
    values = numbers(" ".join(rows.values()), node.place)
    return list(rows), values.reshape(-1, size)


def _positions(node: Node) -> dict[str, int]:
    """A state without a name was named after its position, but the rows still write it as nothing."""
    positions = {state: at for at, state in enumerate(node.states)}
    unnamed = [at for state, at in positions.items() if state == str(at)]
    return positions | {"": unnamed[0]} if len(unnamed) == 1 else positions


def _each_row(block: _Probability) -> Iterator[tuple[int, re.Match[str]]]:
    return ((line, row) for line, run in block.rows for row in _ROW.finditer(run))
