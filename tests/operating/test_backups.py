"""Backups, and the databases, backups and knowledge files that released versions made."""

import gzip
import json
import re
from hashlib import sha256

import pytest

import ascertain
from acquisition.knowledge.file import read_knowledge
from benchmarks.client import Browser
from tests.operating.installations import Installation, add_cause, answer, become_administrator, sign_in
from tests.operating.keep_release import NEW_CAUSE, RELEASES
from tests.operating.traffic import Traffic

PUMP = "/projects/1/"
ALL = sorted(RELEASES.iterdir())
BACKUP = ALL[0] / "ascertain.backup"
each_release = pytest.mark.parametrize("release", ALL, ids=lambda release: release.name)


def unpacked(release, folder):
    site = Installation(folder)
    site.data.mkdir()
    (site.data / "ascertain.sqlite3").write_bytes(gzip.decompress((release / "ascertain.sqlite3.gz").read_bytes()))
    return site


def on_postgresql(servers, folder):
    return Installation(folder, DATABASE_URL=servers[0].new_database(folder.name))


def rows_of(site):
    """By Django's own serializer, which shares no code with backups."""
    rows = json.loads(site.run("manage", "dumpdata", "--all", "workspace", "acquisition", "networks", "consultation"))
    return {(row["model"], row["pk"]): row["fields"] for row in rows}


def assert_opens_whole(site, release):
    with site.server() as web:
        browser = sign_in(Browser(web.port))
        knowledge = read_knowledge(browser.read(f"{PUMP}transfer/export/json/?anyway"), "now.json")
        assert knowledge == read_knowledge((release / "knowledge.json").read_bytes(), "then.json")
        photo = next(each.photo for each in knowledge.observations if each.id == "puddle")
        assert sha256(browser.read(f"{PUMP}observations/photos/{photo}")).hexdigest()[:32] in photo

        browser.headers = {}
        assert NEW_CAUSE in browser.fetch(f"{PUMP}history/")[0]
        assert site.query("SELECT note FROM consultation_storedguide WHERE number = 1") == [("The first version",)]
        address = re.search(r"/consultations/[\w-]{36}/", browser.fetch("/")[0])[0]
        assert "Panel is dark" in browser.fetch(address)[0]
        answer(browser, address, 1, puddle="yes")
        assert "Worn seal" in browser.fetch(address)[0]

        ((revision,),) = site.query(f"SELECT revision FROM workspace_change WHERE summary LIKE '%{NEW_CAUSE}%'")
        browser.read(f"{PUMP}edit/undo/", {"revision": revision})
        add_cause(browser, "Loose terminal", PUMP, "electrics")  # new rows get unused ids
        outline = browser.fetch(f"{PUMP}causes/")[0]
        assert "Loose terminal" in outline and NEW_CAUSE not in outline


@each_release
def test_a_released_knowledge_file_opens(release):
    model = ascertain.load(release / "knowledge.json")
    assert NEW_CAUSE in {cause.name for cause in model.knowledge.causes}
    assert ascertain.Guide(model).advise({"puddle": "yes"}).diagnoses[0][0] == "seal"


@each_release
def test_a_released_database_is_migrated_and_opens(release, tmp_path):
    assert_opens_whole(unpacked(release, tmp_path), release)


def test_released_guide_settings_keep_their_place_in_the_history(tmp_path):
    site = unpacked(ALL[0], tmp_path)
    site.run("manage", "migrate")
    [(record, data)] = site.query("SELECT id, data FROM consultation_draftsettings")
    assert data == '{"threshold": 0.9}'
    edits = site.query("SELECT model, record FROM workspace_edit WHERE model LIKE '%draftsettings'")
    assert edits == [("consultation.draftsettings", record)]


@each_release
def test_a_released_backup_brings_back_every_row(release, tmp_path):
    original = unpacked(release, tmp_path / "original")
    restored = Installation(tmp_path / "restored")
    original.run("manage", "migrate")
    restored.run("restore", release / "ascertain.backup")
    assert rows_of(restored) == rows_of(original)
    assert_opens_whole(restored, release)


@each_release
@pytest.mark.parametrize("engine", ["sqlite", pytest.param("postgresql", marks=pytest.mark.servers)])
def test_the_jobs_that_waited_in_a_released_backup_are_found_again_and_done(release, engine, request, tmp_path):
    site = Installation(tmp_path)
    if engine == "postgresql":
        site = on_postgresql(request.getfixturevalue("servers"), tmp_path)
    site.run("restore", release / "waiting-jobs.backup")
    script = (
        "from workspace.services import jobs; from workspace import models\n"
        "for job in list(models.Job.objects.all()):\n"
        "    assert jobs.find(job.project, job.task, job.arguments) == job\n"
        "    jobs.perform(job.pk)"
    )
    site.run("manage", "shell", "--command", script)
    assert site.query("SELECT state, error FROM workspace_job") == [("done", "")] * 6


@pytest.mark.servers
def test_every_row_goes_from_sqlite_to_postgresql_to_postgresql_and_back(servers, tmp_path):
    source = unpacked(ALL[-1], tmp_path / "source")
    source.run("manage", "migrate")
    rows = rows_of(source)
    second = on_postgresql(servers, tmp_path / "second")
    for target in (on_postgresql(servers, tmp_path / "first"), second, Installation(tmp_path / "last")):
        source.run("backup", source.folder / "backup")
        target.run("restore", source.folder / "backup")
        assert rows_of(target) == rows
        source = target
    assert "in use" in second.refusal("restore", BACKUP)
    assert_opens_whole(second, ALL[-1])


@pytest.mark.servers
def test_a_released_backup_whose_summaries_overflow_is_restored_into_postgresql(servers, tmp_path):
    hindi = "पम्प " * 70
    source = unpacked(ALL[0], tmp_path / "source")
    source.query(f"UPDATE workspace_change SET summary = '{hindi}'")
    source.query(f"UPDATE consultation_consultation SET subject = '{hindi}'")
    source.run("backup", tmp_path / "backup")
    target = on_postgresql(servers, tmp_path / "hindi")
    target.run("restore", tmp_path / "backup")
    assert target.query("SELECT DISTINCT summary FROM workspace_change") == [(f"{hindi[:299]}…",)]
    assert target.query("SELECT DISTINCT subject FROM consultation_consultation") == [(f"{hindi[:199]}…",)]


@pytest.mark.parametrize("engine", ["sqlite", pytest.param("postgresql", marks=pytest.mark.servers)])
def test_a_backup_while_serving_holds_all_that_came_before_it(engine, request, tmp_path):
    site, restored = (
        Installation(folder) if engine == "sqlite" else on_postgresql(request.getfixturevalue("servers"), folder)
        for folder in (tmp_path / "serving", tmp_path / "restored")
    )
    with site.server() as web, Traffic(become_administrator(web), web) as traffic:
        before = len(traffic.causes), len(traffic.answers)
        backup = tmp_path / "backup"
        site.run("backup", backup)
        assert "in use" in site.refusal("restore", backup)
        traffic.goes_on()
    assert not traffic.failures and backup.stat().st_mode & 0o077 == 0
    traffic.assert_kept_in(site)
    restored.run("restore", backup)
    traffic.assert_kept_in(restored, *before)


def repacked(change):
    return gzip.compress(b"".join(change(gzip.decompress(BACKUP.read_bytes()).splitlines(keepends=True))))


@pytest.mark.parametrize(
    ("damaged", "hint"),
    [
        (BACKUP.read_bytes()[:-4], "not a whole backup"),
        (repacked(lambda lines: lines[:-3]), "not a whole backup"),
        ((ALL[0] / "ascertain.sqlite3.gz").read_bytes(), "not a whole backup"),
        (
            repacked(lambda lines: [lines[0].replace(b"[[", b'[["workspace", "9999"], ['), *lines[1:]]),
            "newer Ascertain",
        ),
    ],
    ids=["truncated", "rows missing", "another file", "from a later version"],
)
def test_a_bad_backup_restores_nothing(damaged, hint, tmp_path):
    backup = tmp_path / "backup"
    backup.write_bytes(damaged)
    site = Installation(tmp_path)
    assert hint in site.refusal("restore", backup)
    assert not site.query("SELECT name FROM sqlite_master")


def test_a_backup_replaces_no_file_and_is_never_of_nothing(tmp_path):
    site = Installation(tmp_path)
    backup = tmp_path / "backup"
    assert "nothing to back up" in site.refusal("backup", backup) and not backup.exists()
    backup.write_text("mine")
    assert "new file" in site.refusal("backup", backup) and backup.read_text() == "mine"


def test_a_database_of_a_later_version_is_not_served(tmp_path):
    site = unpacked(ALL[-1], tmp_path)
    site.query("INSERT INTO django_migrations (app, name, applied) VALUES ('workspace', '9999', '2100-01-01')")
    assert "newer Ascertain" in site.refusal("serve", "--port", 0)
