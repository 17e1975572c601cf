import json
from collections import Counter

import numpy as np
import pytest
from click.testing import CliRunner

import ascertain
from ascertain.cli import main
from consultation.control.guide import Guide
from consultation.control.settings import GuideSettings
from consultation.control.simulated_cases import Breakdown, draw_breakdowns, guides_with_gaps
from consultation.control.simulated_consultations import SimulatedUser
from consultation.control.simulation import all_rules, evaluate
from tests.differential.samples import example, model_of, pump
from tests.knowledge.samples import action, cause, item, link
from tests.oracle import Joint


def chiller(**fields):
    """Only the large model has a valve, and only a running machine has gauges to read."""
    gauge = {"group": "Gauges", "needs": ["cover"], "only_when": {"stopped": ["no"]}, "base": 0.001}
    return model_of(
        [cause("leak", base=0.02), cause("valve", base=0.02, only_when={"model": ["large"]}), cause("fuse", base=0.02)],
        [
            item("model", context=True, states=["small", "large"], cost=0.5),
            item("stopped", base=0.001, cost=1),
            item("low", cost=2, **gauge),
            item("high", cost=3, **gauge),
        ],
        [link("leak", "low", "test"), link("valve", "high", "test"), link("fuse", "stopped", strength=0.99)],
        [
            action("seal", {"leak": 0.9}, cost=300, needs=["cover"]),
            action("new_valve", {"valve": 0.9}, cost=400, needs=["cover"], only_when={"model": ["large"]}),
        ],
        setups=[item("cover", cost=7)],
        **fields,
    )


def visit(guide, fault, cures=(), **states):
    normal = {"model": "large", "stopped": "no", "low": "no", "high": "no"}
    case = Breakdown(normal | states, [fault], [set(cures)], [])
    return SimulatedUser(guide, guide, 0.05, lambda: None).visit(case)


@pytest.fixture(scope="module")
def evaluation():
    return evaluate(pump(), cases=200)


def test_only_a_differential_guides_own_rule_runs_unless_others_are_asked_for(evaluation):
    assert [rule.rule for rule in evaluation.rules] == ["economical"]
    assert all_rules(GuideSettings(stop="likely")) == ["likely", "economical", "guaranteed"]
    single = evaluate(pump(), GuideSettings(hypothesis=("bearing", "yes"), stop="likely"), cases=3)
    assert [rule.rule for rule in single.rules] == ["likely", "guaranteed"]
    assert single.with_gaps is single.rules[0].cost_with_repairs is None


def test_questions_buy_accuracy(evaluation):
    [rule] = evaluation.rules
    for curve in (rule.by_questions, rule.by_cost):
        assert curve[0].spent == 0
        assert curve[0].accuracy < curve[-1].accuracy == rule.accuracy > 0.85
    assert sum(each.cases for each in rule.confusions) == round(200 * (1 - rule.accuracy))
    assert json.loads(json.dumps(evaluation.to_json()))["with_gaps"]["rule"] == "economical"


def test_beliefs_without_doubt_are_calibrated_on_the_whole_model():
    [rule] = evaluate(pump(), GuideSettings(doubt=0), cases=200, rules=["likely"], gaps=0).rules
    assert sum(each.cases for each in rule.calibration) == 200
    assert rule.overconfidence == pytest.approx(0, abs=0.03)


def test_a_screen_is_one_step_at_its_dearest_cost_and_a_set_up_is_paid_once():
    done = visit(Guide(chiller(), check_cost=300), "valve", ["new_valve"], high="yes")
    assert list(done.answers)[:2] == ["model", "stopped"]
    assert done.question_costs == [0, 0.5, 1.5, 1.5 + 3 + 7]
    assert (done.tried, done.fixed, done.cost) == (["new_valve"], True, 11.5 + 400)


def test_a_question_whose_condition_fails_is_not_answered_and_a_cause_without_an_action_is_checked():
    done = visit(Guide(chiller(), check_cost=300), "fuse", stopped="yes")
    assert set(done.answers) == {"model", "stopped"}
    assert (done.checked, done.fixed, done.cost) == ({"fuse"}, True, 1.5 + 300)


def test_a_fault_that_no_repair_removes_is_escalated():
    done = visit(Guide(chiller()), "valve", high="yes")
    assert (done.tried[0], done.fixed, done.escalated) == ("new_valve", False, True)


def test_a_cause_is_drawn_only_where_it_applies():
    cases = list(draw_breakdowns(Guide(chiller()), 200, np.random.default_rng(0)))
    assert {case.states["model"] for case in cases if "valve" in case.faults} == {"large"}
    assert not any("model" in case.symptoms for case in cases)
    assert all(case.faults for case in cases)


def test_every_cause_and_link_takes_its_turn_at_being_left_out():
    names = [f"c{number}" for number in range(10)]
    model = model_of(
        [cause(name, base=0.01) for name in names],
        [item(f"{name}_shows") for name in names],
        [link(name, f"{name}_shows", strength=0.9) for name in names],
        [action(f"mend_{name}", {name: 0.9}) for name in names],
        guessed=[slot for name in names for slot in (f"base:{name}", f"strength:{name}:{name}_shows")],
    )
    missing = Counter()
    for guide in guides_with_gaps(Guide(model), 0.2, 10, np.random.default_rng(0)):
        analysis = guide.model.analysis
        missing.update(set(names) - analysis.causes.keys())
        assert len(analysis.actions) == 8 and 6 <= len(analysis.knowledge.links) <= 8
    assert missing == dict.fromkeys(names, 2)


def test_a_heading_keeps_a_cause_and_settings_keep_what_they_name():
    for guide in guides_with_gaps(Guide(pump(), costs={"seal": 2}), 0.5, 10, np.random.default_rng(1)):
        causes = guide.model.analysis.causes
        assert "seal" in causes and ("bearing" in causes or "coupling" in causes)


def test_gaps_cost_accuracy_and_doubt_keeps_the_guide_from_confirming_the_wrong_cause():
    car = example("car.json")
    trusting, doubting = (evaluate(car, GuideSettings(doubt=doubt), cases=40, gaps=0.3) for doubt in (0, 0.3))
    assert trusting.with_gaps.accuracy < trusting.rules[0].accuracy
    assert doubting.with_gaps.unlisted_cases > 5
    assert doubting.with_gaps.overconfidence < trusting.with_gaps.overconfidence
    assert doubting.with_gaps.escalated > doubting.rules[0].escalated


def test_the_same_seed_gives_the_same_cases_whatever_the_gaps():
    assert evaluate(pump(), cases=20, gaps=0).rules == evaluate(pump(), cases=20, gaps=0.2).rules


@pytest.mark.parametrize("model", [chiller(one_fault=True), example("agv.json")], ids=repr)
def test_each_visit_ends_fixed_or_escalated(model):
    result = evaluate(model, GuideSettings(), cases=20)
    assert result.rules[0].accuracy > 0.5
    assert result.with_gaps.fixed + result.with_gaps.escalated == pytest.approx(1)


def test_accuracy_on_one_hypothesis_is_that_of_the_full_joint():
    model, settings = example("cardiac.bif"), GuideSettings(hypothesis=("M", "true"), threshold=0.8)
    best = Joint(model.network).marginal(["M", "S", "P", "F"], {}).max(0).sum()
    assert evaluate(model, settings, cases=1000, rules=["guaranteed"]).rules[0].accuracy == pytest.approx(
        best, abs=0.04
    )


def test_a_cancelled_run_reports_the_cases_so_far():
    result = evaluate(pump(), GuideSettings(), cases=40, monitor=lambda done: done >= 0.25)
    assert (result.cases, result.cancelled) == (10, True)
    assert evaluate(pump(), GuideSettings(), monitor=lambda _: True).rules == []


@pytest.fixture
def run(tmp_path):
    path = tmp_path / "pump.json"
    ascertain.save(pump(), path)
    return lambda *options: CliRunner().invoke(main, ["evaluate", str(path), "--cases", "30", *options])


def test_the_command_reports_each_rule(run):
    result = run()
    assert result.exit_code == 0
    assert "Stop rule economical, 30 cases" in result.stdout
    assert "With 10% of the causes and links left out" in result.stdout
    report = json.loads(run("--json", "--stop", "likely", "--hypothesis", "bearing=yes").stdout)
    assert [rule["rule"] for rule in report["rules"]] == ["likely"]


def test_the_command_takes_the_guides_settings(run):
    report = json.loads(run("--json", "--max-questions", "1", "--gaps", "0", "--doubt", "0").stdout)
    assert report["rules"][0]["p90_questions"] <= 1
    assert report["with_gaps"] is None


@pytest.mark.parametrize(
    ("options", "code", "message"),
    [
        (["--hypothesis", "bearing"], 2, "VARIABLE=STATE"),
        (["--hypothesis", "wheel=yes"], 1, "no variable 'wheel'"),
        (["--threshold", "2"], 1, "at least 0.5 and below 1"),
        (["--doubt", "10"], 1, "at least 0 and at most 0.9"),
        (["--check-cost", "0"], 1, "above zero"),
        (["--gaps", "10"], 1, "from 0 to 0.5"),
        (["--stop", "economical", "--hypothesis", "bearing=yes"], 1, "must be guaranteed or likely"),
        (["--cases", "200", "--min-accuracy", "1"], 1, "Accuracy is below"),
    ],
)
def test_the_command_fails_with_a_reason(run, options, code, message):
    result = run(*options)
    assert result.exit_code == code
    assert message in result.stderr
