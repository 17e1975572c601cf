"""Turns HUGIN's expressions into tables, for files that were saved without them.

An expression is parsed with Python's grammar and walked here, for all states of the parents at once. It is never run.
"""

import ast
import math
import operator
import re
from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np

from networks.engine.network import Floats
from networks.formats.limits import MAX_EXPRESSION_LENGTH, MAX_EXPRESSION_WORK
from networks.formats.parsed_network import Node, ParsedNetwork
from networks.formats.scanner import STRING, unquoted
from workspace.errors import InputError, TooLarge

_TOKEN = re.compile(
    rf"({STRING})|([\d.]+(?:[eE][-+]?\d+)?)|(#\s*)?([^\W\d]\w*)|(<>|[<>=!]=?|[-+*/^(),])|(\S)", re.DOTALL
)
_RESPELT = {"^": "**", "=": "==", "<>": "!="}
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
_FOLDS = {"and": np.logical_and, "or": np.logical_or, "min": np.minimum, "max": np.maximum}
_UNARY = {"not": np.logical_not} | {
    name: getattr(np, name)
    for name in (
        "abs",
        "ceil",
        "cos",
        "cosh",
        "exp",
        "floor",
        "log",
        "log10",
        "log2",
        "sin",
        "sinh",
        "sqrt",
        "tan",
        "tanh",
    )
}


class Expressions:
    def __init__(self, parsed: ParsedNetwork) -> None:
        self._parsed = parsed
        self._work = 0
        self._subtypes: dict[str, tuple[str, list[str]]] = {}

    def declare(self, node: Node, subtype: str, state_values: list[str]) -> None:
        self._subtypes[node.id] = subtype, state_values

    def table(self, node: Node, model: str, model_nodes: list[str]) -> Floats:
        """`model` lists one expression for each combination of the states of `model_nodes`."""
        shape = self._parsed.shape(node)
        self._work += len(model) * max(math.prod(shape), 100)
        if len(model) > MAX_EXPRESSION_LENGTH or self._work > MAX_EXPRESSION_WORK:
            raise TooLarge(f"The expressions of {node.id} are too large. Save it with its table", place=node.place)
        try:
            return self._generate(node, shape, _parse(model), model_nodes)
        except InputError:
            raise
        except (SyntaxError, ValueError, TypeError, LookupError, ArithmeticError, RecursionError, MemoryError) as error:
            reason = error.args[0] if type(error) is ValueError else "it is not well formed"
            node.refuse(f"has an expression that cannot be used: {reason}. Save it from HUGIN with its table")

    def _generate(
        self, node: Node, shape: tuple[int, ...], expressions: list[ast.expr], selectors: list[str]
    ) -> Floats:
        grid = shape[: len(node.parents)]
        positions = dict(zip(node.parents, np.indices(grid, sparse=True), strict=True))
        sizes = [grid[node.parents.index(selector)] for selector in selectors]
        if len(expressions) != math.prod(sizes):
            raise ValueError(f"{math.prod(sizes)} expressions are needed")
        chosen = np.ravel_multi_index([positions[selector] for selector in selectors], sizes) if sizes else 0
        walk = _Walk(node, positions, self._values)
        table = np.zeros(shape)
        for index, expression in enumerate(expressions):
            rows = walk.value(expression) if node.role == "utility" else walk.distribution(expression)
            where = np.broadcast_to(chosen == index, grid)
            table[where] = np.broadcast_to(rows, shape)[where]
        if not np.isfinite(table).all() or (node.role == "chance" and not table.any(axis=-1).all()):
            raise ValueError("it gives a value that the node cannot take")
        return table

    def _values(self, id_: str) -> tuple[str, Any]:
        """A node's subtype, and what its states stand for."""
        subtype, values = self._subtypes[id_]
        if subtype in ("number", "interval"):
            return subtype, np.array(values, dtype=float)
        return subtype, np.array([False, True] if subtype == "boolean" else self._parsed.nodes[id_].states)


def _parse(model: str) -> list[ast.expr]:
    body = ast.parse("".join(_python_token(match) for match in _TOKEN.finditer(model)), mode="eval").body
    return body.elts if isinstance(body, ast.Tuple) else [body]


def _python_token(match: re.Match[str]) -> str:
    """Names get a prefix, since `if`, `or` and many a node's name are Python's keywords."""
    string, number, position, name, symbol, other = match.groups()
    if other:
        raise ValueError(f"{other!r} is unexpected")
    if name:
        return f" {'p' if position else 'v'}{name} "
    return repr(unquoted(string)) if string else f" {float(number)!r} " if number else _RESPELT.get(symbol, symbol)


class _Walk:
    def __init__(self, node: Node, positions: dict[str, Any], values: Callable[[str], tuple[str, Any]]) -> None:
        self._node = node
        self._positions = positions
        self._values = values

    def distribution(self, tree: ast.expr) -> Any:
        """Weights of the node's states, on a last axis."""
        subtype, states = self._values(self._node.id)
        name, arguments = _call(tree)
        if name == "if":
            condition, then, otherwise = arguments
            return np.where(self.value(condition)[..., None], self.distribution(then), self.distribution(otherwise))
        if name == "Distribution":
            return np.stack(np.broadcast_arrays(*map(self.value, arguments)), axis=-1)
        if name == "NoisyOR":
            pairs = zip(arguments[::2], arguments[1::2], strict=True)
            inhibited = math.prod(np.where(self.value(cause), self.value(inhibitor), 1.0) for cause, inhibitor in pairs)
            return np.stack([inhibited, 1 - inhibited], axis=-1)
        value = self.value(tree)[..., None]
        if subtype == "interval":  # only the last interval includes its upper end
            return (states[:-1] <= value) & (value < np.append(states[1:-1], np.nextafter(states[-1], np.inf)))
        return np.isclose(value, states, rtol=1e-9, atol=1e-12) if subtype == "number" else value == states

    def value(self, tree: ast.expr) -> Any:
        match tree:
            case ast.Constant(value=constant):
                return np.asarray(constant)
            case ast.Name(id=name):
                return np.asarray(self._name(name[1:], position=name[0] == "p"))
            case ast.UnaryOp(op=op, operand=operand):
                return np.asarray(_OPERATORS[type(op)](self.value(operand).astype(float)))
            case ast.BinOp(left=left, op=op, right=right):
                return np.asarray(_OPERATORS[type(op)](self.value(left).astype(float), self.value(right).astype(float)))
            case ast.Compare(left=left, ops=[op], comparators=[right]):
                return np.asarray(_OPERATORS[type(op)](self.value(left), self.value(right)))
        name, arguments = _call(tree)
        return np.asarray(_apply(name, [self.value(argument) for argument in arguments]))

    def _name(self, name: str, *, position: bool) -> Any:
        if name not in self._positions:
            if name not in ("true", "false"):
                raise ValueError(f"{name} is not a parent")
            return name == "true"
        subtype, values = self._values(name)
        if subtype == "interval" and not position:
            raise ValueError(f"the interval node {name} would have to be sampled")
        return self._positions[name] if position else values[self._positions[name]]


def _call(tree: ast.expr) -> tuple[str, list[ast.expr]]:
    if isinstance(tree, ast.Call) and isinstance(tree.func, ast.Name):
        return tree.func.id[1:], tree.args
    return "", []


def _apply(name: str, values: list[Any]) -> Any:
    if name in _FOLDS:
        return reduce(_FOLDS[name], values)
    if name in _UNARY and len(values) == 1:
        return _UNARY[name](values[0])
    if name == "if" and len(values) == 3:
        return np.where(*values)
    if name == "mod" and len(values) == 2:
        return np.mod(values[0], values[1])
    raise ValueError(f"the function {name} is not supported here" if name else "it is not well formed")
