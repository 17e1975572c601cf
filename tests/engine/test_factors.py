import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from networks.engine.factors import factors_of
from networks.engine.ordering import elimination_order
from tests.oracle import Joint, answers_for, networks
from workspace.errors import TooLarge


@given(networks(max_variables=7), st.data())
def test_the_factors_multiply_to_the_joint(network, data):
    joint = Joint(network)
    answers = data.draw(answers_for(network))
    kept = [name for name in data.draw(st.sets(st.sampled_from(joint.names))) if name not in answers]
    factors, sizes, names = factors_of(network, answers, kept)
    assert all(values.shape == tuple(sizes[v] for v in scope) for scope, values in factors)
    operands = [part for scope, values in [((), np.ones(())), *factors] for part in (values, list(scope))]
    product = np.einsum(*operands, [names.index(name) for name in kept], optimize="greedy")
    np.testing.assert_allclose(product, joint.marginal(kept, answers) * joint.chance(answers), atol=1e-12)


def width(scopes, order):
    scopes = [set(scope) for scope in scopes]
    widest = 0
    for variable in order:
        clique = set().union(*(scope for scope in scopes if variable in scope))
        scopes = [scope for scope in scopes if variable not in scope] + [clique - {variable}]
        widest = max(widest, len(clique))
    return widest


def test_a_tree_with_a_hub_is_eliminated_without_fill():
    scopes = [(0, leaf) for leaf in range(1, 300)] + [(leaf, leaf + 300) for leaf in range(300)]
    assert width(scopes, elimination_order(scopes, [2] * 600)) == 2


def test_a_grid_is_eliminated_near_its_least_width():
    scopes = [(c, c + 1) for c in range(100) if c % 10 < 9] + [(c, c + 10) for c in range(90)]
    assert width(scopes, elimination_order(scopes, [2] * 100)) <= 15


@given(st.lists(st.integers(-2, 5), max_size=12), st.data())
def test_lower_stages_go_first(stages, data):
    scopes = data.draw(st.lists(st.lists(st.sampled_from(range(len(stages))), max_size=4))) if stages else []
    order = elimination_order(scopes, [3] * len(stages), stages)
    assert sorted(order) == list(range(len(stages))) and [stages[v] for v in order] == sorted(stages)


def test_a_hopeless_clique_is_refused():
    with pytest.raises(TooLarge):
        elimination_order([range(80)], [2] * 80)
