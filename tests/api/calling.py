"""A program with a token."""

import json

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

from workspace.models import Role
from workspace.services.access import project_for
from workspace.services.tokens import make_token


def token_for(user, project, role=None):
    return make_token(user, project, "A program", role or Role(project_for(user, project.pk, Role.END_USER).role))


class Caller:
    """Paths are relative to the project's address, unless they start with a slash."""

    def __init__(self, user, project, role=None):
        self.secret = token_for(user, project, role)
        self.base = f"/api/v1/projects/{project.pk}/"
        self.client = Client(headers={"Authorization": f"Bearer {self.secret}"})

    def send(self, method, path, body=None, *, file=None, expect=None, **headers):
        address = path if path.startswith("/") else self.base + path
        if file:
            data = encode_multipart(BOUNDARY, {"file": SimpleUploadedFile(*file)})
            response = self.client.generic(method, address, data, MULTIPART_CONTENT, headers=headers)
        else:
            data = "" if body is None else body if isinstance(body, bytes) else json.dumps(body)
            response = self.client.generic(method, address, data, "application/json", headers=headers)
        assert response.status_code == expect if expect else response.status_code < 300, response.content
        return response

    def get(self, path, **options):
        return self.send("GET", path, **options).json()

    def post(self, path, body=None, **options):
        return self.send("POST", path, body, **options).json()

    def put(self, path, body=None, **options):
        response = self.send("PUT", path, body, **options)
        return response.content and response.json()

    def patch(self, path, body, **options):
        return self.send("PATCH", path, body, **options).json()

    def delete(self, path, **options):
        self.send("DELETE", path, **options)

    def tag(self, path=""):
        return self.send("GET", path)["ETag"]

    def refusal(self, status, method, path, body=None, **options):
        return error_of(self.send(method, path, body, expect=status, **options))


def error_of(response):
    assert response["Content-Type"] == "application/json"
    assert list(response.json()) == ["error"]
    error = response.json()["error"]
    assert list(error) == ["code", "message", "field", "details"]
    assert error["message"]
    return error
