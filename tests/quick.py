"""`pytest --quick`: as many of the fastest tests as fit in a minute. Every run times its tests for the next."""

from collections import Counter
from itertools import accumulate

import pytest

SECONDS_FOR_EACH_WORKER = 35  # the rest of the minute is for starting up
TIMINGS_KEY = "ascertain/seconds"
# A file that imports one of these starts the product in a process, or goes through every route.
WHOLE_PRODUCT_HELPERS = {"Installation", "stock"}


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="Run the fastest tests, and those that are new or failed.")


def pytest_configure(config):
    is_worker = hasattr(config, "workerinput")  # it sends its reports to the main process
    if config.pluginmanager.has_plugin("cacheprovider") and not is_worker:
        config.pluginmanager.register(Stopwatch(config.cache))


class Stopwatch:
    """Keeps each test's seconds in pytest's cache. A test that failed has none, so that it counts as new."""

    def __init__(self, cache):
        self.cache = cache
        self.seconds = Counter()
        self.failed = set()

    def pytest_runtest_logreport(self, report):
        self.seconds[report.nodeid] += report.duration
        if report.failed:
            self.failed.add(report.nodeid)

    def pytest_sessionfinish(self):
        timings = self.cache.get(TIMINGS_KEY, {}) | self.seconds
        self.cache.set(TIMINGS_KEY, {name: seconds for name, seconds in timings.items() if name not in self.failed})


def needs_the_whole_product(item):
    """Browsers, live servers and workers all need `transactional_db`."""
    mark = item.get_closest_marker("django_db")
    commits = "transactional_db" in item.fixturenames or (mark and mark.kwargs.get("transaction"))
    return bool(commits or WHOLE_PRODUCT_HELPERS & vars(item.module).keys())


def fastest(names, timings, seconds):
    """Those that fit in `seconds` together. One that was never timed always fits."""
    ordered = sorted(names, key=lambda name: timings.get(name, 0))
    totals = accumulate(timings.get(name, 0) for name in ordered)
    return {name for name, total in zip(ordered, totals, strict=True) if total <= seconds}


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    if not config.getoption("quick"):
        return
    workers = getattr(config, "workerinput", {}).get("workercount", 1)
    names = [item.nodeid for item in items if not needs_the_whole_product(item)]
    chosen = fastest(names, config.cache.get(TIMINGS_KEY, {}), workers * SECONDS_FOR_EACH_WORKER)
    config.hook.pytest_deselected(items=[item for item in items if item.nodeid not in chosen])
    items[:] = [item for item in items if item.nodeid in chosen]
