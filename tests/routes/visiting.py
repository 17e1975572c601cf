"""Sending the table's requests. Each is rolled back, so that all of them meet the same objects."""

import json
import re
from dataclasses import dataclass
from functools import cache
from urllib.parse import urlencode

from django.conf import settings
from django.db import connection, transaction
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse

from tests.fixtures.people import client_of

WRITE = re.compile(r'(?:INSERT(?: OR IGNORE)? INTO|UPDATE|DELETE FROM) "(\w+)"')
BOOKKEEPING = {
    "django_session",
    "workspace_ratecount",
    "workspace_receipt",
    "acquisition_visit",
    "acquisition_pendingtable",
}
FORM = "application/x-www-form-urlencoded"


@cache
def routes():
    """The parts of every route's address, by its name."""

    def walk(patterns, namespace, parts):
        for each in patterns:
            own = [*parts, *each.pattern.converters]
            if isinstance(each, URLResolver):
                yield from walk(each.url_patterns, each.namespace or namespace, own)
            else:
                yield f"{namespace}:{each.name or each.pattern}".removeprefix(":"), own

    return dict(walk(get_resolver().url_patterns, "", []))


def filled(template, things, person="owner"):
    if isinstance(template, dict):
        return {filled(key, things, person): filled(value, things, person) for key, value in template.items()}
    if isinstance(template, list):
        return [filled(part, things, person) for part in template]
    if not isinstance(template, str):
        return template
    own = {
        name: thing.get(person, thing["owner"]) if isinstance(thing, dict) else thing for name, thing in things.items()
    }
    return template.format_map(own)


def parts_of(row):
    return {part: f"{{{part}}}" for part in routes()[row.name]} | row.parts


def address_of(row, things, person="owner"):
    path = reverse(row.name, kwargs=filled(parts_of(row), things, person))
    return f"{path}?{filled(row.query, things)}" if row.query else path


def session_of(user):
    return {"Cookie": f"{settings.SESSION_COOKIE_NAME}={client_of(user).session.session_key}"}


@dataclass
class Reply:
    response: object
    written: set[str]  # tables

    @property
    def status(self):
        """Being sent to sign in counts as 401."""
        to_sign_in = self.response.get("Location", "").startswith(reverse("workspace:sign_in") + "?next=")
        return 401 if to_sign_in else self.response.status_code

    @property
    def text(self):
        return self.response.getvalue().decode(errors="replace")

    @property
    def crash(self):
        return repr(self.response.exc_info[1]) if self.response.exc_info else ""


class Visiting:
    def __init__(self):
        self.client = Client(raise_request_exception=False)

    def send(self, method, address, headers, data=None):
        return self.repeat(1, method, address, headers, data)[0]

    def repeat(self, times, *request):
        """No cookie passes from one to the next, as if each reply had been lost."""
        with transaction.atomic():
            replies = [self._send(*request) for _ in range(times)]
            transaction.set_rollback(True)
        return replies

    def _send(self, method, address, headers, data):
        statements = []

        def note(execute, sql, *arguments):
            if sql.startswith("ROLLBACK TO "):
                del statements[statements.index(sql.removeprefix("ROLLBACK TO ")) :]
            statements.append(sql)
            return execute(sql, *arguments)

        if method == "GET":
            body, kind = "", FORM
        elif address.startswith("/api/"):
            body, kind = json.dumps(data or {}), "application/json"
        else:
            body, kind = urlencode(data or {}, doseq=True), FORM
        self.client.cookies.clear()
        with connection.execute_wrapper(note):
            response = self.client.generic(method, address, body, kind, headers=headers)
        return Reply(response, {table for sql in statements for table in WRITE.findall(sql)} - BOOKKEEPING)
