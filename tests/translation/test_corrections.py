import json
from importlib.resources import files

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ascertain
from acquisition.knowledge.file import parse_knowledge
from acquisition.knowledge.slots import Slot
from networks.diagnostic_model import Model
from networks.engine.network import Gate
from networks.engine.storage import network_to_json
from networks.engine.validation import validate_network
from networks.translation.corrections import KINDS, parse_correction
from networks.translation.nodes import nodes_of
from networks.translation.tables import table_rows
from tests.knowledge.samples import action, cause, documents, item, knowledge, link
from tests.oracle import Joint, networks
from workspace.errors import InputError

CAUSES = [cause("seal", base=0.1, harm=100), cause("shaft", base=0.2, harm=50)]
ITEMS = [item("drip", base=0), item("noise", base=0)]
LINKS = [link("seal", "drip", strength=0.8), link("shaft", "noise", strength=0.5)]
ACTIONS = [action("tape", {"seal": 1}, cost=4), action("swap", {"seal": 1, "shaft": 1}, cost=30)]


def fix(kind, **fields):
    return {"kind": kind, "reason": "Seen on site", **fields}


def corrected(*corrections, causes=CAUSES, items=ITEMS, links=LINKS, actions=ACTIONS):
    return Model.from_knowledge(knowledge(causes, items, links, actions, corrections=list(corrections)))


def chance(model, variable, **answers):
    assert not model.warnings
    return pytest.approx(model.beliefs(answers)[variable]["yes"])


DRIP_TABLE = fix(
    "set_table",
    node="drip",
    parents=["shaft", "seal"],
    rows=[[1, 0], [0.1, 0.9], [0.7, 0.3], [1, 0]],
    states={"drip": ["no", "yes"]},
)


def test_an_added_arc_joins_the_gate():
    model = corrected(fix("add_arc", parent="seal", child="noise", strength=0.4))
    assert isinstance(model.network.variables["noise"].distribution, Gate)
    assert chance(model, "noise", seal="yes", shaft="yes") == 1 - 0.6 * 0.5
    assert model.origins.of_arc("seal", "noise").correction == 0
    assert model.origins.of_arc("shaft", "noise").source == "link"


def test_a_dropped_arc_takes_its_number_out_of_force():
    model = corrected(fix("drop_arc", parent="seal", child="drip"))
    assert chance(model, "drip", seal="yes") == 0
    assert Slot("strength", "seal", "drip") not in model.numbers and Slot("base", "drip") in model.numbers


def test_an_arc_between_gates_is_turned_round():
    items = [item("drip", base=0.5), ITEMS[1]]
    model = corrected(fix("reverse_arc", parent="seal", child="drip", strength=0.5), items=items)
    assert model.network.variables["drip"].parents == ()
    assert chance(model, "seal", drip="yes") == 1 - 0.9 * 0.5


def test_a_table_replaces_the_gate_and_may_add_parents():
    model = corrected(DRIP_TABLE)
    assert chance(model, "drip", shaft="no", seal="yes") == 0.9
    assert chance(model, "drip", shaft="yes", seal="no") == 0.3
    assert model.origins.of_numbers("drip").text.endswith("Seen on site")
    assert model.origins.of_node("drip").source == "observation"
    assert Slot("base", "drip") not in model.numbers


def test_an_added_variable_can_be_asked_and_tells_look_alikes_apart():
    links = [link("seal", "noise"), link("shaft", "noise")]
    added = fix(
        "add_variable", id="wet", label="Wet floor", probabilities=[1, 0], question="Is it wet?", role="symptom"
    )
    model = corrected(added, fix("add_arc", parent="seal", child="wet"), links=links)
    assert model.network.variables["wet"].observable and chance(model, "wet", seal="yes") == 0.85
    assert (corrected(links=links).look_alikes, model.look_alikes) == ([("shaft", "seal")], [])


def test_regrouped_actions_exclude_each_other():
    model = corrected(fix("regroup_actions", actions=["tape", "swap"], group="Mend"))
    assert [decision.states for decision in model.network.decisions.values()] == [("Continue", "tape", "swap")]
    assert model.options == {"tape": "mend", "swap": "mend"}


def test_utilities_can_be_replaced_added_and_dropped():
    assert corrected().expected_utility() == pytest.approx(-4 - 10)
    dear = fix("set_table", node="cost_do_tape", parents=["do_tape"], rows=[[0], [-99]])
    assert corrected(dear).expected_utility() == pytest.approx(-20)
    bonus = fix("add_utility", id="bonus", label="Bonus", parents=["seal"], rows=[[10], [0]])
    assert corrected(bonus).expected_utility() == pytest.approx(-14 + 9)
    assert corrected(fix("drop_utility", id="harm_shaft")).expected_utility() == pytest.approx(-4)


def test_a_replaced_utility_takes_its_numbers_out_of_force():
    dear = fix("set_table", node="cost_do_tape", parents=["do_tape"], rows=[[0], [-99]])
    gone = corrected().numbers.keys() - corrected(dear, fix("drop_utility", id="harm_shaft")).numbers.keys()
    assert gone == {Slot("action_cost", "tape"), Slot("harm", "shaft")}


def test_knowing_more_before_a_decision_is_worth_more():
    known = fix("set_known", decision="do_tape", known=["seal"])
    order = fix("order_decisions", order=["do_tape", "do_swap"])
    assert corrected(known, order).expected_utility() == pytest.approx(-0.4 - 10)


def test_an_order_of_decisions_and_what_is_known_leave_each_other_alone():
    first, second = (fix("order_decisions", order=o) for o in (["do_tape", "do_swap"], ["do_swap", "do_tape"]))
    decisions = corrected(first, second, fix("set_known", decision="do_tape", known=["drip"])).network.decisions
    assert (decisions["do_swap"].parents, decisions["do_tape"].parents) == ((), ("do_swap", "drip"))


def test_a_correction_survives_the_experts_later_edits():
    model = corrected(DRIP_TABLE, causes=[cause("valve"), cause("seal", name="Gasket", base=0.3), CAUSES[1]])
    assert chance(model, "drip", shaft="no", seal="yes") == 0.9


@pytest.mark.parametrize(
    ("edit", "problem"),
    [
        ({"items": ITEMS[1:], "links": LINKS[1:]}, "no “drip”"),
        ({"items": [item("drip", states=["dry", "wet"]), ITEMS[1]]}, "states of “Drip” have changed"),
        ({"causes": [*CAUSES, cause("valve")], "links": [*LINKS, link("valve", "drip")]}, "also depends on “Valve”"),
        ({"links": [*LINKS, link("shaft", "drip", "background")]}, "would close the cycle"),
    ],
)
def test_a_correction_that_no_longer_applies_is_flagged_and_kept(edit, problem):
    model = corrected(DRIP_TABLE, **edit)
    assert problem in model.corrections[0].problem and problem in model.warnings[0]
    assert model.findings[0].kind == "stale_correction"
    assert network_to_json(model.network) == network_to_json(corrected(**edit).network)
    copy = Model.from_json(json.loads(json.dumps(model.to_json())))
    assert (copy.corrections, copy.warnings) == (model.corrections, model.warnings)
    assert copy.knowledge.corrections == (DRIP_TABLE,)


@pytest.mark.parametrize(
    ("correction", "problem"),
    [
        (fix("add_arc", parent="seal", child="drip"), "already an arc"),
        (fix("add_arc", parent="seal", child="seal"), "cycle Seal → Seal"),
        (fix("add_arc", parent="harm_seal", child="drip"), "is a utility"),
        (fix("add_arc", parent="seal", child="noise", strength=[0.1, 0.2]), "needs one number"),
        (fix("drop_arc", parent="shaft", child="drip"), "no arc"),
        (fix("add_variable", id="seal", label="Again"), "already that of"),
        (DRIP_TABLE | {"rows": [[1, 0]]}, "needs 4 rows"),
        (DRIP_TABLE | {"rows": [[0.5, 0.2]] * 4}, "Row 1 must"),
        (fix("regroup_actions", actions=["gone"]), "no action “gone”"),
        (fix("set_known", decision="seal"), "not a decision"),
    ],
)
def test_a_correction_that_cannot_apply_says_why(correction, problem):
    assert problem in corrected(correction).corrections[0].problem


@pytest.mark.parametrize(
    ("correction", "field"),
    [
        ({"kind": "drop_arc", "parent": "a", "child": "b"}, "reason"),
        (fix("drop_arc", parent="a", child="b", reason=" "), "reason"),
        (fix("rename"), "kind"),
        (fix("add_variable", id="two words", label="x"), "id"),
        (fix("set_table", node="a", rows=[[1], [1, 2]]), "rows"),
        (fix("order_decisions", order=[]), "order"),
    ],
)
def test_a_malformed_correction_is_refused(correction, field):
    with pytest.raises(InputError) as raised:
        corrected(DRIP_TABLE, correction)
    assert (raised.value.place, raised.value.field) == ("correction 2", field)


def arcs_of(network):
    return [(parent, id_) for id_, variable in network.variables.items() for parent in variable.parents]


@given(networks(max_variables=6).filter(arcs_of), st.randoms(use_true_random=False))
def test_reversing_an_arc_of_a_table_keeps_the_joint_distribution(network, rng):
    parent, child = rng.choice(arcs_of(network))
    as_table = fix("set_table", node=child, parents=network.variables[child].parents, rows=table_rows(network, child))
    model = Model.from_network(network, [as_table, fix("reverse_arc", parent=parent, child=child)])
    assert (child, parent) in arcs_of(model.network) or "cycle" in model.corrections[1].problem
    np.testing.assert_allclose(Joint(model.network).table, Joint(network).table, atol=1e-12)


def test_dropping_an_arc_of_a_table_averages_over_the_parent():
    network = ascertain.load(files("ascertain") / "examples/cardiac.bif").network
    model = Model.from_network(network, [fix("drop_arc", parent="S", child="M")])
    assert model.beliefs({"S": "false"})["M"]["true"] == pytest.approx(0.67)
    assert (model.origins.of_numbers("M").source, model.origins.of_numbers("P").source) == ("correction", "file")
    assert network.variables["M"].parents == ("S",)


def test_todays_numbers_prefill_a_wider_table():
    network = corrected().network
    assert table_rows(network, "harm_shaft", ["do_swap", "shaft"]) == [[0], [-50], [0], [0]]
    np.testing.assert_allclose(table_rows(network, "drip", ["seal", "noise"]), [[1, 0]] * 2 + [[0.2, 0.8]] * 2)


def random_correction(rng, network):
    nodes = nodes_of(network)
    some = rng.choice(list(nodes))
    other = rng.choice(list(nodes))
    kind = rng.choice(list(KINDS))
    parent = other if kind == "add_arc" else rng.choice(nodes[some].parents or [other])
    table = {"parents": nodes[some].parents, "rows": [[1]] if some in network.decisions else table_rows(network, some)}
    decisions = [*network.decisions, other]
    fields = {
        "add_variable": {"id": f"new{rng.randrange(2)}", "label": "New", "states": ["x", "y", "z"]},
        "set_table": {"node": some, **table},
        "add_utility": {"id": rng.choice(["extra", some]), "label": "Extra", **table},
        "drop_utility": {"id": some},
        "regroup_actions": {"actions": ["a0"], "group": rng.choice(["", "Other"])},
        "set_known": {"decision": decisions[0], "known": [other]},
        "order_decisions": {
            "order": list(dict.fromkeys([*reversed(network.decisions), decisions[0], "do_a1", "either"]))[:2]
        },
    }
    return fix(kind, **fields.get(kind, {"parent": parent, "child": some}))


@given(documents(cycles=True, numbers=False), st.randoms(use_true_random=False))
def test_any_corrections_leave_a_valid_network_with_an_origin_for_everything(source, rng):
    first = model = Model.from_knowledge(parse_knowledge(source))
    corrections = []
    for _ in range(8):
        corrections.append(random_correction(rng, model.network))
        model = Model.from_knowledge(parse_knowledge(source | {"corrections": corrections}))
        validate_network(model.network)
    for id_, node in nodes_of(model.network).items():
        assert model.origins.of_node(id_).text and set(model.origins.of_numbers(id_).slots) <= set(model.numbers)
        assert all(model.origins.of_arc(parent, id_).text for parent in node.parents)
    assert model.difference_from(first) and first.difference_from(model)
    for outcome in model.corrections:
        assert parse_correction(outcome.correction.model_dump(mode="json")) == outcome.correction
