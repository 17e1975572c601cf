"""The translation against the one rule, worked out directly from the file."""

import itertools
import json
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from acquisition.knowledge.file import parse_knowledge
from acquisition.knowledge.slots import Slot
from networks.diagnostic_model import Model
from networks.engine.network import Gate, Network, Product
from networks.engine.storage import network_to_json
from networks.engine.validation import validate_network
from tests.knowledge.samples import action, cause, documents, item, knowledge, link
from tests.oracle import Joint
from workspace.errors import InputError


def draws(source, target, world, broken):
    """The chances of the abnormal states in each independent draw. `world` maps ids to state numbers."""
    yield target["base"]
    for sub_cause in source["causes"]:
        if sub_cause["parent"] == target["id"] and world[sub_cause["id"]] and sub_cause["id"] not in broken:
            yield [1]
    parent = {entry["id"]: entry["parent"] for entry in source["causes"]}
    for entry in source["links"]:
        row = entry["cause"]
        listed = entry["item"]
        if entry["role"] == "background":
            if row == target["id"] and world[listed] and parent.get(listed) != row:
                yield [entry["strength"][world[listed] - 1]]
        elif listed == target["id"] and world[row] and parent[row] != listed:
            yield entry["strength"]


def joint_by_the_rule(source, broken=()):
    entries = source["causes"] + source["observations"]
    joint = np.ones([len(entry.get("states", "ny")) for entry in entries])
    for states in np.ndindex(joint.shape):
        world = {entry["id"]: state for entry, state in zip(entries, states, strict=True)}
        for entry, state in zip(entries, states, strict=True):
            drawn = list(draws(source, entry, world, broken))
            at_most = math.prod(1 - sum(chances[state:]) for chances in drawn)
            below = math.prod(1 - sum(chances[state - 1 :]) for chances in drawn) if state else 0
            joint[states] *= at_most - below
    return joint


def chance_joint(model):
    return Joint(Network("", model.network.variables))


def total_utility(network, world):
    """`world` gives the state of each cause and decision."""
    nodes = {**network.variables, **network.decisions}
    total = 0
    for utility in network.utilities.values():
        index = tuple(nodes[parent].states.index(world[parent]) for parent in utility.parents)
        if isinstance(utility.values, Product):
            total += math.prod(factor[state] for factor, state in zip(utility.values.factors, index, strict=True))
        else:
            total += utility.values[index]
    return total


def utility_by_the_rule(source, present, chosen):
    parent = {entry["id"]: entry["parent"] for entry in source["causes"]}
    actions = [entry for entry in source["actions"] if entry["id"] in chosen]
    total = -sum(entry["cost"] for entry in actions)
    for fault in (entry for entry in source["causes"] if entry["id"] in present):
        harm = fault.get("harm", 0)
        for entry in actions:
            successes = {fix["cause"]: fix["success"] for fix in entry["fixes"]}
            above = fault["id"]
            while above and above not in successes:
                above = parent[above]
            harm *= 1 - successes.get(above, 0) * (0.5 if entry["workaround"] else 1)
        total -= harm
    return total


@given(documents())
def test_the_joint_distribution_follows_the_one_rule(source):
    model = Model.from_knowledge(parse_knowledge(source))
    validate_network(model.network)
    assert not model.analysis.influences.broken
    assert all(isinstance(variable.distribution, Gate) for variable in model.network.variables.values())
    np.testing.assert_allclose(chance_joint(model).table, joint_by_the_rule(source), atol=1e-12)


@given(documents(cycles=True))
def test_with_cycles_only_the_reported_arcs_are_missing(source):
    model = Model.from_knowledge(parse_knowledge(source))
    broken = {finding.subjects[0] for finding in model.findings if finding.kind == "cycle"}
    np.testing.assert_allclose(chance_joint(model).table, joint_by_the_rule(source, broken), atol=1e-12)


@given(documents(), st.randoms(use_true_random=False))
def test_beliefs_follow_the_one_rule(source, rng):
    model = Model.from_knowledge(parse_knowledge(source))
    joint = joint_by_the_rule(source)
    variables = list(model.network.variables.values())
    world = rng.choice(np.argwhere(joint > 1e-9).tolist())
    asked = rng.sample(range(len(variables)), 2)
    for axis in asked:
        joint = joint * (np.indices(joint.shape)[axis] == world[axis])
    beliefs = model.beliefs({variables[axis].id: variables[axis].states[world[axis]] for axis in asked})
    for axis, variable in enumerate(variables):
        wanted = np.einsum(joint, range(joint.ndim), [axis]) / joint.sum()
        assert tuple(beliefs[variable.id]) == variable.states
        np.testing.assert_allclose(list(beliefs[variable.id].values()), wanted, atol=1e-7)


@given(documents().filter(lambda source: source["actions"]), st.randoms(use_true_random=False))
def test_utilities_follow_costs_harms_and_fixes(source, rng):
    network = Model.from_knowledge(parse_knowledge(source)).network
    for options in itertools.product(*(decision.states for decision in network.decisions.values())):
        causes = {entry["id"]: rng.choice(["no", "yes"]) for entry in source["causes"]}
        present = {id_ for id_, state in causes.items() if state == "yes"}
        world = causes | dict(zip(network.decisions, options, strict=True))
        assert total_utility(network, world) == pytest.approx(utility_by_the_rule(source, present, options))


@given(documents(cycles=True, numbers=False))
def test_a_stored_model_comes_back_the_same(source):
    model = Model.from_knowledge(parse_knowledge(source))
    copy = Model.from_json(json.loads(json.dumps(model.to_json(), sort_keys=True)))
    assert network_to_json(copy.network) == network_to_json(model.network)
    assert (copy.knowledge, copy.options, copy.numbers) == (model.knowledge, model.options, model.numbers)
    assert copy.difference_from(model) == []


@pytest.mark.parametrize("stored", [[], {"format": 2}, {"format": 1}])
def test_a_damaged_stored_model_is_refused(stored):
    with pytest.raises(InputError):
        Model.from_json(stored)


@given(documents(cycles=True, numbers=False))
def test_every_number_in_use_has_one_origin(source):
    model = Model.from_knowledge(parse_knowledge(source))
    for id_, variable in model.network.variables.items():
        base, *strengths = model.origins.of_numbers(id_).slots
        assert model.numbers[base].values == tuple(variable.distribution.leak[1:])
        for slot in strengths:
            effect = variable.distribution.effects[variable.parents.index(slot.subject)]
            assert model.numbers[slot].values == tuple(effect[1:, 1:].flat)
    for id_ in (*model.network.decisions, *model.network.utilities):
        assert set(model.origins.of_numbers(id_).slots) <= set(model.numbers)


PUMP = knowledge(
    [
        cause("pump", question="Has it stopped?"),
        cause("seal", "pump"),
        cause("shaft", "pump", mark="-"),
        cause("power"),
    ],
    [item("age"), item("drip"), item("dye"), item("spare")],
    [link("seal", "age", "background"), link("seal", "drip"), link("seal", "dye", "test")],
    [action("tape", {"seal": None}, group="Seal"), action("swap", {"pump": None}, group=" seal"), action("reset", {})],
)


def test_kinds_are_those_of_the_papers_figure():
    variables = Model.from_knowledge(PUMP).network.variables
    assert {id_: variable.kind for id_, variable in variables.items() if id_ != "spare"} == {
        **dict.fromkeys(["seal", "power"], "diagnosis"),
        **dict.fromkeys(["problem", "shaft"], "auxiliary"),
        **dict.fromkeys(["pump", "drip"], "symptom"),
        "age": "background",
        "dye": "test",
    }
    assert {id_: v.cost for id_, v in variables.items() if v.observable} == {
        **dict.fromkeys(["pump", "age", "drip", "spare"], 1),
        "dye": 5,
    }
    assert [id_ for id_, variable in variables.items() if variable.fault_states] == ["seal", "shaft", "power"]


def test_each_group_and_each_lone_action_is_a_decision_with_continue():
    model = Model.from_knowledge(PUMP)
    states = [decision.states for decision in model.network.decisions.values()]
    assert states == [("Continue", "tape", "swap"), ("Continue", "reset")]
    assert model.options == {"tape": "choose_tape", "swap": "choose_tape", "reset": "do_reset"}


def test_a_group_past_the_limit_is_refused():
    with pytest.raises(InputError, match="“Any” has 101 actions"):
        Model.from_knowledge(knowledge(actions=[action(f"a{number}", {}, group="Any") for number in range(101)]))


def test_made_up_ids_keep_clear_of_the_experts():
    model = Model.from_knowledge(
        knowledge([cause("a"), cause("harm_a"), cause("do_x")], [], [], [action("x", {"a": 1})])
    )
    validate_network(model.network)
    assert model.origins.of_node("harm_a_2").subject == "a"


def test_an_arc_leads_back_to_its_cell():
    origins = Model.from_knowledge(PUMP).origins
    background = origins.of_arc("age", "seal")
    fix = origins.of_arc("choose_tape", "harm_shaft")
    assert (background.source, background.subject, background.role, background.item) == (
        "link",
        "seal",
        "background",
        "age",
    )
    assert (fix.subject, fix.item, fix.slots) == ("pump", "swap", (Slot("success", "swap", "pump"),))
    assert origins.of_arc("seal", "pump").source == "hierarchy"


def test_findings_name_look_alikes_idle_questions_impossible_causes_and_the_cost():
    links = [link("a", "noise"), link("b", "noise"), link("a", "mute", strength=0)]
    causes = [cause("a"), cause("b"), cause("never", base=0)]
    model = Model.from_knowledge(knowledge(causes, [item("noise"), item("mute"), item("spare")], links))
    assert [(finding.kind, finding.subjects) for finding in model.findings] == [
        ("impossible", ("never",)),
        ("look_alike", ("a", "b")),
        ("idle_question", ("mute",)),
        ("idle_question", ("spare",)),
        ("inference_cost", ()),
    ]


def test_a_widely_shared_symptom_stays_a_gate():
    causes = [cause(f"c{number}") for number in range(300)]
    model = Model.from_knowledge(knowledge(causes, [item("noise")], [link(each["id"], "noise") for each in causes]))
    assert model.beliefs({"noise": "yes"}, ["c0"])["c0"]["yes"] == pytest.approx(0.0036, abs=2e-4)
