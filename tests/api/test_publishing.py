from django.test import Client

from tests.fixtures.jobs import run_jobs


def test_an_engineer_reviews_publishes_and_rolls_back(engineer, vehicle):
    engineer.put("draft/settings/", {"threshold": 0.95, "opening": ["smell"]})
    review = engineer.get("draft/review/")
    assert len(review["differences"]) == 2
    guide = engineer.post("guides/", {"reviewed": review["fingerprint"], "note": "Stricter"})
    assert (guide["number"], guide["settings"]["threshold"]) == (2, 0.95)
    assert vehicle.post("guides/live/advice/")["question"]["id"] == "smell"
    engineer.put("guides/live/", {"number": 1})
    assert vehicle.get("guides/live/")["number"] == vehicle.post("guides/live/advice/")["guide"] == 1
    assert engineer.post("guides/2/advice/")["guide"] == 2


def test_a_draft_that_moved_since_the_review_is_not_published(engineer, expert):
    review = engineer.get("draft/review/")
    expert.patch("causes/seal/", {"name": "Torn seal"})
    engineer.refusal(409, "POST", "guides/", {"reviewed": review["fingerprint"]})
    assert engineer.get("guides/")["count"] == 1


def test_settings_must_fit_the_model(engineer):
    assert engineer.refusal(422, "PUT", "draft/settings/", {"opening": ["nothing"]})["field"] == "opening"


def test_a_version_stays_as_it_was_made(engineer):
    engineer.patch("causes/seal/", {"name": "Torn seal"})
    address = engineer.send("POST", "versions/", expect=201)["Location"]
    assert engineer.send("POST", "versions/")["Location"] == address
    engineer.delete("causes/seal/")
    assert "Torn seal" in [variable["label"] for variable in engineer.get(address)["network"]["variables"]]


def test_an_owner_opens_and_closes_the_public_link(owner):
    link = owner.put("guides/live/audience/", {"public": True})["link"]
    assert Client().get(link).status_code == 200
    assert owner.put("guides/live/audience/", {"public": False}) == owner.get("guides/live/audience/") == {"link": None}
    assert Client().get(link).status_code == 404


def test_a_job_is_followed_to_its_result(engineer):
    started = engineer.send("POST", "draft/simulations/", {"cases": 3})
    engineer.send("GET", started["Location"], if_none_match=started["ETag"], expect=304)
    run_jobs()
    job = engineer.get(started["Location"], if_none_match=started["ETag"])
    assert (job["state"], job["result"]["cases"]) == ("done", 3)


def test_a_job_is_cancelled_and_hidden_from_lower_roles(engineer, expert):
    address = engineer.send("POST", "draft/second-opinion/")["Location"]
    expert.refusal(404, "POST", address + "cancel/")
    assert (expert.get("jobs/")["count"], engineer.get("jobs/")["count"]) == (0, 1)
    assert engineer.post(address + "cancel/")["state"] == "cancelled"


def test_an_end_user_reads_only_the_published_purpose(engineer, vehicle):
    published = engineer.get("")["purpose"]
    assert published
    assert (vehicle.get("")["purpose"], vehicle.get("guides/live/")["purpose"]) == ("", published)


def test_a_differential_guides_settings_are_set_and_simulated(engineer):
    given = {"doubt": 0.2, "check_cost": 15, "max_questions": 2, "stop": "economical"}
    assert engineer.put("draft/settings/", given).items() >= given.items()
    started = engineer.send("POST", "draft/simulations/", {"cases": 3, "gaps": 0.2, "compare": True})
    run_jobs()
    result = engineer.get(started["Location"])["result"]
    assert [rule["rule"] for rule in result["rules"]] == ["economical", "guaranteed", "likely"]
    assert result["gaps"] == 0.2 and result["with_gaps"]["p90_questions"] <= 2
