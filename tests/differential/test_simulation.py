import json

import pytest
from click.testing import CliRunner

import ascertain
from ascertain.cli import main
from consultation.control.settings import GuideSettings
from consultation.control.simulation import evaluate
from tests.differential.samples import example, pump
from tests.oracle import Joint


@pytest.fixture(scope="module")
def evaluation():
    return evaluate(pump(), GuideSettings(), cases=200)


def test_questions_buy_accuracy_and_the_likely_rule_asks_fewer(evaluation):
    guaranteed, likely = evaluation.rules
    assert likely.mean_questions < guaranteed.mean_questions
    for rule in evaluation.rules:
        for curve in (rule.by_questions, rule.by_cost):
            assert curve[0].spent == 0
            assert curve[0].accuracy < curve[-1].accuracy == rule.accuracy > 0.85
        assert sum(each.cases for each in rule.confusions) == round(200 * (1 - rule.accuracy))
    assert json.loads(json.dumps(evaluation.to_json()))["rules"][1]["rule"] == "likely"


def test_exact_beliefs_are_calibrated(evaluation):
    bins = evaluation.rules[1].calibration
    assert sum(each.cases for each in bins) == 200
    assert bins[-1].observed == pytest.approx(bins[-1].belief, abs=0.03)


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
    ascertain.save(pump(), path := tmp_path / "pump.json")
    return lambda *options: CliRunner().invoke(main, ["evaluate", str(path), "--cases", "30", *options])


def test_the_command_reports_each_rule(run):
    assert (result := run()).exit_code == 0
    assert "Stop rule guaranteed, 30 cases" in result.stdout
    report = json.loads(run("--json", "--stop", "likely", "--hypothesis", "bearing=yes").stdout)
    assert [rule["rule"] for rule in report["rules"]] == ["likely"]


@pytest.mark.parametrize(
    ("options", "code", "message"),
    [
        (["--hypothesis", "bearing"], 2, "VARIABLE=STATE"),
        (["--hypothesis", "wheel=yes"], 1, "no variable 'wheel'"),
        (["--threshold", "2"], 1, "at least 0.5 and below 1"),
        (["--cases", "200", "--min-accuracy", "1"], 1, "Accuracy is below"),
    ],
)
def test_the_command_fails_with_a_reason(run, options, code, message):
    result = run(*options)
    assert result.exit_code == code
    assert message in result.stderr
