"""Each process is killed in the middle of edits, answers and a stopping check, and nothing is lost."""

import signal
from contextlib import contextmanager
from types import SimpleNamespace

import pytest

from benchmarks.client import Browser, Refused, is_checking
from tests.operating.installations import (
    CAR,
    CARDIAC,
    Installation,
    add_cause,
    another_tab,
    answer,
    become_administrator,
    log_entries,
    start_consultation,
)
from tests.operating.traffic import Traffic
from tests.servers import wait_until

HELD = "tests.operating.held"


@pytest.fixture(scope="module")
def team(servers, tmp_path_factory):
    postgres, redis = servers
    settings = {"DATABASE_URL": postgres.url, "REDIS_URL": redis.url, "ASCERTAIN_LOG_LEVEL": "INFO"}
    site = Installation(tmp_path_factory.mktemp("team"), HELD, **settings)
    with site.worker() as worker, site.server() as web:
        browser = become_administrator(web)
        yield SimpleNamespace(site=site, web=web, worker=worker, postgres=postgres, redis=redis, browser=browser)


def begin_check(browser):
    """A consultation that only its check can end."""
    address = start_consultation(browser, CARDIAC)
    answer(browser, address, 0, P="true", F="false")
    assert is_checking(browser.fetch(address)[0])
    return address


@contextmanager
def in_the_middle(site, web, browser):
    """After the block, the check and every other job must end, and all that was acknowledged be kept."""
    site.query("UPDATE consultation_consultation SET stopping_check_id = NULL")
    site.query("DELETE FROM workspace_job")  # or an earlier result would serve
    (site.data / "hold").touch()
    address = begin_check(another_tab(browser, web))
    wait_until(lambda: site.query("SELECT 1 FROM workspace_job WHERE state = 'running' AND progress > 0"))
    with Traffic(browser, web) as traffic:
        yield traffic
        traffic.goes_on()
    (site.data / "hold").unlink()
    wait_until(lambda: not site.query("SELECT 1 FROM workspace_job WHERE state IN ('queued', 'running')"))
    assert not site.query("SELECT 1 FROM workspace_job WHERE state = 'failed'")
    assert b"You can stop here" in another_tab(browser, web).read(address)
    traffic.assert_kept_in(site)


def first_attempts(site):
    return site.query("SELECT attempt FROM workspace_job ORDER BY created")[0][0]


def test_the_embedded_server_is_killed(tmp_path):
    site = Installation(tmp_path, HELD)
    with site.server() as web:
        with in_the_middle(site, web, become_administrator(web)) as traffic:
            web.kill()
            web.start()
        assert first_attempts(site) > 1 and not traffic.statuses()
        assert site.query("PRAGMA integrity_check") == [("ok",)]
        web.process.terminate()
        assert web.process.wait() == 0


@pytest.mark.servers
def test_the_web_server_is_killed(team):
    with in_the_middle(team.site, team.web, team.browser) as traffic:
        team.web.kill()
        team.web.start()
    assert not traffic.statuses()


@pytest.mark.servers
def test_a_worker_is_killed(team):
    with in_the_middle(team.site, team.web, team.browser) as traffic:
        team.worker.kill()
        traffic.goes_on()
        team.worker.start()
    assert first_attempts(team.site) > 1 and not traffic.failures


@pytest.mark.servers
def test_redis_is_killed(team):
    with in_the_middle(team.site, team.web, team.browser) as traffic:
        team.redis.kill()
        traffic.goes_on()
        assert "Redis cannot be reached" in team.site.refusal("worker", "--ping")
        team.redis.start()
    assert not traffic.failures


@pytest.mark.servers
def test_redis_stops_answering(team):
    with in_the_middle(team.site, team.web, team.browser) as traffic:
        team.redis.process.send_signal(signal.SIGSTOP)
        traffic.goes_on()
        team.redis.process.send_signal(signal.SIGCONT)
    assert not traffic.failures


@pytest.mark.servers
def test_the_servers_start_while_redis_is_down(team):
    with in_the_middle(team.site, team.web, team.browser) as traffic:
        for process in (team.redis, team.worker, team.web):
            process.kill()
        team.worker.start()
        team.web.start()
        traffic.goes_on()
        wait_until(lambda: "The broker cannot be reached" in team.web.log.read_text())
        team.redis.start()
    assert not traffic.statuses()


@pytest.mark.servers
def test_postgresql_is_killed(team):
    visitor = Browser(team.web.port)
    with in_the_middle(team.site, team.web, team.browser) as traffic:
        team.postgres.kill()
        with pytest.raises(Refused, match="503"):
            visitor.read("/healthz")
        with pytest.raises(Refused, match="500: The server could not do that"):
            another_tab(team.browser, team.web).read(CAR)
        assert "Check DATABASE_URL" in team.site.refusal("worker", "--ping")
        team.postgres.start()
    assert traffic.statuses() <= {500} and b"ok" in Browser(team.web.port).read("/healthz")


@pytest.mark.servers
def test_a_second_web_process_sees_all_that_the_first_did(team, tmp_path):
    key = (team.site.data / "secret-key").read_text()
    elsewhere = Installation(
        tmp_path, DATABASE_URL=team.postgres.url, REDIS_URL=team.redis.url, ASCERTAIN_SECRET_KEY=key
    )
    with elsewhere.server() as web:
        first = another_tab(team.browser, team.web)
        second = another_tab(team.browser, web)
        assert b"Chewed cable" not in second.read(f"{CAR}transfer/export/json/")
        add_cause(first, "Chewed cable")
        assert b"Chewed cable" in second.read(f"{CAR}transfer/export/json/")
        address = start_consultation(first, CARDIAC)
        answer(second, address, 0, S="true")
        assert "had moved on" in answer(first, address, 0, S="false")
        assert 'name="step" value="2"' in answer(first, address, 1, F="true")
        assert 'name="step" value="2"' in second.fetch(address)[0]


@pytest.mark.servers
def test_logs_are_json_lines_in_workers_too(team):
    with in_the_middle(team.site, team.web, team.browser):
        pass
    wait_until(lambda: "A job ended" in team.worker.log.read_text())
    for process in (team.web, team.worker):
        assert all({"time", "level", "logger", "message"} <= entry.keys() for entry in log_entries(process))
        log = process.log.read_text()
        assert not any(token in log for (token,) in team.site.query("SELECT token FROM consultation_consultation"))
