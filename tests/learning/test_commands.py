import json

import pytest
from click.testing import CliRunner

import ascertain
from ascertain.cli import main
from ascertain.records import read_cases
from consultation.control.learning.held_out import compare
from tests.learning.samples import pump_records, written


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    written(tmp_path / "past.csv", pump_records(200))
    written(tmp_path / "later.csv", [*pump_records(19, seed=1), {"fault": "rotor"}])


def run(*arguments):
    return CliRunner().invoke(main, arguments)


def test_held_out_records_show_the_gain():
    found = read_cases("past.csv", "fault", None, None)
    comparison = compare(ascertain.Model.from_knowledge(found.knowledge), found.cases)
    assert (comparison.learnt_from, comparison.after.cases) == (160, 40)
    assert comparison.before.accuracy < 0.7 < 0.9 < comparison.after.accuracy
    assert comparison.before.belief < 0.6
    assert sum(each.cases for each in comparison.before.confusions) == round(40 * (1 - comparison.before.accuracy))
    assert sum(each.cases for each in comparison.after.calibration) == 40


def test_a_learnt_file_is_evaluated_on_later_records():
    learnt = run("learn", "past.csv", "pump.json", "--compare")
    assert "After learning from the other 160" in learnt.stdout
    assert "Learnt from 200 records" in learnt.stdout
    score = json.loads(run("evaluate", "pump.json", "--records", "later.csv", "--json").stdout)
    assert 0.85 <= score["accuracy"] <= 0.95
    assert "rotor" in [each["actual"] for each in score["confusions"]]
    assert run("evaluate", "pump.json", "--records", "later.csv", "--min-accuracy", "0.99").exit_code == 1


def test_a_wrong_column_or_target_writes_nothing(tmp_path):
    result = run("learn", "past.csv", "pump.json", "--cause", "falt")
    assert result.exit_code == 1
    assert "Did you mean “fault”?" in result.stderr
    assert run("learn", "past.csv", "later.csv").exit_code == 2
    assert not (tmp_path / "pump.json").exists()
