"""Ascertain as an operator meets it: commands and servers in processes of their own."""

import json
import os
import re
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import psycopg2

from benchmarks.client import Browser
from consultation.control.kernel_warm_up import warm_up
from tests.servers import Process, WebServer

ROOT = Path(__file__).parents[2]
EMAIL = "owner@example.org"
PASSWORD = "a long test phrase"
CAR = "/projects/1/"
CARDIAC = "/projects/3/"  # the examples, on a new server


def clean_environment():
    ours = ("ASCERTAIN_", "DJANGO_", "DATABASE_URL", "REDIS_URL", "PYTHONPATH")
    others = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    return others | {"ASCERTAIN_SENTENCE_MODEL": "none"}  # or each server would download it


class Installation:
    """A data folder and settings. Logs are kept beside the data folder."""

    def __init__(self, folder, module="ascertain", **settings):
        folder.mkdir(exist_ok=True)
        self.folder = folder
        self.data = folder / "data"
        self.program = [sys.executable, "-m", module]
        self.options = {"cwd": ROOT, "env": clean_environment() | {"ASCERTAIN_DATA": str(self.data)} | settings}

    def attempt(self, *arguments):
        command = [*self.program, *map(str, arguments)]
        return subprocess.run(command, capture_output=True, text=True, timeout=600, **self.options)

    def run(self, *arguments):
        ended = self.attempt(*arguments)
        assert ended.returncode == 0, ended.stderr
        return ended.stdout

    def refusal(self, *arguments):
        ended = self.attempt(*arguments)
        assert ended.returncode and "Traceback" not in ended.stderr and not ended.stdout, ended
        return ended.stderr

    def server(self, name="web"):
        warm_up()  # fills the cache that the server shares, or each server would start compiling for itself
        return WebServer(self.program, self.folder / f"{name}.log", **self.options)

    def worker(self):
        return Process([*self.program, "worker"], self.folder / "worker.log", **self.options)

    def query(self, statement):
        url = self.options["env"].get("DATABASE_URL")
        connection = psycopg2.connect(url) if url else sqlite3.connect(self.data / "ascertain.sqlite3", timeout=600)
        with closing(connection), connection:
            cursor = connection.cursor()
            cursor.execute(statement)
            return cursor.fetchall() if cursor.description else None


def first_link(server):
    return re.search(r"/join/\S+", server.output.read_text())[0]


def become_administrator(server, browser=None):
    browser = browser or Browser(server.port)
    assert browser.read(first_link(server), {"name": "Owner", "email": EMAIL, "password": PASSWORD}) == b"/"
    return browser


def sign_in(browser):
    assert browser.read("/sign-in/", {"username": EMAIL, "password": PASSWORD}) == b"/"
    return browser


def another_tab(browser, server):
    tab = Browser(server.port)
    tab.cookies = dict(browser.cookies)
    return tab


def start_consultation(browser, project):
    return browser.fetch(f"{project}consult/", {})[0]


def answer(browser, address, step, **answers):
    return browser.fetch(address, {"step": str(step), "answer": json.dumps(answers)})[0]


def add_cause(browser, name, project=CAR, heading="power"):
    return json.loads(browser.read(f"{project}edit/add/", {"heading": heading, "text": name}))


def log_entries(process):
    """Fails on any line that is not JSON."""
    return [json.loads(line) for line in process.log.read_text().splitlines()]
