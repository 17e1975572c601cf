import statistics

import numpy as np
import pytest
from hypothesis import assume, given

from acquisition.knowledge.file import parse_knowledge
from benchmarks import repairs as benchmark
from benchmarks.plants import plant
from consultation.control.guide import Guide
from consultation.control.repairs import Repairs
from networks.diagnostic_model import Model
from networks.engine.decisions import option_utilities
from networks.engine.network import Decision, Network, Table, Utility, Variable
from tests.differential.samples import example, model_of, pump
from tests.knowledge.samples import action, cause, documents, item, link
from tests.oracle import Joint


def names(recommendations):
    return [each.action for each in recommendations]


def test_fixes_go_by_chance_over_cost_with_a_workaround_beside_its_repair():
    actions = Guide(pump()).advise({"noise": "yes"}).actions
    assert names(actions)[:2] == ["grease", "new_bearing"]
    assert [each.workaround for each in actions[:2]] == [True, False]
    worth = [each.chance / each.cost for each in actions if each.action != "new_bearing"]
    assert worth == sorted(worth, reverse=True)
    assert actions[1].chance / actions[1].cost < worth[1]  # it stands there only for being the permanent one


def test_a_known_problem_gets_a_fix_even_when_doing_nothing_is_cheaper():
    repairs = Repairs(model_of([cause("a", harm=1)], actions=[action("mend", {"a": 0.9}, cost=50)]))
    assert repairs.recommend({}) == []
    [only] = repairs.recommend({"problem": "yes"})
    assert (only.action, only.chance, only.expected_utility) == ("mend", pytest.approx(0.9), pytest.approx(-49.1))


@given(documents())
def test_utilities_equal_those_of_the_influence_diagram(document):
    model = Model.from_knowledge(parse_knowledge(document))
    assume(model.beliefs({}, ["c0"])["c0"]["yes"] > 1e-9)
    for answers in ({}, {"c0": "yes"}):
        found = option_utilities(model.engine, answers)
        for each in Repairs(model).recommend(answers):
            options = found[model.options[each.action]]
            assert each.expected_utility == pytest.approx(options[each.action] - options["Continue"], abs=1e-9)


def test_a_fix_of_several_causes_has_the_exact_chance_of_removing_one():
    causes = [cause("h", base=0.1), cause("a", "h", base=0.5), cause("b", "h", base=0.4), cause("c", base=0.3)]
    fixes = [action("two", {"a": 0.9, "c": 0.6}), action("nested", {"h": 0.8, "a": 0.2})]
    chances = {
        each.action: each.chance for each in Repairs(model_of(causes, actions=fixes)).recommend({"problem": "yes"})
    }
    problem = 1 - 0.9 * 0.5 * 0.6 * 0.7
    assert chances["two"] == pytest.approx((1 - (1 - 0.5 * 0.9) * (1 - 0.3 * 0.6)) / problem)
    assert chances["nested"] == pytest.approx((1 - (1 - 0.1 * 0.8) * (1 - 0.5 * 0.2) * (1 - 0.4 * 0.8)) / problem)


def test_a_fix_that_did_not_help_is_evidence():
    model, answers = pump(), {"problem": "yes", "drip": "yes"}
    advice = Guide(model, doubt=0).advise(answers, tried=["new_gasket"])
    causes = ("bearing", "coupling", "seal", "gasket", "short")
    table = Joint(Network("", model.network.variables)).marginal(causes, answers)
    table[0, 0, 0, 1, 0] *= 0.05  # only then would a new gasket that works have ended the problem
    assert advice.diagnoses[0] == ("seal", pytest.approx(table[:, :, 1].sum() / table.sum(), abs=0.03))
    assert "new_gasket" not in names(advice.actions)


def test_even_a_sure_fix_of_a_certain_cause_can_fail():
    model = model_of([cause("a")], actions=[action("mend", {"a": 1.0})])
    for doubt, shortlist in ((0, ["a"]), (0.1, ["problem/other"])):
        advice = Guide(model, doubt=doubt).advise({}, tried=["mend"])
        assert (advice.shortlist, advice.actions, advice.escalate) == (shortlist, [], True)


def fuse_or_motor(fix_cost, test_cost):
    return model_of(
        [cause("fuse", base=0.02), cause("motor", base=0.01), cause("board", base=0.01)],
        [item("meter", cost=test_cost)],
        [link("motor", "meter", "test")],
        [
            action("new_fuse", {"fuse": 0.95}, cost=fix_cost),
            *(action(f"new_{id_}", {id_: 0.95}, cost=900) for id_ in ("motor", "board")),
        ],
    )


@pytest.mark.parametrize(
    ("fix_cost", "test_cost", "offered"),
    [(5, 20, True), (500, 20, False), (200, 1, False), (None, 20, False), (2, None, False)],
)
def test_a_cheap_likely_fix_is_offered_before_a_dear_test_but_never_on_a_guessed_cost(fix_cost, test_cost, offered):
    model = fuse_or_motor(fix_cost, test_cost)
    advice = Guide(model).advise({})
    assert advice.question == "meter"
    assert (advice.try_first and advice.try_first.action) == ("new_fuse" if offered else None)
    assert Guide(model, use_costs=False).advise({}).try_first is None


@pytest.mark.parametrize(("velocity", "advised"), [("normal", "reduce_velocity"), ("low", "replan_mission")])
def test_the_agv_advice_changes_with_velocity(velocity, advised):
    model = example("agv.json")
    answers = {"high_consumption": "yes", "low_soc": "no", "low_consumption": "yes", "velocity": velocity}
    actions = names(Guide(model).advise(answers).actions)
    assert next(each for each in actions if model.options[each] == "mission_action") == advised


def test_an_imported_influence_diagram_advises_its_best_option():
    rain = Variable("rain", ("no", "yes"), (), Table(np.array([0.8, 0.2])))
    comfort = Utility("comfort", ("rain", "take"), np.array([[10.0, 8.0], [0.0, 7.0]]))
    network = Network("", {"rain": rain}, {"take": Decision("take", ("nothing", "umbrella"))}, {"comfort": comfort})
    repairs = Repairs(Model.from_network(network))
    assert names(repairs.recommend({})) == ["take=nothing"]
    [best] = repairs.recommend({"rain": "yes"})
    assert (repairs.label(best.action), best.expected_utility) == ("take: umbrella", 7)


def test_following_the_advice_costs_less_than_either_simple_way():
    knowledge = plant(50)
    guides = benchmark.guides_for(knowledge, benchmark.DEAR)
    cases = list(benchmark.breakdowns(knowledge, 80))
    ours, *others = (
        statistics.fmean(benchmark.total_cost(guides, case, way) for case in cases)
        for way in (benchmark.as_advised, benchmark.ask_first, benchmark.never_ask)
    )
    assert ours < min(others)
