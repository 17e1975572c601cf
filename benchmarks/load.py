"""Simultaneous consultations and editing experts, with human think times, on PostgreSQL, Redis and workers of its own.

End users go through cases drawn from the guide's model, and poll a running check as their page would. Experts edit the
same projects, poll for each other's changes, and reload the table when there are some. Everyone starts within the
first seconds, which are not counted. Memory is read from /proc, so this needs Linux.
"""

import argparse
import json
import os
import sys
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import partial
from http.client import HTTPException
from importlib.resources import files
from itertools import count, cycle
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.client import Browser, can_stop, draw_case, first_step, is_checking, true_answer
from benchmarks.site import installation, make_user, publish_model
from tests.servers import Process, WebServer, team_servers, wait_until

ANSWER_SECONDS = (3, 12)  # to read a question and look
EDIT_SECONDS = (3, 12)
CHECK_POLL_SECONDS = 0.4  # both as in the pages
REVISION_POLL_SECONDS = 2
ARRIVAL_SECONDS = 10
MEMORY_SAMPLES = 11


@dataclass(frozen=True)
class Subject:
    project: Any
    model: Any


class Over(Exception):
    pass


class Log:
    """Latencies and errors by kind of request."""

    def __init__(self) -> None:
        self.counting = threading.Event()
        self.over = threading.Event()
        self.latencies: dict[str, list[float]] = defaultdict(list)
        self.errors: list[tuple[str, str]] = []


class Person:
    def __init__(self, browser: Browser, log: Log, seed: int) -> None:
        self.browser = browser
        self.log = log
        self.seed = seed
        self.rng = np.random.default_rng(seed)

    def fetch(self, kind: str, path: str, form: Mapping[str, str] | None = None, *, whole: bool = False) -> str:
        self.browser.headers = {} if whole else {"HX-Request": "true"}
        try:
            page, taken = self.browser.fetch(path, form)
        except (OSError, HTTPException) as error:
            self.log.errors.append((kind, repr(error)))
            raise
        if self.log.counting.is_set():
            self.log.latencies[kind].append(taken)
        return page

    def pause(self, seconds: float) -> None:
        if self.log.over.wait(seconds):
            raise Over

    def keep_doing(self, work: Callable[["Person"], None]) -> None:
        with suppress(Over):
            while True:
                self.pause(self.rng.uniform(0, ARRIVAL_SECONDS))
                try:
                    work(self)
                except (OSError, HTTPException):
                    continue  # it is in the log


def consult(subject: Subject, person: Person) -> None:
    truth = draw_case(subject.model, person.rng)
    address = person.fetch("Start a consultation", f"/projects/{subject.project.pk}/consult/", {}, whole=True)
    person.fetch("Open its page", address, whole=True)
    person.pause(person.rng.uniform(*ANSWER_SECONDS))
    form = first_step(subject.model, truth)
    for step in count(1):
        page = piece = person.fetch("Answer", address, form)
        ready = time.monotonic() + person.rng.uniform(*ANSWER_SECONDS)
        while is_checking(piece) and time.monotonic() < ready:
            piece = person.fetch("Follow a check", f"{address}check/?step={step}")
            page = piece if "<form" in piece else page
            person.pause(CHECK_POLL_SECONDS)
        answer = true_answer(page, truth)
        if answer is None or can_stop(piece):
            return
        person.pause(ready - time.monotonic())
        form = {"step": str(step), "answer": answer}


def edit(subject: Subject, person: Person) -> None:
    """Add a cause, give it a symptom, remark on it, and so on with the next."""
    base = f"/projects/{subject.project.pk}/"
    knowledge = subject.model.knowledge
    headings = sorted({cause.parent for cause in knowledge.causes if cause.parent})
    symptoms = sorted(
        {link.item for link in knowledge.links if link.role == "symptom"} - {c.id for c in knowledge.causes}
    )
    person.fetch("Load the table", f"{base}table/", whole=True)
    seen = None

    def think_and_save(action: str, **form: str) -> dict[str, Any]:
        nonlocal seen
        for _ in range(round(person.rng.uniform(*EDIT_SECONDS) / REVISION_POLL_SECONDS)):
            person.pause(REVISION_POLL_SECONDS)
            revision = json.loads(person.fetch("Poll for others' edits", f"{base}edit/revision/"))["revision"]
            if seen not in (None, revision):
                person.fetch("Load the table", f"{base}table/", whole=True)
            seen = revision
        return json.loads(person.fetch("Edit", f"{base}edit/{action}/", form))

    while True:
        name = f"Fault {person.rng.bytes(6).hex()}"
        cause = think_and_save("add", heading=person.rng.choice(headings), text=name)["key"]
        think_and_save("list", cause=cause, column="symptom", key=person.rng.choice(symptoms))
        think_and_save("set", cause=cause, field="remarks", value="Seen after long idle periods.", seen="")


def publish_subjects(owner: Any) -> list[Subject]:
    from benchmarks.harness import public_network
    from benchmarks.plants import plant
    from networks.diagnostic_model import Model
    from networks.model_files import read_model

    guides: list[tuple[Model, dict[str, Any]]] = [
        *(
            (read_model((files("ascertain") / "examples" / name).read_bytes(), name), {})
            for name in ("car.json", "agv.json")
        ),
        (Model.from_knowledge(plant(500)), {}),
        (Model.from_network(public_network("hepar2")), {"hypothesis": ["PBC", "present"]}),
    ]
    return [Subject(publish_model(owner, model, **settings), model) for model, settings in guides]


def make_member(name: str, project: Any, role: int) -> Any:
    from workspace.models import Membership

    return Membership.objects.create(project=project, user=make_user(name), role=role).user


def megabytes(processes: list[Process]) -> float:
    """Of these process groups. Pages that processes share are divided among them."""
    groups = {each.process.pid for each in processes}
    kilobytes = 0
    for folder in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if os.getpgid(int(folder.name)) in groups:
                kilobytes += int((folder / "smaps_rollup").read_text().split("Pss:")[1].split()[0])
    return kilobytes / 1024


def run(options: argparse.Namespace, webs: list[WebServer], workers: list[Process], subjects: list[Subject]) -> bool:
    from benchmarks.harness import print_table
    from workspace.models import Role

    log = Log()
    ports = cycle(web.port for web in webs)
    threads = []
    editable = [subject for subject in subjects if subject.model.knowledge]
    parts = [(consult, subjects[n % len(subjects)], Role.END_USER) for n in range(options.consultations)]
    parts += [(edit, editable[n % len(editable)], Role.EXPERT) for n in range(options.experts)]
    for seed, (work, subject, role) in enumerate(parts):
        person = Person(Browser(next(ports), make_member(f"person{seed}", subject.project, role), 30), log, seed)
        threads.append(threading.Thread(target=person.keep_doing, args=(partial(work, subject),), daemon=True))
    for thread in threads:
        thread.start()
    time.sleep(ARRIVAL_SECONDS)
    log.counting.set()
    memory = []
    for at in np.linspace(0, options.seconds, MEMORY_SAMPLES):
        time.sleep(at and options.seconds / (MEMORY_SAMPLES - 1))
        memory.append([f"{at:.0f} s", f"{megabytes(webs):.0f} MB", f"{megabytes(workers):.0f} MB"])
    log.errors += [("Benchmark", "a person stopped early") for thread in threads if not thread.is_alive()]
    log.over.set()
    for thread in threads:
        thread.join()
    report(log, options.seconds)
    print_table(["Time", f"Web processes ({len(webs)})", "Workers"], memory)
    return not log.errors


def report(log: Log, seconds: float) -> None:
    from benchmarks.harness import duration, print_table
    from workspace.models import Job

    errors = Counter(kind for kind, _ in log.errors)
    errors["All"] = len(log.errors)
    latencies = dict(sorted(log.latencies.items())) | {"All": [t for each in log.latencies.values() for t in each]}
    print_table(
        ["Request", "Count", "Per second", "Errors", "Median", "99th percentile"],
        (
            [
                kind,
                len(times),
                f"{len(times) / seconds:.1f}",
                errors[kind],
                *map(duration, np.quantile(times, [0.5, 0.99])),
            ]
            for kind, times in latencies.items()
        ),
    )
    print(f"\nStopping checks left to workers: {dict(Counter(Job.objects.values_list('state', flat=True)))}\n")
    for (kind, error), times in Counter(log.errors).most_common(10):
        print(f"{times} x {kind}: {error}", file=sys.stderr)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--consultations", type=int, default=200)
    parser.add_argument("--experts", type=int, default=20)
    parser.add_argument("--seconds", type=float, default=50)
    parser.add_argument("--web", type=int, default=1, help="web processes")
    parser.add_argument("--workers", type=int, default=1, help="worker processes")
    options = parser.parse_args()
    with team_servers() as (postgres, broker), ExitStack() as stack:
        os.environ |= {"DATABASE_URL": postgres.url, "REDIS_URL": broker.url, "ASCERTAIN_LOG_LEVEL": "WARNING"}
        stack.enter_context(installation())
        from consultation.control.kernel_warm_up import warm_up

        warm_up()  # so that the servers only load the kernels
        subjects = publish_subjects(make_user("owner"))
        folder = Path(os.environ["ASCERTAIN_DATA"])
        program = [sys.executable, "-m", "ascertain"]
        verbose = {"env": os.environ | {"ASCERTAIN_LOG_LEVEL": "INFO"}}
        worker = Process([*program, "worker", "--processes", options.workers], folder / "worker.log")
        stack.enter_context(worker)
        webs = [stack.enter_context(WebServer(program, folder / f"web{n}.log", **verbose)) for n in range(options.web)]
        wait_until(lambda: all(web.warm for web in webs))
        passed = run(options, webs, [worker], subjects)
    sys.exit(not passed)


if __name__ == "__main__":
    main()
