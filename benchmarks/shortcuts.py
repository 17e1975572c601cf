"""What each unusual device in the code buys: the same work with it and without it.

    python -m benchmarks.shortcuts [PART ...]

A device that buys little should be deleted. Times are the processor's, except beside a busy thread.
"""

import gc
import json
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from importlib.resources import files
from typing import Any
from unittest.mock import patch

from acquisition.knowledge.file import dump_knowledge, read_knowledge
from ascertain import Guide, Model, load
from benchmarks.harness import duration, least_cpu_seconds, median_seconds, print_table, public_network
from benchmarks.plants import plant
from benchmarks.site import installation, make_user, publish_model
from consultation.control.utility import DIRECT_UTILITIES
from networks.engine.inference import warm_up
from networks.engine.kernels.propagation import propagate
from networks.engine.plans import PROPAGATE

Comparison = tuple[str, str, float, float]  # the device, the work, and the seconds with it and without

BULK_ROWS = 5000
PYTHONS_SWITCH_SECONDS = sys.getswitchinterval()


def kernel_options() -> Iterator[Comparison]:
    def without(option: str) -> list[float]:
        output = subprocess.check_output([sys.executable, "-m", "benchmarks.kernel_options", option], text=True)
        return [float(number) for number in output.split()]

    warm_up()  # so that the other kernels come from the cache
    compiling, query = without("")
    yield "`_nrt=False`", "every belief, 500 faults", query, without("_nrt")[1]
    yield "`no_cpython_wrapper`", "compiling message passing", compiling, without("no_cpython_wrapper")[0]


def dispatch() -> Iterator[Comparison]:
    guide = Guide(Model.from_network(public_network("alarm")), ("HYPOVOLEMIA", "TRUE"))

    def rank() -> float:
        return least_cpu_seconds(lambda: guide.rank({"BP": "LOW"}), 500)

    unchecked = rank()
    with patch.object(PROPAGATE, "call", propagate), patch.object(DIRECT_UTILITIES, "call", DIRECT_UTILITIES.kernel):
        yield "`Undispatched`", "a ranking on alarm", unchecked, rank()
    with patch("networks.engine.direct_query.DirectQuery.run", lambda query, answers: False):
        yield "`DirectQuery`", "a ranking on alarm", unchecked, rank()


def collector() -> Iterator[Comparison]:
    data = json.dumps(dump_knowledge(plant(5000))).encode()

    def read() -> float:
        return least_cpu_seconds(lambda: Model.from_knowledge(read_knowledge(data)), 3)

    paused = read()
    with patch.object(gc, "disable"):
        yield "Paused garbage collector", "reading and translating 5,000 faults", paused, read()


def database() -> Iterator[Comparison]:
    with installation():
        from consultation.services.consultations import start

        owner = make_user("owner")
        project = publish_model(owner, load(str(files("ascertain") / "examples/car.json")))
        consultation = start(owner, project)
        yield _answer_rows(owner, consultation)
        yield _bulk_rows(consultation)
        yield _switch_interval(owner, consultation)


def _answer_rows(owner: Any, consultation: Any) -> Comparison:
    from django.db import transaction
    from django.db.models import F, OuterRef
    from django.utils import timezone

    from consultation.models import Consultation, LoggedStep
    from consultation.services import consultation_rows
    from workspace.models import Membership

    def by_sql() -> None:
        row = consultation_rows.read(consultation.token, owner.pk)
        assert row and consultation_rows.append(row, "{}", owner.pk, {"updated": timezone.now()})

    def by_orm() -> None:
        row = Consultation.objects.annotate(
            digest=F("guide__digest"),
            settings=F("guide__settings_data"),
            name=F("project__name"),
            archived=F("project__archived"),
            rank=Membership.objects.filter(project=OuterRef("project"), user=owner, archived=False).values("role"),
        ).get(token=consultation.token)
        assert Consultation.objects.filter(pk=row.pk, step=row.step).update(step=row.step + 1, updated=timezone.now())
        LoggedStep.objects.create(consultation=row, number=row.step + 1, step_data="{}", actor=owner)

    with transaction.atomic():
        times = least_cpu_seconds(by_sql, 100), least_cpu_seconds(by_orm, 100)
        transaction.set_rollback(True)
    return "SQL in `consultation_rows`", "an answer's read and write", *times


def _bulk_rows(consultation: Any) -> Comparison:
    from django.db import transaction
    from django.utils import timezone

    from consultation.models import LoggedStep
    from workspace.services.bulk_rows import ReadyRows

    def holding(write: Callable[[], object]) -> float:
        with transaction.atomic():
            taken = least_cpu_seconds(write, 1)
            transaction.set_rollback(True)
        return taken

    fields = ["consultation_id", "number", "step_data", "at"]
    rows = [(consultation.pk, number + 1, "{}", timezone.now()) for number in range(BULK_ROWS)]
    ready = ReadyRows(LoggedStep, fields, rows)
    records = [LoggedStep(**dict(zip(fields, row, strict=True))) for row in rows]
    by_sql = holding(lambda: ready.insert({}))
    by_orm = holding(lambda: LoggedStep.objects.bulk_create(records))
    return "SQL in `bulk_rows`", f"holding the database for {BULK_ROWS:,} rows", by_sql, by_orm


def _switch_interval(owner: Any, consultation: Any) -> Comparison:
    from django.test import Client

    from ascertain.server import SWITCH_SECONDS

    client = Client(headers={"Host": "localhost"})
    client.force_login(owner)
    done = threading.Event()

    def keep_busy() -> None:
        while not done.is_set():
            sum(range(100))

    def page() -> None:
        assert client.get(consultation.address).status_code == 200

    def page_time(interval: float) -> float:
        sys.setswitchinterval(interval)
        return median_seconds(page, 21)

    page()
    threading.Thread(target=keep_busy).start()
    try:
        times = page_time(SWITCH_SECONDS), page_time(PYTHONS_SWITCH_SECONDS)
    finally:
        done.set()
    return "Shorter switch interval", "a page beside a busy thread", *times


PARTS = {each.__name__: each for each in (kernel_options, dispatch, collector, database)}


def rows(parts: list[str]) -> Iterator[list[str]]:
    for part in parts:
        for device, work, with_it, without in PARTS[part]():
            yield [device, work, duration(with_it), duration(without), f"{without / with_it:.1f}x"]


if __name__ == "__main__":
    print_table(["Device", "Work", "With", "Without", "Ratio"], rows(sys.argv[1:] or list(PARTS)))
