"""Stopping checks per second against the number of worker processes, on PostgreSQL and Redis.

Run it as `python -m tests.servers python -m benchmarks.workers`, or with DATABASE_URL and the REDIS_URL of an unused
Redis database. The checks are those that pages leave unfinished in consultations on hepar2.
"""

import os
import subprocess
import sys
import time
from typing import Any

import numpy as np

from benchmarks.harness import print_table, public_network, seconds
from benchmarks.site import installation, make_user, publish_model
from consultation.control.guide import Guide
from networks.diagnostic_model import Model

CHECKS = 80
LONGEST = 0.5  # seconds; a single long check would measure itself, not the workers


def unfinished_checks(guide: Guide) -> list[dict[str, str | None]]:
    from consultation.limits import PAGE_CHECK_SECONDS

    rng = np.random.default_rng(0)
    found = []
    while len(found) < CHECKS:
        truth = guide.model.engine.sample({}, 1, rng).case(0)
        answers = {}
        advice = guide.advise(answers, PAGE_CHECK_SECONDS)
        while advice.question:
            new = advice.status == "unknown" and answers not in found
            if new and PAGE_CHECK_SECONDS < seconds(guide.advise, answers, LONGEST) < 0.9 * LONGEST:
                found.append(answers)
            answers = answers | {advice.question: truth[advice.question]}
            advice = guide.advise(answers, PAGE_CHECK_SECONDS)
    return found[:CHECKS]


def do_all(project: Any, cases: list[dict[str, str | None]]) -> float:
    """Seconds until all are done. Each is for another visitor."""
    from django.db import transaction

    from consultation.models.states import ConsultationState
    from consultation.models.steps import Facts
    from consultation.services.checks import work_for
    from workspace.models import Job

    Job.objects.all().delete()
    guide_id = project.guides.get().pk
    with transaction.atomic():
        for number, answers in enumerate(cases):
            work_for(project, guide_id, ConsultationState(Facts(answers), None)).hand_over(str(number))
        start = time.perf_counter()
    while Job.objects.filter(state__in=Job.UNFINISHED).exists():
        time.sleep(0.05)
    assert Job.objects.filter(state=Job.State.DONE).count() == len(cases)
    return time.perf_counter() - start


def rate(project: Any, cases: list[dict[str, str | None]], processes: int) -> float:
    command = [sys.executable, "-m", "ascertain", "worker", "--queue", "checks", "--processes", str(processes)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as worker:
        try:
            do_all(project, cases)  # until every process has loaded the guide and its kernels
            return len(cases) / do_all(project, cases)
        finally:
            worker.terminate()


def main() -> None:
    if not (os.environ.get("DATABASE_URL") and os.environ.get("REDIS_URL")):
        sys.exit(__doc__)
    with installation():
        model = Model.from_network(public_network("hepar2"))
        hypothesis = ("PBC", "present")
        project = publish_model(make_user("owner"), model, hypothesis=hypothesis)
        cases = unfinished_checks(Guide(model, hypothesis))
        cores = os.cpu_count() or 1
        rates = {count: rate(project, cases, count) for count in (1, 2, 4, 8) if count <= max(cores, 2)}
        print_table(
            [f"Worker processes ({cores} cores)", "Checks per second", "Against one"],
            ([count, f"{each:.1f}", f"{each / rates[1]:.2f}x"] for count, each in rates.items()),
        )


if __name__ == "__main__":
    main()
