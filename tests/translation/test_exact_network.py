"""Format 2 against the full joint distribution, worked out world by world from the file itself."""

import itertools
import json
import math
import random
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from acquisition.knowledge.conditions import may_hold
from acquisition.knowledge.file import parse_knowledge, read_knowledge, write_knowledge
from networks.diagnostic_model import Model
from networks.engine.network import Gate, Variable
from networks.engine.storage import network_to_json
from networks.engine.validation import validate_network
from networks.model_files import read_model, write_model
from networks.translation.helper_tables import OTHER
from tests.knowledge.samples import action, cause, chances, heat_pump, item, knowledge, link
from workspace.errors import TooLarge

CONTEXTS = {"size": ["small", "medium", "large"], "season": ["summer", "winter"]}
LEVELS = ["normal", "low", "high"]


def ranges(low, high):
    return {"low": [None, low], "normal": [low, high], "high": [high, None]}


def random_condition(rng):
    named = [id_ for id_ in CONTEXTS if rng.random() < 0.3]
    return {id_: rng.sample(CONTEXTS[id_], rng.randint(1, len(CONTEXTS[id_]) - 1)) for id_ in named}


def random_link(rng, row, entry, role):
    states = entry.get("states", ["no", "yes"])
    if rng.random() < 0.5:
        return link(row, entry["id"], role, shows=rng.choice(states[1:]), strength=chances(rng, 1))
    return link(row, entry["id"], role, strength=chances(rng, len(states) - 1, exclusive=role != "background"))


@st.composite
def machines(draw):
    rng = random.Random(draw(st.integers(0, 2**32 - 1)))
    one_fault = draw(st.booleans())
    causes = [cause("c0", None, base=[rng.choice([0, 0, 0.05])])]
    for number in range(1, draw(st.integers(2, 5))):
        parent = rng.choice(causes)["id"]
        causes.append(cause(f"c{number}", parent, base=chances(rng, 1), only_when=random_condition(rng)))
    wear = item("wear", states=["none", "some", "much"], base=chances(rng, 2))
    stopped = item("stopped", base=chances(rng, 1))
    gauge = item("gauge", states=LEVELS, base=chances(rng, 2), ranges=ranges(4, 10), only_when={"stopped": ["no"]})
    gauge["ranges_when"] = [{"when": {"size": ["large"]}, "ranges": ranges(3, 8)}]
    symptoms = rng.sample([stopped, gauge], 2)
    links = [random_link(rng, symptoms[0]["id"], symptoms[1], "symptom")] if rng.random() < 0.6 else []
    for row in causes:
        links += [random_link(rng, row["id"], each, "symptom") for each in symptoms if rng.random() < 0.6]
        links += [random_link(rng, row["id"], wear, "background")] if rng.random() < 0.25 else []
    leaves = [each for each in causes if all(other["parent"] != each["id"] for other in causes)]
    if len(leaves) > 1 and not one_fault and rng.random() < 0.5:
        links.append(random_link(rng, leaves[0]["id"], leaves[1], "symptom"))
    contexts = [item(id_, states=states, context=True) for id_, states in CONTEXTS.items()]
    observations = [*contexts, wear, stopped, gauge]
    return {"format": 2, "one_fault": one_fault, "causes": causes, "observations": observations, "links": links}


class SlowJoint:
    """`worlds` pairs each way things can be, as {id: state}, with its chance."""

    def __init__(self, source):
        self.source = source
        self.entries = {entry["id"]: entry for entry in source["causes"] + source["observations"]}
        self.states = {id_: entry.get("states", ["no", "yes"]) for id_, entry in self.entries.items()}
        self.parent = {entry["id"]: entry["parent"] for entry in source["causes"]}
        worlds = (dict(zip(self.states, states, strict=True)) for states in itertools.product(*self.states.values()))
        chances = ((world, self.chance(world)) for world in worlds)
        self.worlds = [(world, chance) for world, chance in chances if chance > 1e-14]

    def lineage(self, id_):
        return [] if id_ is None else [id_, *self.lineage(self.parent[id_])]

    def applies(self, id_, world):
        conditions = [self.entries[above].get("only_when", {}) for above in self.lineage(id_)]
        return all(world[context] in states for each in conditions for context, states in each.items())

    def strengths(self, entry):
        abnormal = self.states[entry["item"]][1:]
        if "shows" in entry:
            return [entry["strength"][0] if state == entry["shows"] else 0 for state in abnormal]
        return entry["strength"]

    def draws(self, id_, world):
        """The chances of the abnormal states in each independent draw, sub-causes aside."""
        yield self.entries[id_]["base"]
        for entry in self.source["links"]:
            level = self.states[entry["item"]].index(world[entry["item"]])
            if entry["role"] == "background":
                if entry["cause"] == id_ and level:
                    yield [self.strengths(entry)[level - 1]]
            elif entry["item"] == id_ and world[entry["cause"]] != self.states[entry["cause"]][0]:
                yield self.strengths(entry)

    def by_highest_draw(self, id_, world, state):
        level = self.states[id_].index(state)
        drawn = list(self.draws(id_, world))
        at_most = math.prod(1 - sum(each[level:]) for each in drawn)
        return at_most - (math.prod(1 - sum(each[level - 1 :]) for each in drawn) if level else 0)

    def chance_of_causes(self, world):
        own = {id_: self.by_highest_draw(id_, world, "yes") * self.applies(id_, world) for id_ in self.parent}
        present = {id_ for id_ in self.parent if world[id_] == "yes"}
        if self.source["one_fault"]:
            none = math.prod(1 - chance for chance in own.values())
            share = sum(chance for id_, chance in own.items() if set(self.lineage(id_)) == present)
            return (1 - none) * share / (sum(own.values()) or 1) if present else none
        certain = {self.parent[id_] for id_ in present}
        chance_present = {id_: 1 if id_ in certain else chance for id_, chance in own.items()}
        return math.prod(chance if id_ in present else 1 - chance for id_, chance in chance_present.items())

    def chance(self, world):
        chance = self.chance_of_causes(world)
        for entry in self.source["observations"] if chance else ():
            id_ = entry["id"]
            chance *= 1 / len(entry["states"]) if entry.get("context") else self.by_highest_draw(id_, world, world[id_])
        return chance

    def beliefs(self, answers):
        totals = {id_: dict.fromkeys(states, 0.0) for id_, states in self.states.items()}
        fitting = [(world, chance) for world, chance in self.worlds if answers.items() <= world.items()]
        total = sum(chance for _, chance in fitting)
        for world, chance in fitting:
            for id_, state in world.items():
                totals[id_][state] += chance / total
        return totals


def number_for(state, size, rng):
    start, end = (ranges(3, 8) if size == "large" else ranges(4, 10))[state]
    number = end - 0.5 if start is None else start
    return rng.choice([number, str(float(number)).replace(".", ",")])


@given(machines(), st.randoms(use_true_random=False))
def test_beliefs_are_those_of_the_full_joint(source, rng):
    joint = SlowJoint(source)
    assert sum(chance for _, chance in joint.worlds) == pytest.approx(1)
    model = Model.from_knowledge(parse_knowledge(source))
    validate_network(model.network)
    for share in (0, 0.3, 0.6):
        world = rng.choice([world for world, chance in joint.worlds if chance > 1e-6])
        answers = {id_: state for id_, state in world.items() if rng.random() < share}
        typed = dict(answers)
        if {"gauge", "size"} <= answers.keys():
            typed["gauge"] = number_for(answers["gauge"], answers["size"], rng)
        found = model.beliefs(typed)
        for id_, expected in joint.beliefs(answers).items():
            assert found[id_] == pytest.approx(expected, abs=1e-7)
        if CONTEXTS.keys() <= answers.keys():
            assert all(found[id_]["yes"] == 0 for id_ in joint.parent if not joint.applies(id_, answers))


@given(machines())
def test_the_gates_are_the_network_without_conditions_also_after_storing(source):
    model = Model.from_knowledge(read_knowledge(write_knowledge(parse_knowledge(source))))
    stored = Model.from_json(json.loads(json.dumps(model.to_json())))
    plain = source | {"one_fault": False, "causes": [each | {"only_when": {}} for each in source["causes"]]}
    expected = Model.from_knowledge(parse_knowledge(plain))
    assert expected.network is expected.gates
    assert network_to_json(stored.network) == network_to_json(model.network)
    for id_, variable in expected.gates.variables.items():
        found = stored.gates.variables[id_]
        assert isinstance(found.distribution, Gate) and found.parents == variable.parents
        assert all(map(np.array_equal, found.distribution.arrays, variable.distribution.arrays))
    assert stored.gates.variables.keys() == expected.gates.variables.keys()
    assert all("/" in id_ for id_ in model.network.variables.keys() - model.gates.variables.keys())


@given(machines())
def test_every_piece_has_an_origin_and_every_number_a_piece(source):
    source["actions"] = [action("mend", {"c1": 0.9}, only_when={"size": ["small"]})]
    model = Model.from_knowledge(parse_knowledge(source))
    network = model.network
    slots = set()
    for node in [*network.variables.values(), *network.decisions.values(), *network.utilities.values()]:
        assert all(model.origins.of_arc(parent, node.id).text for parent in node.parents)
        slots |= {*model.origins.of_node(node.id).slots, *model.origins.of_numbers(node.id).slots}
    assert slots <= model.numbers.keys()
    assert {slot for slot in model.numbers if slot.quantity in ("base", "strength")} <= slots
    assert model.findings


@given(machines())
def test_a_leaf_that_takes_over_its_headings_base_changes_no_belief(source):
    model = Model.from_knowledge(parse_knowledge(source))
    split = model.with_gates(split_headings(model))
    for answers in ({}, {"size": "large", "season": "winter"}, {"size": "small"}):
        found = split.beliefs(answers)
        for id_, expected in model.beliefs(answers, list(model.gates.variables)).items():
            assert found[id_] == pytest.approx(expected)
        if source["one_fault"]:
            leaves = [*model.analysis.hierarchy.leaves, *(id_ for id_ in found if id_.endswith(OTHER))]
            assert sum(found[id_]["yes"] for id_ in leaves) == pytest.approx(found["c0"]["yes"])
        for heading, conditions in model.analysis.conditions.items():
            if heading + OTHER in found and not may_hold(conditions, answers):
                assert found[heading + OTHER]["yes"] == 0


def split_headings(model):
    for id_, children in model.analysis.hierarchy.children.items():
        if children:
            heading = model.gates.variables[id_]
            effects = dict(zip(heading.parents, heading.distribution.effects, strict=True))
            moved = {parent: each for parent, each in effects.items() if parent not in children}
            yield Variable(
                id_ + OTHER, heading.states, tuple(moved), Gate(heading.distribution.leak, tuple(moved.values()))
            )
            parents = (*children, id_ + OTHER)
            yield replace(heading, parents=parents, distribution=Gate(np.eye(2)[0], (np.eye(2),) * len(parents)))


def test_one_fault_stays_exact_and_small_where_every_observation_depends_on_every_leaf():
    rng = np.random.default_rng(0)
    bases = rng.dirichlet(np.ones(300))
    shown = rng.dirichlet(np.ones(3), (300, 100))
    causes = [cause(f"c{number}", base=base) for number, base in enumerate(bases)]
    observations = [item(f"o{number}", states=LEVELS, base=[0, 0]) for number in range(100)]
    links = [
        link(f"c{row}", f"o{column}", strength=shown[row, column, 1:].tolist()) for row, column in np.ndindex(300, 100)
    ]
    model = Model.from_knowledge(knowledge(causes, observations, links, one_fault=True))
    levels = rng.integers(3, size=100)
    answers = {f"o{number}": LEVELS[level] for number, level in enumerate(levels)}
    cost = model.engine.cost(answers)
    assert cost.exact and cost.bytes < 50 * 2**20
    weights = bases * shown[:, np.arange(100), levels].prod(axis=1)
    beliefs = model.beliefs(answers)
    assert [beliefs[each["id"]]["yes"] for each in causes] == pytest.approx(weights / weights.sum())


def test_an_action_does_nothing_where_it_does_not_apply():
    size = item("size", states=["small", "large"], context=True)
    mend = action("mend", {"leak": 1}, cost=1, only_when={"size": ["small"]})
    informed = [{"kind": "set_known", "decision": "do_mend", "known": ["size"], "reason": "r"}]
    model = Model.from_knowledge(
        knowledge([cause("leak", base=0.5, harm=100)], [size], [], [mend], corrections=informed)
    )
    assert model.expected_utility() == pytest.approx((-1 - 50) / 2)


def corrected(correction, **keys):
    return Model.from_knowledge(parse_knowledge(heat_pump(corrections=[correction | {"reason": "r"}], **keys)))


@pytest.mark.parametrize("one_fault", [False, True])
def test_a_correction_reaches_the_exact_network(one_fault):
    arc = {"kind": "add_arc", "parent": "capacitor", "child": "stopped", "when": ["no"], "strength": 1}
    model = corrected(arc, one_fault=one_fault)
    assert model.beliefs({"stopped": "no"})["capacitor"]["yes"] == pytest.approx(1)
    assert model.beliefs({"stopped": "no"})["model"]["small"] == pytest.approx(1)


def test_no_correction_gives_a_cause_a_chance_where_it_does_not_apply():
    model = corrected({"kind": "set_table", "node": "capacitor", "parents": [], "rows": [[0.5, 0.5]]})
    assert model.beliefs({"model": "small"})["capacitor"]["yes"] == pytest.approx(0.5)
    assert model.beliefs({"model": "large"})["capacitor"]["yes"] == 0


@pytest.mark.parametrize(("child", "reason"), [("model", "it is a context"), ("leak", "exactly one cause")])
def test_a_correction_that_the_exact_network_cannot_hold_is_flagged(child, reason):
    model = corrected({"kind": "add_arc", "parent": "motor", "child": child}, one_fault=True)
    assert reason in model.corrections[0].problem


def test_tables_past_the_limit_are_refused():
    observations = [item(f"o{number}") for number in range(30)]
    links = [link("a", each["id"], "background") for each in observations]
    with pytest.raises(TooLarge, match="list less background"):
        Model.from_knowledge(knowledge([cause("a")], observations, links, one_fault=True))


@pytest.mark.parametrize("one_fault", [False, True])
@pytest.mark.parametrize("suffix", [".xdsl", ".net", ".bif"])
def test_an_exported_network_gives_the_same_beliefs(suffix, one_fault):
    model = Model.from_knowledge(parse_knowledge(heat_pump(one_fault=one_fault)))
    data, warnings = write_model(model, suffix)
    assert any("ranges of readings" in warning for warning in warnings)
    again = read_model(data, "pump" + suffix)
    for size in ("small", "large"):
        answers = {"problem": "yes", "model": size, "e01": "yes", "superheat": "low"}
        for id_ in ("capacitor", "motor", "valve"):
            assert again.beliefs(answers)[id_] == pytest.approx(model.beliefs(answers)[id_])
