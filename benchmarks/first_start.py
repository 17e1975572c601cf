"""A new server with no compiled kernels, beside `manage migrate` on an empty data folder.

python -m benchmarks.first_start
"""

import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.client import Browser, true_answer
from benchmarks.harness import duration, print_table, seconds
from tests.servers import WebServer, wait_until

PROGRAM = [sys.executable, "-m", "ascertain"]
EXAMPLES = {"car": 1, "AGV": 2, "cardiac": 3}  # their projects on a new server


def environment(data: Path) -> dict[str, str]:
    inherited = {name: value for name, value in os.environ.items() if name not in ("NUMBA_CACHE_DIR", "DATABASE_URL")}
    return inherited | {"ASCERTAIN_DATA": str(data), "ASCERTAIN_LOG_LEVEL": "INFO"}


def migrate(data: Path) -> None:
    subprocess.run([*PROGRAM, "manage", "migrate"], env=environment(data), check=True, capture_output=True)


def reach_first_question(browser: Browser, project: int) -> None:
    address = browser.fetch(f"/projects/{project}/consult/", {})[0]
    if 'name="ask"' in browser.fetch(address)[0]:  # "What do you notice?" comes first
        browser.fetch(address, {"step": "0", "ask": ""})
    wait_until(lambda: true_answer(browser.fetch(address)[0], {}), 120)  # a slow step is finished by a worker


def milestones(folder: Path) -> dict[str, float]:
    """Seconds since the command was given."""
    reached = {}
    start = time.perf_counter()
    with WebServer(PROGRAM, folder / "web.log", env=environment(folder / "served")) as web:
        reached["The address"] = time.perf_counter() - start
        browser = Browser(web.port)
        link = re.findall(r"/join/\S+", web.output.read_text())[0]
        browser.read(link, {"name": "Owner", "email": "owner@example.org", "password": "a long test phrase"})
        for name, project in EXAMPLES.items():
            reach_first_question(browser, project)
            reached[f"The first question on the {name}"] = time.perf_counter() - start
        wait_until(lambda: web.warm)
        reached["Every kernel is compiled"] = time.perf_counter() - start
    return reached


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        migrating = seconds(migrate, Path(folder) / "migrated")
        times = {"`manage migrate`": migrating} | milestones(Path(folder))
    rows = ([what, duration(taken), f"{taken / migrating:.2f}"] for what, taken in times.items())
    print_table(["Until", "Time", "Times `manage migrate`"], rows)


if __name__ == "__main__":
    main()
