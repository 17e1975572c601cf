"""A real file system of a few megabytes, which is filled up under a running server."""

import errno
import gzip
import json
import re
import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from benchmarks.client import Browser, Refused
from tests.operating.installations import CAR, Installation, add_cause, another_tab, become_administrator
from tests.operating.keep_release import RELEASES
from tests.servers import Process, wait_until
from workspace.services import disk

OWN_MOUNTS = ["unshare", "--map-root-user", "--mount"]


@pytest.fixture
def site(tmp_path):
    """The file system exists only in a mount namespace, which the commands enter. Tests see it through /proc."""
    if not shutil.which("unshare") or subprocess.call([*OWN_MOUNTS, "true"]):
        pytest.skip("Linux's user namespaces are needed")
    made = Installation(tmp_path)
    made.data.mkdir()
    script = 'mount -t tmpfs -o size=24m small "$0" && echo mounted && exec sleep infinity'
    with Process([*OWN_MOUNTS, "sh", "-c", script, made.data], tmp_path / "mount.log") as holder:
        wait_until(holder.output.read_text, seconds=30)
        enter = ["nsenter", f"--target={holder.process.pid}", "--user", "--mount", "--preserve-credentials"]
        made.program = [*enter, f"--wd={made.options['cwd']}", *made.program]
        made.data = Path(f"/proc/{holder.process.pid}/root{made.data}")
        yield made


def fill(site):
    filler = site.data / "filler"
    with pytest.raises(OSError, match="No space left"):
        filler.write_bytes(bytes(32 * 2**20))
    return filler


def test_a_full_disk_is_told_of_loses_nothing_and_can_be_backed_up(site, tmp_path):
    with site.server() as web:
        browser = become_administrator(web)
        pages = another_tab(browser, web)
        pages.headers = {}
        page, _ = pages.fetch(f"{CAR}tokens/", {"name": "Script", "role": "20", "life": "30"})
        program = Browser(web.port)
        program.headers = {"Authorization": f"Bearer {re.search(r'asc_[0-9a-f]{40,}', page)[0]}"}
        add_cause(browser, "Chewed cable")
        assert "disk is full" not in pages.fetch("/")[0]

        filler = fill(site)
        with pytest.raises(Refused, match=r"503.*disk is full"):
            browser.read("/healthz")
        assert "disk is full" in pages.fetch("/")[0]
        with pytest.raises(Refused, match="507: The server's disk is full"):
            browser.read(f"{CAR}edit/add/", {"heading": "power", "text": "\n".join(f"Wire {n}" for n in range(900))})
        with pytest.raises(Refused, match=r'507.*"disk_full"'):
            causes = [{"id": f"c{n}", "name": f"Wire {n}", "parent": "top"} for n in range(900)]
            knowledge = {"format": 1, "causes": [{"id": "top", "name": "Top"}, *causes]}
            program.send("PUT", f"/api/v1{CAR}knowledge/", json.dumps(knowledge), "application/json")
        site.run("backup", tmp_path / "backup")

        filler.unlink()
        assert b"ok" in browser.read("/healthz")
        add_cause(browser, "Wet coil")

    restored = Installation(tmp_path / "restored")
    restored.run("restore", tmp_path / "backup")
    names = {name for (name,) in restored.query("SELECT name FROM acquisition_cause")}
    assert "Chewed cable" in names and "Wire 0" not in names


def test_a_stopped_server_with_a_write_ahead_log_is_backed_up_to_another_disk_only(site, tmp_path):
    database = tmp_path / "ascertain.sqlite3"
    database.write_bytes(gzip.decompress((RELEASES / "0.1.0" / "ascertain.sqlite3.gz").read_bytes()))
    with closing(sqlite3.connect(database)) as connection:
        connection.execute("PRAGMA journal_mode=WAL")
    shutil.copy(database, site.data)
    (site.data / "secret-key").write_text("0123456789" * 5)
    fill(site)
    assert "disk is full" in site.refusal("backup", tmp_path / "data" / "backup")
    assert "Wrote" in site.run("backup", tmp_path / "backup")


def test_a_write_that_a_quota_refuses_fails_the_health_check_for_a_while(db, client, monkeypatch):
    def over_quota(request):
        raise OSError(errno.EDQUOT, "Disk quota exceeded")

    monkeypatch.setattr(disk, "_full_until", 0.0)
    client.raise_request_exception = False
    with monkeypatch.context() as patched:
        patched.setattr(
            "django.contrib.sessions.middleware.SessionMiddleware.process_request", staticmethod(over_quota)
        )
        assert client.get("/sign-in/").status_code == 507
    assert client.get("/healthz").status_code == 503
    disk._full_until -= disk.REMEMBERED_SECONDS
    assert client.get("/healthz").status_code == 200
