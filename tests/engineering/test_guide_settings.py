"""The settings of a differential guide, and its simulation."""

import json

import pytest

from consultation.services import guide_settings, publishing
from consultation.services.next_guide import draft_settings, next_guide_of
from consultation.services.settings_in_words import settings_in_words
from consultation.services.simulation import start_simulation
from tests.engineering.test_publishing import save_settings
from tests.fixtures.jobs import run_jobs
from tests.networks.samples import at


def test_doubt_the_check_cost_and_the_budget_are_saved_and_kept(engineer, pump):
    save_settings(engineer, pump, doubt="25", check_cost="12.5", max_questions="6", stop="economical")
    save_settings(engineer, pump, threshold="80")
    settings = draft_settings(pump)
    assert (settings.doubt, settings.check_cost, settings.max_questions) == (0.25, 12.5, 6)
    assert (settings.stop, settings.threshold) == ("economical", 0.8)
    save_settings(engineer, pump, doubt="0", check_cost="", max_questions="")
    settings = draft_settings(pump)
    assert (settings.doubt, settings.check_cost, settings.max_questions) == (0, None, None)


@pytest.mark.parametrize(
    ("field", "fields"),
    [
        ("doubt", {"doubt": "91"}),
        ("check_cost", {"check_cost": "0"}),
        ("max_questions", {"max_questions": "-1"}),
        ("stop", {"stop": "economical", "hypothesis": "seal=yes"}),
    ],
)
def test_a_bad_setting_is_refused_beside_its_field(engineer, pump, field, fields):
    page = save_settings(engineer, pump, **fields)
    assert list(page.context["form"].errors) == [field]
    assert page.context["form"].errors[field][0] in page.text


def test_publish_tells_each_change_in_words(cast, pump):
    publishing.publish(cast.engineer, pump)
    given = {"doubt": 0.2, "check_cost": 30, "max_questions": 1, "stop": "likely", "utility": "linear"}
    guide_settings.set_settings(cast.engineer, pump, given)
    assert next_guide_of(pump).differences() == [
        "The setting “utility” changed, which has no effect on this kind of guide.",
        "The guide now stops when the verdict is unlikely to change; before: when no question pays for itself.",
        "The guide now asks at most 1 question; before: any number of questions.",
        "The guide now doubts the knowledge in 20% of cases; before: the knowledge in 10% of cases.",
        "The guide now prices checking a cause at 30; before: like a usual action.",
    ]
    assert "Ranks questions by" not in settings_in_words(next_guide_of(pump).guide)
    guide_settings.set_settings(cast.engineer, pump, {"hypothesis": ["seal", "yes"]})
    assert "Doubts" not in settings_in_words(next_guide_of(pump).guide)


def test_the_simulation_page_compares_rules_and_gaps_and_remembers_what_was_asked(engineer, pump):
    engineer.post(at(pump, "tests/simulation/"), {"cases": 5, "seed": 1, "gaps": 20, "compare": "on"})
    run_jobs()
    page = engineer.get(at(pump, "tests/simulation/"))
    assert [run.name for run in page.context["runs"]] == ["Economical", "With 20% gaps", "Guaranteed", "Likely"]
    assert "Fixed by following the advice" in page.text
    assert page.context["form"]["gaps"].value() == "20"


def test_a_simulation_that_the_first_release_stored_still_shows(cast, engineer, pump):
    curve = [{"spent": 0, "accuracy": 0.5}, {"spent": 2, "accuracy": 0.75}]
    rule = {
        **{"rule": "likely", "accuracy": 0.75, "confirmed": 0.5, "cut_off": 0.0, "mean_cost": 2.0},
        **{"mean_questions": 1.5, "median_questions": 2.0, "p90_questions": 2.0},
        **{"by_questions": curve, "by_cost": curve, "confusions": [{"actual": "A", "named": "B", "cases": 1}]},
        "calibration": [{"low": 0.9, "high": 1.0, "cases": 4, "belief": 0.95, "observed": 0.75}],
    }
    job = start_simulation(cast.engineer, pump, 4)
    settings = json.dumps({"stop": None, "threshold": 0.9})
    job.arguments = {"digest": job.arguments["digest"], "settings": settings, "cases": 4, "seed": 0}
    job.result = {"format": 1, "cases": 4, "cancelled": False, "rules": [rule]}
    job.state = job.State.DONE
    job.save()
    page = engineer.get(at(pump, "tests/simulation/"))
    assert dict(page.context["figures"])["Right"] == ["75%"]
    assert "Escalated" not in page.text and not page.context["outdated"]
