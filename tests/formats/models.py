"""Random influence diagrams with awkward names, and the slow, obvious way to evaluate one."""

import importlib.util
from dataclasses import replace
from functools import reduce
from pathlib import Path

import numpy as np
from hypothesis import strategies as st

from networks.engine.gates import states_of
from networks.engine.network import Decision, Network, Product, Utility
from tests.oracle import Joint, networks

AWKWARD = [
    "node",
    "table",
    "potential",
    "a b",
    "a_b",
    "<7.5",
    ">=7.5",
    "1",
    "Größe, groß",
    'say "hi"',
    "50% // x;",
    "日本",
]
names = st.sampled_from(AWKWARD) | st.text(st.characters(exclude_categories=["Cs"]), min_size=1, max_size=6)
texts = st.just("") | names


def public_network(name):
    return Path(importlib.util.find_spec("pgmpy").origin).parent / "utils" / "example_models" / f"{name}.bif.gz"


def with_decisions(network, rng, count):
    """Some variables become decisions, each knowing the one before, and utilities are added."""
    chosen = sorted(rng.permutation(len(network.variables))[: min(count, len(network.variables) - 1)])
    variables = dict(network.variables)
    decisions = {}
    for name in [list(network.variables)[position] for position in chosen]:
        variable = variables.pop(name)
        decisions[name] = Decision(
            name, variable.states, tuple(dict.fromkeys([*variable.parents, *list(decisions)[-1:]]))
        )
    utilities = {}
    for number in range(rng.integers(1, 4)):
        parents = tuple(str(name) for name in rng.permutation(list(network.variables))[: rng.integers(0, 5)])
        shape = [len(network.variables[parent].states) for parent in parents]
        factors = Product(tuple(rng.integers(-2, 4, size) * rng.random() for size in shape))
        values = factors if parents and rng.random() < 0.5 else np.asarray(rng.normal(0, 10, shape))
        utilities[f"u{number}"] = Utility(f"u{number}", parents, values)
    return Network(network.name, variables, decisions, utilities)


@st.composite
def diagrams(draw, max_variables=7):
    rng = np.random.default_rng(draw(st.integers(0, 2**32 - 1)))
    return with_decisions(draw(networks(3, max_variables)), rng, draw(st.integers(1, 3)))


@st.composite
def dressed(draw, network):
    """The same network with any text for names and labels, and with diagnostic marks."""
    old = [*network.variables, *network.decisions, *network.utilities]
    ids = dict(zip(old, draw(st.lists(names, min_size=len(old), max_size=len(old), unique=True)), strict=True))

    def named(node):
        node = replace(node, id=ids[node.id], parents=tuple(ids[p] for p in node.parents), label=draw(texts))
        if isinstance(node, Utility):
            return node
        each = st.lists(names, min_size=len(node.states), max_size=len(node.states), unique=True).map(tuple)
        node = replace(node, states=draw(each), state_labels=draw(st.just(()) | each))
        if isinstance(node, Decision):
            return node
        return replace(
            node,
            kind=draw(st.sampled_from(["auxiliary", "diagnosis", "symptom", "test", "background"])),
            observable=draw(st.booleans()),
            fault_states=node.states[draw(st.integers(1, 3)) :],
            question=draw(texts),
            cost=draw(st.sampled_from([1.0, 0.1, 1e-7, 250.0])),
        )

    groups = (network.variables, network.decisions, network.utilities)
    return Network(draw(texts), *({ids[id_]: named(node) for id_, node in group.items()} for group in groups))


def total_utility(network, joint):
    """The sum of the utilities, with the axes of the joint."""
    total = np.zeros(joint.table.shape)
    axes = list(range(joint.table.ndim))
    for utility in network.utilities.values():
        values = utility.values
        table = reduce(np.multiply.outer, values.factors) if isinstance(values, Product) else values
        total += np.einsum(np.ones(total.shape), axes, table, [joint.names.index(p) for p in utility.parents], axes)
    return total


def in_order_of(reference, network, of=lambda network, joint: joint.table):
    """An array over the joint of `network`, with the axes and states of `reference`."""
    joint = Joint(network)
    wanted = Joint(reference).names
    table = of(network, joint)
    table = np.einsum(table, list(range(table.ndim)), [joint.names.index(name) for name in wanted])
    for axis, name in enumerate(wanted):
        table = table.take([joint.states[name].index(state) for state in states_of(name, reference)], axis)
    return table
