"""Mail and Redis over TLS, against real servers whose certificates come from an authority of the test's own."""

import ssl
from contextlib import contextmanager
from email import message_from_bytes

import pytest
import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from tests.operating.installations import Installation
from tests.servers import Redis, free_port

PASSWORD = "s3/cr#t+$"
SEND = "from workspace.services import mail; print(mail.send('expert@example.org', 'Join us', 'The link'))"


@pytest.fixture
def authority(tmp_path):
    made = trustme.CA()
    made.cert_pem.write_to_path(tmp_path / "authority.pem")
    return made


def certificate_from(authority, fault=None):
    issuer = trustme.CA() if fault == "unknown authority" else authority
    return issuer.issue_cert("other.example.org" if fault == "another host" else "127.0.0.1")


def trusting_site(tmp_path, **settings):
    return Installation(tmp_path, SSL_CERT_FILE=str(tmp_path / "authority.pem"), **settings)


class Mailbox:
    def __init__(self):
        self.port = free_port()
        self.logins = []
        self.letters = []

    def authenticate(self, server, session, envelope, mechanism, login):
        self.logins.append((login.login.decode(), login.password.decode()))
        return AuthResult(success=True)

    async def handle_DATA(self, server, session, envelope):
        self.letters.append(message_from_bytes(envelope.content))
        return "250 OK"


@contextmanager
def mail_server(scheme, certificate):
    """It takes no password and no letter before TLS has begun."""
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    certificate.configure_cert(context)
    if scheme == "smtp+tls":
        options = {"tls_context": context, "require_starttls": True}
    else:
        options = {"ssl_context": context, "auth_require_tls": False}  # that option knows only of STARTTLS
    mailbox = Mailbox()
    controller = Controller(mailbox, "127.0.0.1", mailbox.port, authenticator=mailbox.authenticate, **options)
    controller.start()
    try:
        yield mailbox
    finally:
        controller.stop()


def send(scheme, mailbox, tmp_path):
    site = trusting_site(tmp_path, ASCERTAIN_EMAIL_URL=f"{scheme}://me@example.org:{PASSWORD}@127.0.0.1:{mailbox.port}")
    return site.attempt("manage", "shell", "--no-imports", "--command", SEND)


@pytest.mark.parametrize("scheme", ["smtps", "smtp+tls"])
def test_mail_is_delivered_over_tls(scheme, authority, tmp_path):
    with mail_server(scheme, certificate_from(authority)) as mailbox:
        ended = send(scheme, mailbox, tmp_path)
    assert ended.stdout == "True\n", ended.stderr
    assert mailbox.logins == [("me@example.org", PASSWORD)]
    assert [(letter["To"], letter["Subject"]) for letter in mailbox.letters] == [("expert@example.org", "Join us")]


@pytest.mark.parametrize(("scheme", "fault"), [("smtps", "unknown authority"), ("smtp+tls", "another host")])
def test_a_mail_server_with_a_wrong_certificate_gets_no_password(scheme, fault, authority, tmp_path):
    with mail_server(scheme, certificate_from(authority, fault)) as mailbox:
        ended = send(scheme, mailbox, tmp_path)
    assert ended.stdout == "False\n" and "CERTIFICATE_VERIFY_FAILED" in ended.stderr
    assert not mailbox.logins and not mailbox.letters


@contextmanager
def redis_over_tls(certificate, folder):
    pem = folder / "redis.pem"
    certificate.private_key_and_cert_chain_pem.write_to_path(pem)
    port = free_port()
    tls = ["--tls-port", port, "--tls-cert-file", pem, "--tls-key-file", pem, "--tls-auth-clients", "no"]
    account = ["--user", "ours", "on", f">{PASSWORD}", "~*", "&*", "+@all"]
    with Redis(folder, ["redis-server", "--save", "", *tls, *account]):
        yield f"rediss://ours:{PASSWORD}@127.0.0.1:{port}/0"


@pytest.mark.servers
def test_redis_is_reached_over_tls(authority, tmp_path):
    with redis_over_tls(certificate_from(authority), tmp_path) as url:
        trusting_site(tmp_path, REDIS_URL=url).run("worker", "--ping")
        Installation(tmp_path, REDIS_URL=f"{url}?ssl_ca_certs={tmp_path}/authority.pem").run("worker", "--ping")


@pytest.mark.servers
@pytest.mark.parametrize("fault", ["unknown authority", "another host"])
def test_redis_with_a_wrong_certificate_is_refused(fault, authority, tmp_path):
    with redis_over_tls(certificate_from(authority, fault), tmp_path) as url:
        assert "CERTIFICATE_VERIFY_FAILED" in trusting_site(tmp_path, REDIS_URL=url).refusal("worker", "--ping")
