from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from acquisition.knowledge.schema import CONTINUE
from benchmarks.plants import plant
from networks.diagnostic_model import Model
from networks.engine.decisions import option_utilities
from networks.engine.decisions_policy import best_policy
from networks.engine.gates import table_of
from networks.engine.graph import ancestors, parents_of
from networks.engine.inference import Engine
from networks.engine.network import Decision, Network, Product, Table, Utility, Variable
from tests.formats.models import diagrams, total_utility
from tests.oracle import Joint, answers_for, random_rows
from workspace.errors import ImpossibleEvidence, InputError, TooLarge


def enumerated_best(network, answers):
    """Sums and maxima over the full joint, from the last decision back to the first."""
    joint = Joint(network)
    chances = joint.weighted(answers)
    weighted = chances * total_utility(network, joint)
    past = ancestors(parents_of(network), answers)
    seen = set(past & network.decisions.keys())
    turns = []
    for name, decision in network.decisions.items():
        seen |= set(decision.parents)
        if name not in past:
            turns.append((name, set(seen)))
            seen.add(name)
    for name, known in reversed(turns):
        later = tuple(axis for axis, each in enumerate(joint.names) if each not in {name, *known})
        weighted = weighted.sum(later, keepdims=True).max(joint.names.index(name), keepdims=True)
        weighted = weighted * len(joint.states[name])  # the joint took the decision at random
    return weighted.sum() / chances.sum()


def mean_utility(network, answers, likelihoods=None):
    joint = Joint(network)
    chances = joint.weighted(answers, likelihoods)
    return (chances * total_utility(network, joint)).sum() / chances.sum() if chances.any() else None


def with_continue(network):
    decisions = {name: replace(d, states=(CONTINUE, *d.states[1:])) for name, d in network.decisions.items()}
    return replace(network, decisions=decisions)


@given(diagrams(), st.data())
def test_the_best_policy_equals_enumeration(network, data):
    answers = data.draw(st.just({}) | answers_for(network))
    assert best_policy(network, answers).expected_utility == pytest.approx(enumerated_best(network, answers), abs=1e-9)


@given(diagrams())
def test_following_the_rules_earns_the_expected_utility(network):
    policy = best_policy(network)
    followed = {
        name: Variable(name, rule.options, tuple(rule.given), Table(np.eye(len(rule.options))[rule.choices]))
        for name, rule in policy.rules.items()
    }
    played = replace(network, variables={**network.variables, **followed}, decisions={})
    assert list(policy.rules) == list(network.decisions)
    assert mean_utility(played, {}) == pytest.approx(policy.expected_utility, abs=1e-9)


def inspect_then_repair(seed):
    """A fixed shape, since on freely drawn diagrams pyAgrum at times finds a worse policy than enumeration."""
    rng = np.random.default_rng(seed)
    states = ("a", "b", "c")
    chance = {"fault": (), "sign": ("fault",), "result": ("fault", "inspect"), "after": ("fault", "repair")}
    choices = {"inspect": ("sign",), "repair": ("inspect", "result")}
    values = {"cost": ("inspect", "repair"), "harm": ("after", "fault")}
    return Network(
        "",
        {n: Variable(n, states, p, Table(random_rows(rng, (3,) * (len(p) + 1), 0.2))) for n, p in chance.items()},
        {name: Decision(name, states, known) for name, known in choices.items()},
        {name: Utility(name, parents, rng.normal(0, 10, (3, 3))) for name, parents in values.items()},
    )


@settings(max_examples=25)
@given(st.integers(0, 2**32).map(inspect_then_repair))
def test_the_best_policy_equals_pyagrums(network):
    gum = pytest.importorskip("pyagrum")
    diagram = gum.InfluenceDiagram()
    recalled = {}
    for name, variable in network.variables.items():
        diagram.addChanceNode(gum.LabelizedVariable(name, "", list(variable.states)))
    for name, decision in network.decisions.items():
        diagram.addDecisionNode(gum.LabelizedVariable(name, "", list(decision.states)))
    for name in network.utilities:
        diagram.addUtilityNode(gum.LabelizedVariable(name, "", 1))
    for name, decision in network.decisions.items():
        recalled |= dict.fromkeys(decision.parents)
        for parent in recalled:
            diagram.addArc(parent, name)
    for name, node in {**network.variables, **network.utilities}.items():
        for parent in reversed(node.parents):  # pyAgrum's first axis changes fastest
            diagram.addArc(parent, name)
        if isinstance(node, Utility):
            diagram.utility(name).fillWith(np.ravel(node.values).tolist())
        else:
            diagram.cpt(name).fillWith(table_of(node, network).ravel().tolist())
    inference = gum.ShaferShenoyLIMIDInference(diagram)
    inference.makeInference()
    assert best_policy(network).expected_utility == pytest.approx(inference.MEU()["mean"], abs=1e-8)


@given(diagrams().map(with_continue), st.data())
def test_each_option_equals_enumeration_with_the_others_at_continue(network, data):
    answers = data.draw(answers_for(network))
    resting = dict.fromkeys(network.decisions, CONTINUE)
    name = data.draw(st.sampled_from(list(network.variables)))
    soft = data.draw(st.sampled_from([None, {name: np.linspace(0.2, 1, len(network.variables[name].states))}]))
    for name, decision in network.decisions.items():
        expected = {each: mean_utility(network, resting | answers | {name: each}, soft) for each in decision.states}
        possible = {option: value for option, value in expected.items() if value is not None}
        if possible:
            found = option_utilities(Engine(network), answers, [name], likelihoods=soft)
            assert found == {name: pytest.approx(possible, abs=1e-9)}
        else:
            with pytest.raises(ImpossibleEvidence):
                option_utilities(Engine(network), answers, [name], likelihoods=soft)


@given(diagrams(5))
def test_other_decisions_follow_the_best_policy_where_they_have_no_continue(network):
    for name, options in option_utilities(Engine(network), {}).items():
        expected = {option: enumerated_best(network, {name: option}) for option in network.decisions[name].states}
        assert options == pytest.approx(expected, abs=1e-9)


def umbrella(**decisions):
    rain = Variable("rain", ("no", "yes"), (), Table(np.array([0.7, 0.3])))
    cloud = Variable("cloud", ("no", "yes"), ("rain",), Table(np.array([[0.8, 0.2], [0.1, 0.9]])))
    wind = Variable("wind", ("no", "yes"), (), Table(np.array([1.0, 0.0])))
    choices = {name: Decision(name, ("leave", "take"), known) for name, known in decisions.items()}
    comfort = Utility("comfort", ("rain", "umbrella"), np.array([[100.0, 20], [0, 70]]))
    return Network("", {"rain": rain, "cloud": cloud, "wind": wind}, choices, {"comfort": comfort})


def test_a_rule_names_only_what_matters():
    policy = best_policy(umbrella(umbrella=("cloud",), hat=()))
    assert list(policy.rules["umbrella"].rows()) == [({"cloud": "no"}, "leave"), ({"cloud": "yes"}, "take")]
    assert list(policy.rules["hat"].rows()) == [({}, "leave")]
    assert policy.expected_utility == pytest.approx(0.56 * 100 + 0.14 * 20 + 0.27 * 70)


def test_decisions_that_know_different_things_need_an_order():
    with pytest.raises(InputError, match="umbrella and hat know different things and have no order"):
        best_policy(umbrella(umbrella=("cloud",), hat=("wind",)))


def test_wrong_names_and_impossible_answers_are_refused():
    network = umbrella(umbrella=())
    with pytest.raises(InputError, match="no decision 'coat'"):
        option_utilities(Engine(network), {}, ["coat"])
    with pytest.raises(InputError, match="rain has no state 'maybe'"):
        option_utilities(Engine(network), {"rain": "maybe"})
    with pytest.raises(ImpossibleEvidence):
        best_policy(network, {"wind": "yes"})


def test_a_product_of_many_decisions_is_evaluated_one_at_a_time_but_refused_as_a_policy():
    fixes = {f"fix{n}": Decision(f"fix{n}", (CONTINUE, "do")) for n in range(500)}
    harm = Utility("harm", ("rain", *fixes), Product((np.array([0.0, -10]), *[np.array([1.0, 0.0])] * 500)))
    network = replace(umbrella(), decisions=fixes, utilities={"harm": harm})
    assert option_utilities(Engine(network), {})["fix7"] == pytest.approx({CONTINUE: -3, "do": 0})
    with pytest.raises(TooLarge, match="one at a time"):
        best_policy(network)


def test_on_a_plant_the_policy_is_at_least_as_good_as_any_single_action():
    model = Model.from_knowledge(plant(50))
    found = option_utilities(model.engine, {"plant": "yes"})
    policy = best_policy(model.network, {"plant": "yes"})
    chosen = {name: rule for name, rule in policy.rules.items() if not rule.given}
    assert len(found) == len(chosen) > 0
    assert policy.expected_utility >= max(max(options.values()) for options in found.values()) - 1e-9
