"""The settings that are URLs. They may hold a password, so no message here repeats any part of one."""

import os
import re
from collections.abc import Iterable
from typing import Any
from urllib.parse import parse_qsl, quote, urlencode, urlsplit

from environ import Env

from workspace.errors import InputError

SMTP_PORTS = {"smtp": 25, "smtp+tls": 587, "smtps": 465, "smtp+ssl": 465}
VERIFIED_REDIS = {"ssl_cert_reqs": "required", "ssl_check_hostname": "true"}


def public_url() -> str:
    return _read("ASCERTAIN_URL", ["http", "https"], "https://ascertain.example.org").rstrip("/")


def database_from_url() -> dict[str, Any] | None:
    url = _read("DATABASE_URL", ["postgres", "postgresql", "sqlite"], "postgres://user:password@host/name")
    return Env.db_url_config(url) if url else None


def redis_url() -> str:
    """Left to itself, Celery accepts any certificate from a `rediss://` server."""
    url = _read("REDIS_URL", ["redis", "rediss", "redis+socket"], "redis://host/0")
    if not url.startswith("rediss://"):
        return url
    parts = urlsplit(url)
    options = VERIFIED_REDIS | dict(parse_qsl(parts.query))
    return parts._replace(query=urlencode(options)).geturl()


def email_settings() -> dict[str, Any]:
    url = _read("ASCERTAIN_EMAIL_URL", Env.EMAIL_SCHEMES, "smtp+tls://user:password@host:587")
    settings = Env.email_url_config(url or "dummymail://")
    scheme = urlsplit(url).scheme
    if scheme == "smtps":  # TLS from the first byte; django-environ takes it for STARTTLS
        settings |= {"EMAIL_USE_SSL": True, "EMAIL_USE_TLS": False}
    return settings | {"EMAIL_URL": url, "EMAIL_PORT": settings["EMAIL_PORT"] or SMTP_PORTS.get(scheme)}


def _read(name: str, schemes: Iterable[str], example: str) -> str:
    """The variable's URL, in a form that any parser reads in the same way. Empty if it is not set."""
    url = os.environ.get(name, "")
    if not url:
        return ""
    scheme, separator, rest = url.partition("://")
    if not separator or scheme not in schemes:
        raise InputError(f"{name} must look like {example}.")
    if rest.startswith("/") or scheme == "sqlite":  # a file or a socket
        return url
    try:
        return f"{scheme}://{_with_credentials_escaped(rest)}"
    except ValueError:
        raise InputError(
            f"{name} must look like {example}. In a password or an option, write @ as %40 and ? as %3F."
        ) from None


def _with_credentials_escaped(address: str) -> str:
    """A parser would end a password at its first `/` or `#`, and show what came before as a bad host or port."""
    credentials, at, place = address.rpartition("@")
    if re.search(r"\?|:.*@.*/", credentials):
        raise ValueError("The last @ may be part of the path or of an option")
    hosts = urlsplit(f"//{place}").netloc
    for host in hosts.split(","):  # PostgreSQL takes several
        _ = urlsplit(f"//{host}").port  # raises unless it is a port
    return f"{quote(credentials, safe='%:')}{at}{place}"
