"""Whole calls on the terminal."""

import json
from importlib.resources import files

from click.testing import CliRunner

from ascertain.cli import main

CHILLER = str(files("ascertain") / "examples" / "chiller.json")
CAR = str(files("ascertain") / "examples" / "car.json")
TO_A_PART = ["2", "1", "too warm, cuts out", "e02", "0", "lots", "5,2", "24 bar", "high", "8"]


def consult(*arguments, typed=()):
    return CliRunner().invoke(main, ["consult", *arguments], input="".join(f"{line}\n" for line in typed))


def test_from_a_model_through_codes_and_gauges_to_a_part_number():
    result = consult(CHILLER, typed=TO_A_PART)
    assert result.exit_code == 0, result.stdout
    for words in (
        "First: Fit the gauges and pipe thermometers (12 min)",
        "'lots' is not one of the answers",
        "Suction pressure: 5.2 bar (Low)",
        "What to do: Replace the expansion valve's motor\nLikeliest cause:",
        "Part XM-12",
        "Cost: 40 min",
        "Why:\n  For: ",
        "  Against: E08 Expansion valve driver: No",
    ):
        assert words in result.stdout


def test_a_person_is_asked_whether_it_helped_and_the_call_goes_on(monkeypatch):
    monkeypatch.setattr("ascertain.cli.dialogue.is_interactive", lambda: True)
    result = consult(CHILLER, typed=[*TO_A_PART, "n", *["?", "n"] * 40])
    assert result.exit_code == 0
    assert "What to do: Ask for help" in result.stdout
    assert "Tried, and did not help:\n  - Replace the expansion valve's motor" in result.stdout


def test_a_danger_and_a_contradiction_are_told_at_once():
    danger = consult(CAR, "-a", "petrol_smell=yes", "-a", "fuel_puddle=yes").stdout
    assert danger.splitlines()[2].startswith("Danger: Leaking fuel line")
    assert "That is surprising" in consult(CAR, "-a", "cranking=none", "-a", "no_fire=yes").stdout


def test_a_program_gives_raw_values():
    answers = {"model": "c20", "fluid": "water", "no_start": "no"}
    given = [
        consult(CHILLER, "--answers", "-", "--json", typed=[json.dumps(answers | {"superheat": value})])
        for value in (18.5, "high")
    ]
    assert json.loads(given[0].stdout) == json.loads(given[1].stdout)
