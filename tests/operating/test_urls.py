"""The settings that are URLs, read without connecting anywhere."""

import traceback

import pytest
from kombu import Connection

from ascertain.environment_urls import database_from_url, email_settings, public_url, redis_url
from workspace.errors import InputError

PASSWORD_IN = {
    "DATABASE_URL": ("postgres", lambda: database_from_url()["PASSWORD"]),
    "REDIS_URL": ("rediss", lambda: Connection(redis_url()).password),
    "ASCERTAIN_EMAIL_URL": ("smtps", lambda: email_settings()["EMAIL_HOST_PASSWORD"]),
}


@pytest.mark.parametrize("name", PASSWORD_IN)
@pytest.mark.parametrize("password", ["open/sesame", "123/sesame", "/a+b=", "a#b", "a[b]", "a@b", "$a:b", "a℀b"])
def test_a_password_is_read_whole(name, password, monkeypatch):
    scheme, read_password = PASSWORD_IN[name]
    monkeypatch.setenv(name, f"{scheme}://user:{password}@localhost:1234/0")
    assert read_password() == password


@pytest.mark.parametrize("name", PASSWORD_IN)
def test_an_escaped_password_is_unescaped_once(name, monkeypatch):
    scheme, read_password = PASSWORD_IN[name]
    monkeypatch.setenv(name, f"{scheme}://user:a%2Fb%40c%3F%2541@localhost/0")
    assert read_password() == "a/b@c?%41"


@pytest.mark.parametrize("name", [*PASSWORD_IN, "ASCERTAIN_URL"])
@pytest.mark.parametrize("rest", ["u:sesame?x@localhost", "u:x@sesame/y@localhost", "u:sesame/x", "u:[sesame]"])
def test_an_unclear_url_is_refused_without_being_repeated(name, rest, monkeypatch):
    scheme, read = PASSWORD_IN.get(name, ("https", public_url))
    monkeypatch.setenv(name, f"{scheme}://{rest}")
    with pytest.raises(InputError, match=name) as refusal:
        read()
    assert "sesame" not in "".join(traceback.format_exception(refusal.value))


@pytest.mark.parametrize(
    ("url", "host", "port"),
    [
        ("postgres://user:secret@one:5432,two:5433/name", "one,two", "5432,5433"),
        ("postgres://user@[::1]:5432/name", "::1", 5432),
        ("postgres://user:secret@//run/postgresql/name", "/run/postgresql", ""),
    ],
)
def test_postgresql_may_be_several_hosts_or_a_socket(url, host, port, monkeypatch):
    monkeypatch.setenv("DATABASE_URL", url)
    database = database_from_url()
    assert (database["HOST"], database["PORT"], database["NAME"]) == (host, port, "name")


@pytest.mark.parametrize(("scheme", "port"), [("smtp", 25), ("smtp+tls", 587), ("smtps", 465)])
def test_each_kind_of_mail_server_has_its_usual_port(scheme, port, monkeypatch):
    monkeypatch.setenv("ASCERTAIN_EMAIL_URL", f"{scheme}://localhost")
    assert email_settings()["EMAIL_PORT"] == port
