from hypothesis import HealthCheck, settings

pytest_plugins = ["tests.fixtures.people", "tests.fixtures.jobs", "tests.fixtures.browser"]

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
