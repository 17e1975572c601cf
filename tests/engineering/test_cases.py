import pytest

from acquisition.services import observations, table
from consultation.services import guide_settings, publishing
from consultation.services.case_runs import case_report, judge
from consultation.services.cases import cases_of, remove_case, save_case
from consultation.services.next_guide import next_guide_of
from tests.consulting.driving import Session
from tests.fixtures.jobs import run_jobs
from tests.networks.samples import at
from workspace.errors import Conflict, Forbidden, InputError

ALL_NORMAL = dict.fromkeys(["puddle", "rattle", "low", "high", "dark"], "no") | {"smell": "none"}


@pytest.mark.parametrize(
    ("answers", "expected", "passes"),
    [
        ({"puddle": "yes"}, ["seal"], True),
        ({"puddle": "yes"}, ["wet_end"], True),
        ({"puddle": "yes"}, ["fuse"], False),
        ({"puddle": "yes"}, [], False),
        ({"rattle": "yes"}, ["bearing"], True),
        ({"puddle": "yes", "low": "yes"}, ["seal", "strainer"], True),
        ({"puddle": "yes", "low": "yes"}, ["seal", "valve"], False),
        (ALL_NORMAL, [], True),
    ],
)
def test_a_case_passes_when_its_faults_lead(pump, answers, expected, passes):
    assert judge(next_guide_of(pump).guide, answers, expected).passed == passes


@pytest.mark.parametrize("settings", [{"hypothesis": ["power", "off"]}, {"diagnoses": [["power", "off"]]}])
def test_a_case_of_an_imported_network_suits_both_kinds_of_guide(cast, switchboard, settings):
    guide_settings.set_settings(cast.engineer, switchboard, settings)
    guide = next_guide_of(switchboard).guide
    assert judge(guide, {"lamp": "dark"}, ["power=off"]).passed
    assert not judge(guide, {"lamp": "lit"}, ["power=off"]).passed
    assert judge(guide, {"lamp": "lit"}, []).passed
    assert not judge(guide, {"lamp": "dark", "fan": "running"}, []).passed


def test_a_newly_failing_case_stops_a_publication_once(cast, pump):
    save_case(cast.engineer, pump, "Leak", {"puddle": "yes"}, ["seal"])
    publishing.publish(cast.engineer, pump)
    observations.delete_observation(cast.expert, pump, "puddle")
    (row,) = case_report(pump, next_guide_of(pump), seconds=10).newly_failing
    assert (row.before.passed, row.now.lost) == (True, 1)
    with pytest.raises(InputError, match="1 saved case would now fail"):
        publishing.publish(cast.engineer, pump)
    publishing.publish(cast.engineer, pump, despite_failures=True)
    table.add_by_key(cast.expert, pump, ["valve"], "symptom", "rattle")
    assert publishing.publish(cast.engineer, pump).number == 3


def test_slow_cases_come_from_a_worker(cast, engineer, pump, monkeypatch, transactional_db):
    save_case(cast.engineer, pump, "Leak", {"puddle": "yes"}, ["seal"])
    publishing.publish(cast.engineer, pump)
    table.remove_entry(cast.expert, pump, "seal", "symptom", "puddle")
    quick = engineer.get(at(pump, "publish/")).context["report"]
    monkeypatch.setattr("consultation.presenters.cases.CASE_SECONDS_ON_A_PAGE", -1)
    assert "in the background" in engineer.get(at(pump, "publish/")).text
    engineer.post(at(pump, "tests/run/"))
    run_jobs()
    assert engineer.get(at(pump, "publish/")).context["report"] == quick


def test_a_case_must_name_what_the_network_has(cast, pump):
    for answers, causes in (({}, []), ({"puddle": "deep"}, []), ({"gone": "yes"}, []), ({"puddle": "yes"}, ["gone"])):
        with pytest.raises(InputError):
            save_case(cast.engineer, pump, "Leak", answers, causes)
    with pytest.raises(Forbidden):
        save_case(cast.expert, pump, "Leak", {"puddle": "yes"}, [])


def test_a_case_is_edited_and_removed(cast, pump):
    case = save_case(cast.engineer, pump, "Leak", {"puddle": "yes"}, ["seal"])
    save_case(cast.owner, pump, "Dark", {"dark": "yes"}, ["fuse"], case_id=case.pk, seen=case.revision)
    with pytest.raises(Conflict):
        save_case(cast.engineer, pump, "Late", {"dark": "yes"}, [], case_id=case.pk, seen=case.revision)
    assert cases_of(pump).get().answers == {"dark": "yes"}
    remove_case(cast.engineer, pump, case.pk)
    assert not cases_of(pump)


def test_a_recorded_outcome_reaches_the_engineer_as_a_case(cast, engineer, pump):
    publishing.publish(cast.engineer, pump)
    session = Session.start(cast.end_user, pump)
    session.run(puddle="yes")
    session.do("outcome", causes=("valve",))
    ((outcome, _),) = engineer.get(at(pump, "tests/outcomes/")).context["rows"]
    form = engineer.get(at(pump, f"tests/cases/new/?outcome={outcome.pk}")).context["form"]
    assert (form.answers["puddle"], form.initial["causes"]) == ("yes", ["valve"])


def test_publishing_leaves_slow_cases_to_a_worker(cast, pump, monkeypatch):
    save_case(cast.engineer, pump, "Leak", {"puddle": "yes"}, ["seal"])
    monkeypatch.setattr(publishing, "CASE_SECONDS_WHILE_PUBLISHING", -1)
    with pytest.raises(Conflict, match="still running"):
        publishing.publish(cast.engineer, pump)
    run_jobs()
    assert publishing.publish(cast.engineer, pump).number == 1


def test_a_case_names_what_has_been_deleted(cast, engineer, pump):
    save_case(cast.engineer, pump, "Leak", {"puddle": "yes"}, ["seal"])
    observations.delete_observation(cast.expert, pump, "puddle")
    assert "Puddle under the pump (deleted)" in engineer.get(at(pump, "tests/")).text
