"""A light HTTP client that does what the pages' own script does, against a server on loopback."""

import html
import json
import re
import time
from collections.abc import Mapping
from http.client import HTTPConnection, HTTPException
from http.cookies import SimpleCookie
from typing import Any
from urllib.parse import urlencode

CSRF = "x" * 32


class Refused(HTTPException):
    def __init__(self, status: int, body: bytes) -> None:
        super().__init__(f"{status}: {body[:300].decode(errors='replace')}")
        self.status = status


class Browser:
    """One connection and its cookies. With a `user`, Django must be set up on the server's database."""

    def __init__(self, port: int, user: Any = None, seconds: float = 600) -> None:
        self.cookies = {"csrftoken": CSRF}
        self.headers = {"HX-Request": "true"}
        self._connection = HTTPConnection("127.0.0.1", port, seconds)
        if user:
            from django.test import Client

            client = Client()
            client.force_login(user)
            self.cookies["sessionid"] = client.cookies["sessionid"].value

    def fetch(self, path: str, form: Mapping[str, str] | None = None) -> tuple[str, float]:
        """The page, or where it redirects to, and the seconds taken."""
        start = time.perf_counter()
        return self.read(path, form).decode(), time.perf_counter() - start

    def read(self, path: str, form: Mapping[str, str] | None = None) -> bytes:
        method = "GET" if form is None else "POST"
        return self.send(method, path, urlencode(form) if form else None, "application/x-www-form-urlencoded")

    def send(self, method: str, path: str, content: str | None, content_type: str) -> bytes:
        headers = self.headers | {
            "Cookie": "; ".join(f"{name}={value}" for name, value in self.cookies.items()),
            "X-CSRFToken": self.cookies["csrftoken"],
            "Content-Type": content_type,
        }
        try:
            self._connection.request(method, path, content, headers)
            response = self._connection.getresponse()
            body = response.read()
        except (OSError, HTTPException):
            self.close()  # the next request connects again
            raise
        for header in response.headers.get_all("Set-Cookie", ()):
            self.cookies |= {name: each.coded_value for name, each in SimpleCookie(header).items()}
        if response.status >= 400:
            raise Refused(response.status, body)
        return response.getheader("Location", "").encode() or body

    def close(self) -> None:
        self._connection.close()


def first_step(model: Any, truth: Mapping[str, str]) -> dict[str, str]:
    """The form that leaves "What do you notice?" in a case drawn from the model."""
    for name, variable in model.network.variables.items():
        if variable.kind == "symptom" and truth[name] != variable.states[0]:
            return {"step": "0", "answer": json.dumps({name: truth[name]})}
    return {"step": "0", "ask": ""}


def draw_case(model: Any, rng: Any) -> dict[str, str]:
    return model.engine.sample({model.analysis.hierarchy.root: "yes"} if model.analysis else {}, 1, rng).case(0)


def true_answer(page: str, truth: Mapping[str, str]) -> str | None:
    """The answers to all that the page asks, with "don't know" where the truth is silent. None if it asks nothing."""
    asked = map(html.unescape, re.findall(r'name="asked" value="([^"]*)"', page))
    answers = {name: truth.get(name) for name in asked}
    return json.dumps(answers) if answers else None


def can_stop(piece: str) -> bool:
    return "You can stop here" in piece


def is_checking(page: str) -> bool:
    return "<progress" in page
