from acquisition.models import Cause
from tests.api.calling import Caller
from workspace.models import Token

FROST = {"parent": "down", "name": "Frost"}
KEY = {"Idempotency-Key": "first"}


def test_a_repeat_gets_the_first_reply_even_though_its_condition_is_stale_by_then(expert):
    headers = KEY | {"If-Match": expert.tag()}
    first, second = (expert.send("POST", "causes/", FROST, expect=201, **headers) for _ in range(2))
    assert second.content == first.content
    assert dict(second.headers) == dict(first.headers) | {"Idempotent-Replayed": "true"}
    assert Cause.objects.filter(name="Frost").count() == 1


def test_a_key_serves_one_request(expert):
    expert.post("causes/", FROST, **KEY)
    assert expert.refusal(422, "POST", "causes/", FROST | {"name": "Ice"}, **KEY)["field"] == "Idempotency-Key"
    expert.refusal(422, "DELETE", "causes/seal/", **KEY)
    expert.refusal(400, "POST", "causes/", FROST, **{"Idempotency-Key": "k" * 256})


def test_a_refusal_leaves_the_key_unused(expert):
    expert.refusal(404, "POST", "causes/", FROST | {"parent": "nowhere"}, **KEY)
    assert expert.post("causes/", FROST, **KEY)["name"] == "Frost"


def test_keys_belong_to_one_token_and_end_with_it(cast, pump, expert):
    first = expert.post("causes/", FROST, **KEY)
    assert Caller(cast.expert, pump).post("causes/", FROST, **KEY)["id"] != first["id"]
    Token.objects.all().delete()
    expert.refusal(401, "POST", "causes/", FROST, **KEY)


def test_an_import_is_the_same_only_with_the_same_file(expert):
    exported = expert.send("GET", "export/json/").getvalue()
    file = ("pump.json", exported.replace(b'"purpose": "', b'"purpose": "New. '))
    assert expert.post("import/", file=file, **KEY) == expert.post("import/", file=file, **KEY)
    expert.refusal(422, "POST", "import/", file=("pump.json", exported + b" "), **KEY)


def test_the_reference_offers_the_key_on_every_write(client):
    for methods in client.get("/api/v1/openapi.json").json()["paths"].values():
        for method, operation in methods.items():
            names = [parameter["name"] for parameter in operation["parameters"]]
            assert ("Idempotency-Key" in names) == (method != "get")
