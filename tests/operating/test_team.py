"""A team at work on PostgreSQL and Redis, with two web processes and a worker whose processes are spawned."""

import html
import json
import re
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from benchmarks.client import Browser, Refused
from tests.operating.installations import (
    CAR,
    PASSWORD,
    Installation,
    add_cause,
    become_administrator,
    start_consultation,
)
from tests.servers import wait_until
from workspace.models import Role

pytestmark = pytest.mark.servers

PUBLISHING = f"{CAR}publish/"


@pytest.fixture(scope="module")
def team(servers, tmp_path_factory):
    postgres, redis = servers
    settings = {"DATABASE_URL": postgres.url, "REDIS_URL": redis.url}
    site = Installation(tmp_path_factory.mktemp("team"), "tests.operating.spawning", **settings)
    with site.server("first") as first, site.server("second") as second, site.worker() as worker:
        owner = become_administrator(second)
        yield SimpleNamespace(
            site=site,
            worker=worker,
            experts=[invited(owner, first, "one", Role.EXPERT), invited(owner, second, "two", Role.EXPERT)],
            engineer=invited(owner, first, "engineer", Role.ENGINEER),
        )


def invited(owner, server, name, role):
    link = re.search(r"/join/[\w-]+/", owner.fetch(f"{CAR}people/", {"role": role.value})[0])[0]
    browser = Browser(server.port)
    browser.read(link, {"name": name, "email": f"{name}@example.org", "password": PASSWORD})
    return browser


def at_once(work, people):
    with ThreadPoolExecutor(len(people)) as pool:
        return list(pool.map(work, range(len(people)), people))


def has_failed(process):
    return re.search("Traceback|ERROR", process.log.read_text())


def hidden_fields(page):
    fields = re.findall(r'<input type="hidden" name="(\w+)" value="([^"]*)"', page)
    return {name: html.unescape(value) for name, value in fields}


def test_two_experts_add_causes_at_once_and_each_edit_has_its_own_revision(team):
    def add_ten(number, expert):
        return [add_cause(expert, f"Wire {number}-{each}")["key"] for each in range(10)]

    first, second = at_once(add_ten, team.experts)
    knowledge = json.loads(team.engineer.read(f"{CAR}transfer/export/json/"))
    assert len({*first, *second} & {cause["id"] for cause in knowledge["causes"]}) == 20
    revisions = team.site.query("SELECT revision FROM workspace_change WHERE summary LIKE '%Wire %' ORDER BY 1")
    assert [revision - revisions[0][0] for (revision,) in revisions] == list(range(20))


def test_of_two_experts_who_rename_one_cause_at_once_the_later_is_shown_the_earlier_name(team):
    def rename(number, expert):
        form = {"cause": "main_fuse", "field": "name", "seen": "Blown main fuse", "value": f"Fuse {number}"}
        try:
            expert.read(f"{CAR}edit/set/", form)
        except Refused as refusal:
            return str(refusal)

    refusals = at_once(rename, team.experts)
    ((kept,),) = team.site.query("SELECT name FROM acquisition_cause WHERE key = 'main_fuse'")
    winner = refusals.index(None)
    assert kept == f"Fuse {winner}"
    assert refusals[1 - winner].startswith("409") and kept in refusals[1 - winner]


def test_an_engineer_publishes_only_the_draft_that_was_reviewed_and_checked(team):
    engineer = team.engineer
    cause = add_cause(team.experts[0], "Chewed cable")["key"]
    reviewed = hidden_fields(engineer.fetch(PUBLISHING)[0])
    symptom = {"cause": cause, "column": "symptom", "name": "Droppings under the bonnet", "new": "true"}
    team.experts[1].read(f"{CAR}edit/list/", symptom)
    assert "nothing was published" in engineer.fetch(PUBLISHING, reviewed)[0]

    page, _ = engineer.fetch(PUBLISHING)
    opinion = html.unescape(re.search(r'"([^"]*/second-opinion/\?digest=[^"]*)"', page)[1])
    engineer.read(opinion, {})
    wait_until(lambda: "pgmpy computes the same beliefs" in engineer.fetch(opinion)[0] or has_failed(team.worker))
    assert not has_failed(team.worker), team.worker.log.read_text()

    earlier = start_consultation(engineer, CAR)
    assert engineer.fetch(PUBLISHING, hidden_fields(page))[0] == PUBLISHING
    later = start_consultation(engineer, CAR)
    found = ["under the bonnet" in engineer.fetch(f"{each}?notice=droppings")[0] for each in (earlier, later)]
    assert found == [False, True]
