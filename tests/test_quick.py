from types import SimpleNamespace

from tests.quick import TIMINGS_KEY, Stopwatch, fastest


def test_the_fastest_tests_that_fit_are_chosen_and_so_are_new_ones():
    timings = {"slow": 9, "middling": 3, "fast": 1, "deleted": 1}
    assert fastest(["slow", "middling", "fast", "new"], timings, 4) == {"middling", "fast", "new"}


def test_a_run_times_its_tests_keeps_the_others_and_forgets_those_that_failed():
    stored = {TIMINGS_KEY: {"run": 9, "not run": 2, "broken": 9}}
    stopwatch = Stopwatch(SimpleNamespace(get=stored.get, set=stored.__setitem__))
    for name in ("run", "run", "broken"):  # setting up and calling are reported apart
        stopwatch.pytest_runtest_logreport(SimpleNamespace(nodeid=name, duration=2, failed=name == "broken"))
    stopwatch.pytest_sessionfinish()
    assert stored[TIMINGS_KEY] == {"run": 4, "not run": 2}
