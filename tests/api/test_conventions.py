"""What holds at every address: conditions, pages, errors and rate limits."""

from datetime import UTC, datetime

import pytest
from django.test import Client
from rest_framework.test import APIRequestFactory
from rest_framework.views import APIView

from acquisition.services import causes
from networks.services import corrections
from tests.api.calling import Caller, error_of
from tests.api.test_editing import ARC
from workspace import limits


def test_a_write_on_an_old_tag_is_refused(expert):
    old = expert.tag("causes/seal/")
    new = expert.send("PATCH", "causes/seal/", {"name": "Torn seal"}, if_match=old)["ETag"]
    assert expert.refusal(412, "PATCH", "causes/seal/", {"name": "Old seal"}, if_match=old)["code"] == "stale"
    expert.refusal(412, "DELETE", "causes/seal/", if_match="junk")
    assert expert.get("causes/seal/")["name"] == "Torn seal"
    expert.delete("causes/seal/", if_match=f"W/{new}")


def test_the_tag_is_checked_again_inside_the_write(cast, pump, engineer, monkeypatch):
    parse = corrections.parse_correction

    def parse_while_someone_edits(given):
        causes.edit_cause(cast.expert, pump, "seal", name="Torn seal")
        return parse(given)

    monkeypatch.setattr(corrections, "parse_correction", parse_while_someone_edits)
    engineer.refusal(412, "POST", "corrections/", ARC, if_match=engineer.tag())
    assert engineer.get("corrections/")["count"] == 0


def test_what_has_not_changed_is_not_sent_again(expert):
    tag = expert.tag("knowledge/")
    assert expert.send("GET", "knowledge/", if_none_match=tag, expect=304).content == b""
    expert.delete("actions/tape/")
    expert.send("GET", "knowledge/", if_none_match=tag, expect=200)


@pytest.mark.parametrize("name", ["causes", "observations", "links", "actions", "fixes", "numbers"])
def test_pages_add_up_to_the_whole_list(expert, name):
    whole, found, address = expert.get(f"{name}/"), [], f"{name}/?limit=4"
    while address:
        page = expert.get(address.removeprefix("http://testserver"))
        found, address = found + page["results"], page["next"]
    assert found == whole["results"]
    assert len(found) == whole["count"] > 4


@pytest.mark.parametrize(
    ("status", "method", "path", "body"),
    [
        (400, "POST", "causes/", b"{"),
        (400, "POST", "causes/", b"\xff"),
        (400, "POST", "causes/", b"[" * 100_000),
        (400, "POST", "causes/", b'{"parent": "down", "name": "\\ud800"}'),
        (400, "POST", "causes/", []),
        (400, "POST", "causes/", {"parent": "down", "name": 5}),
        (400, "PATCH", "causes/seal/", {"nmae": "Seal"}),
        (400, "PUT", "numbers/base:seal/answer/", b'{"values": [NaN]}'),
        (400, "PUT", "numbers/base:seal/answer/", b'{"values": [1e999]}'),
        (400, "GET", "causes/?limit=0", None),
        (404, "GET", "causes", None),
        (404, "POST", "/api/v2/", None),
        (404, "GET", f"history/{10**30}/", None),
        (405, "DELETE", "causes/", None),
        (405, "BREW", "causes/", None),
        (405, "POST", "/api/v1/docs/", None),
        (413, "POST", "causes/", b" " * (limits.MAX_BODY_BYTES + 1)),
        (415, "POST", "import/", {}),
        (422, "POST", "causes/", {"parent": "down\0", "name": "Seal"}),
        (422, "GET", "causes/?parent=%00", None),
    ],
    ids=lambda value: str(value)[:30],
)
def test_every_failure_has_one_shape(expert, status, method, path, body):
    expert.refusal(status, method, path, body)


def test_failures_outside_the_views_have_it_too(expert, monkeypatch):
    assert error_of(expert.client.post(expert.base + "causes/", {"name": "A"}))["code"] == "unsupported_media_type"
    assert expert.refusal(400, "GET", "", host="elsewhere.invalid")["code"] == "malformed"
    monkeypatch.setattr(causes, "delete_cause", lambda *arguments: 1 / 0)
    expert.client.raise_request_exception = False
    assert "division" not in expert.refusal(500, "DELETE", "causes/seal/")["message"]


def test_a_view_that_states_no_role_is_closed(owner):
    class Careless(APIView):
        def get(self, request):
            raise AssertionError("reached")

    request = APIRequestFactory().get("/", headers={"Authorization": f"Bearer {owner.secret}"})
    assert Careless.as_view()(request).status_code == 403


@pytest.fixture
def one_minute(monkeypatch):
    now = datetime.now(UTC)
    monkeypatch.setattr("django.utils.timezone.now", lambda: now)


def test_one_token_is_slowed_and_another_is_not(cast, pump, vehicle, one_minute, monkeypatch):
    monkeypatch.setattr(limits, "MAX_REQUESTS_A_MINUTE", 40)
    for _ in range(40):
        vehicle.get("")
    for _ in range(2):
        assert 0 < int(vehicle.send("GET", "", expect=429)["Retry-After"]) <= 60
    Caller(cast.end_user, pump).get("")


def test_costly_requests_and_wrong_tokens_have_lower_limits(expert, one_minute, monkeypatch):
    monkeypatch.setattr(limits, "MAX_COSTLY_REQUESTS_A_MINUTE", 1)
    monkeypatch.setattr(limits, "MAX_WRONG_TOKENS_A_MINUTE", 1)
    expert.get("knowledge/")
    expert.refusal(429, "GET", "knowledge/")
    guesser = Client(headers={"Authorization": "Bearer guess"})
    assert [guesser.get("/api/v1/").status_code for _ in range(2)] == [401, 429]
    expert.get("causes/")
