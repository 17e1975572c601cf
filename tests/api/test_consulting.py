import pytest

from consultation.models import Consultation
from consultation.services.guides import control_of, live_guide
from tests.api.calling import Caller
from tests.fixtures.jobs import run_jobs
from tests.fixtures.people import client_of
from workspace.models import Job, Role

ADVICE = "guides/live/advice/"


def test_a_vehicle_answers_questions_until_it_has_a_cause_and_a_fix(vehicle):
    answers = {"puddle": "yes"}
    while question := (advice := vehicle.post(ADVICE, {"answers": answers}))["question"]:
        answers |= next(option["answers"] for option in question["options"] if not option["abnormal"])
    assert (advice["status"], advice["shortlist"]) == ("confirmed", ["seal"])
    assert advice["diagnoses"][0]["label"] == "Worn seal"
    assert {fix["action"] for fix in advice["actions"][:2]} == {"new_seal", "tape"}
    assert not Consultation.objects.exists()
    after_tape = vehicle.post(ADVICE, {"answers": answers, "tried": ["tape"]})
    assert "tape" not in [fix["action"] for fix in after_tape["actions"]]


def test_advice_is_that_of_the_python_api(vehicle, pump):
    answers = {"dark": "yes", "smell": None}
    expected, advice = control_of(live_guide(pump)).advise(answers), vehicle.post(ADVICE, {"answers": answers})
    assert advice["diagnoses"][0]["belief"] == pytest.approx(expected.candidates[0].belief)
    assert (advice["question"] or {}).get("id") == expected.question


def test_slow_advice_comes_from_a_worker(vehicle, monkeypatch):
    readings = {"answers": {"dark": "yes"}}
    quick = vehicle.post(ADVICE, readings)
    monkeypatch.setattr("workspace.services.budgeted_work.REQUEST_WORK_SECONDS", 0)
    for _ in range(2):
        assert vehicle.post(ADVICE, readings, expect=503)["error"]["code"] == "still_working"
    assert Job.objects.count() == 1
    run_jobs()
    assert vehicle.post(ADVICE, readings) == quick


def test_a_second_fault_is_found_once_the_first_is_set_aside(vehicle):
    advice = vehicle.post(ADVICE, {"answers": {"puddle": "yes", "high": "yes", "low": "no"}, "found": ["seal"]})
    assert advice["diagnoses"][0]["causes"] == ["valve"]


def test_advice_costs_four_queries(vehicle, django_assert_num_queries, monkeypatch):
    monkeypatch.setattr("workspace.api.authentication._count_request", lambda token: None)
    vehicle.post(ADVICE)
    with django_assert_num_queries(4):
        vehicle.post(ADVICE, {"answers": {"dark": "yes"}})


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ({"answers": {"pudle": "yes"}}, "pudle"),
        ({"answers": {"puddle": "maybe"}}, "it has no, yes"),
        ({"answers": {"seal": "yes"}}, "no question"),
        ({"tried": ["pray"]}, "pray"),
        ({"found": ["gremlin"]}, "gremlin"),
    ],
)
def test_readings_that_the_guide_does_not_know_are_named(vehicle, body, words):
    assert words in vehicle.refusal(422, "POST", ADVICE, body)["message"]


def test_impossible_readings_come_back_as_the_conflict(cast, switchboard):
    answers = {"lamp": "dark", "fan": "running", "hum": "heard"}
    error = Caller(cast.end_user, switchboard).refusal(422, "POST", ADVICE, {"answers": answers})
    assert error["code"] == "impossible_answers"
    assert error["details"]["answers"] == {"lamp": "dark", "fan": "running"}


def test_a_long_check_goes_to_a_worker_and_the_next_call_has_its_result(cast, cardiac, hurried_pages):
    vehicle, readings = Caller(cast.end_user, cardiac), {"answers": {"P": "true", "F": "true"}}
    for _ in range(2):
        first = vehicle.post(ADVICE, readings)
        assert (first["question"]["id"], first["check"]["waiting"], first["guaranteed"]) == ("S", True, False)
    assert Job.objects.get().queue == "checks"
    run_jobs()
    second = vehicle.post(ADVICE, readings)
    assert (second["status"], second["guaranteed"], second["question"], second["check"]) == (
        "inconclusive",
        True,
        None,
        None,
    )


def test_a_consultation_runs_to_an_outcome_and_opens_in_a_browser(cast, vehicle):
    started = vehicle.send("POST", "consultations/", expect=201)
    steps = started["Location"] + "steps/"
    present = vehicle.post(steps, {"answers": {"puddle": "yes"}})["present"]
    while present["question"]:
        normal = next(option for option in present["question"]["options"] if not option["abnormal"])
        present = vehicle.post(steps, {"answers": normal["answers"]})["present"]
    assert present["ending"]["shortlist"][0]["id"] == "seal"
    vehicle.post(steps, {"kind": "outcome", "causes": ["seal"]})
    assert vehicle.get(steps)["results"][-1]["kind"] == "outcome"
    assert [each["id"] for each in vehicle.get("consultations/")["results"]] == [started.json()["id"]]
    assert b"Worn seal" in client_of(cast.end_user).get(started.json()["page"]).content


def test_a_repeated_step_is_recorded_once_and_a_stale_one_not_at_all(vehicle):
    started = vehicle.send("POST", "consultations/")
    steps, condition = started["Location"] + "steps/", {"if_match": started["ETag"]}
    for _ in range(2):
        assert vehicle.post(steps, {"answers": {"dark": "yes"}}, **condition)["step"] == 1
    vehicle.refusal(412, "POST", steps, {"answers": {"dark": "no"}}, **condition)
    assert vehicle.get(started["Location"])["present"]["answers"] == {"dark": "yes"}


def test_polling_a_consultation_sees_its_check_end(cast, cardiac, hurried_pages):
    caller = Caller(cast.end_user, cardiac)
    address = caller.send("POST", "consultations/")["Location"]
    answered = caller.send("POST", address + "steps/", {"answers": {"P": "true", "F": "true"}})
    assert answered.json()["present"]["check"]
    caller.send("GET", address, if_none_match=answered["ETag"], expect=304)
    run_jobs()
    assert caller.get(address, if_none_match=answered["ETag"])["present"]["can_stop"]
    assert caller.post(address + "steps/", {"kind": "finish"})["stage"] == "inconclusive"


def test_a_check_can_be_cancelled(cast, cardiac, hurried_pages):
    caller = Caller(cast.end_user, cardiac)
    address = caller.send("POST", "consultations/")["Location"]
    caller.post(address + "steps/", {"answers": {"P": "true", "F": "true"}})
    assert caller.post(address + "cancel-check/")["present"]["check"] is None
    assert Job.objects.get().state == "cancelled"


def test_a_token_for_consulting_does_not_reach_its_makers_trials(cast, pump, expert):
    address = expert.send("POST", "consultations/", {"trial": True})["Location"]
    lesser = Caller(cast.expert, pump, Role.END_USER)
    lesser.refusal(403, "POST", "consultations/", {"trial": True})
    lesser.refusal(404, "GET", address)
    assert lesser.get("consultations/")["count"] == 0
