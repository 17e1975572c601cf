"""Pairs of opposites that version 0.1.0 stored are groups now, and its changes to them can still be undone."""

import json
import sqlite3
from contextlib import closing

from tests.operating.keep_release import RELEASES
from tests.operating.test_backups import unpacked

# As that version recorded pairing "low" with "puddle", when only "low" had named "high": (id, before, after).
PAIRING = [("low", "high", ""), ("puddle", "", "low"), ("low", "", "puddle")]
UNDOING = """
import json
from acquisition.models import Observation
from workspace.models import Project
from workspace.presenters.history import described
from workspace.services.undo import undo

project = Project.objects.get(pk=1)
change = project.changes.latest("revision")
grouped = Observation.objects.filter(project=project).exclude(group="").values_list("key", "group")
told = sorted([each.title, each.fields[0].label] for each in map(described, change.edits.all()))
migrated = dict(grouped.all())
undo(change.actor, project, change.revision)
print(json.dumps([migrated, told, dict(grouped.all())]))
"""


def pair_as_released(database):
    database.execute("UPDATE acquisition_observation SET opposite = '' WHERE key = 'high'")
    database.execute("UPDATE workspace_project SET revision = revision + 1 WHERE id = 1")
    change = database.execute(
        "INSERT INTO workspace_change (project_id, revision, actor_id, at, summary, role, undoable) "
        "SELECT 1, revision + 1, actor_id, at, 'Changed the opposite', 20, 1 FROM workspace_change "
        "WHERE project_id = 1 ORDER BY revision DESC LIMIT 1"
    ).lastrowid
    for key, before, after in PAIRING:
        database.execute("UPDATE acquisition_observation SET opposite = ? WHERE key = ?", [after, key])
        database.execute(
            "INSERT INTO workspace_edit (change_id, model, record, before, after) "
            "SELECT ?, 'acquisition.observation', id, ?, ? FROM acquisition_observation "
            "WHERE key = ? AND project_id = 1",
            [change, json.dumps({"opposite": before}), json.dumps({"opposite": after}), key],
        )
    return dict(database.execute("SELECT key, name FROM acquisition_observation WHERE project_id = 1"))


def test_undoing_an_old_pairing_brings_the_earlier_pair_back_as_a_group(tmp_path):
    site = unpacked(RELEASES / "0.1.0", tmp_path)
    with closing(sqlite3.connect(site.data / "ascertain.sqlite3")) as database, database:
        names = pair_as_released(database)
    site.run("manage", "migrate")
    migrated, told, undone = json.loads(site.run("manage", "shell", "-c", UNDOING).splitlines()[-1])
    assert migrated == dict.fromkeys(["puddle", "low"], f"{names['puddle']} / {names['low']}")
    assert told == sorted([names[key], "group"] for key in ("low", "high", "puddle"))
    assert undone == dict.fromkeys(["low", "high"], f"{names['low']} / {names['high']}")
