"""Every feature through the pages, the API, the command and Python, on a small, a medium and a large model.

Each model is taken through a project's life once, so what happens once is timed once; what can be repeated is a median.
Pages and the API are called without HTTP, which `benchmarks.pages` adds. Arguments: other numbers of faults.
"""

import json
import multiprocessing
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Any

from acquisition.knowledge.file import read_knowledge, write_knowledge
from acquisition.knowledge.schema import Knowledge
from ascertain.cli.service import start_django
from benchmarks.client import true_answer
from benchmarks.harness import duration, print_table
from benchmarks.plants import plant
from benchmarks.site import installation, make_user
from networks.diagnostic_model import Model

SIZES = (500, 5000)
SEED = 31  # no other benchmark has these plants
REPEATS = 3
ANSWERS = 8
Times = dict[tuple[str, str], list[float]]


@dataclass(frozen=True)
class Case:
    """A knowledge file, and one breakdown in it."""

    path: Path
    fault: str
    symptom: str
    truth: dict[str, str]

    @property
    def noticed(self) -> dict[str, str]:
        return {self.symptom: self.truth[self.symptom]}

    def answer_among(self, options: list[dict[str, Any]]) -> dict[str, Any]:
        return next((each for each in options if each.items() <= self.truth.items()), options[-1])


def case_of(knowledge: Knowledge, path: Path) -> Case:
    import numpy as np

    path.write_bytes(write_knowledge(knowledge))
    model = Model.from_knowledge(knowledge)
    link = random.Random(SEED).choice(
        [link for link in knowledge.links if link.role == "symptom" and (link.cause,) in model.candidates]
    )
    shown = {link.cause: "yes", link.item: model.network.variables[link.item].states[-1]}
    return Case(path, link.cause, link.item, model.engine.sample(shown, 1, np.random.default_rng(SEED)).case(0))


class Stopwatch:
    def __init__(self, interface: str, times: Times) -> None:
        self.interface = interface
        self.times = times

    def __call__(self, feature: str, work: Callable[..., Any], *arguments: Any, repeats: int = 1) -> Any:
        for _ in range(repeats):
            start = time.perf_counter()
            result = work(*arguments)
            self.times[self.interface, feature].append(time.perf_counter() - start)
        return result


class Site:
    """A project's pages, for its owner."""

    def __init__(self, project: Any = None, owner: Any = None) -> None:
        from django.test import Client

        self.client = Client(SERVER_NAME="localhost")
        self.base = project.get_absolute_url() if project else "/"
        self.client.force_login(owner)

    def get(self, path: str) -> Any:
        return self._checked(self.client.get(self._address(path)))

    def post(self, path: str, fields: Any = None) -> Any:
        return self._checked(self.client.post(self._address(path), fields, headers={"HX-Request": "true"}))

    def _address(self, path: str) -> str:
        return path if path.startswith("/") else self.base + path

    def _checked(self, response: Any) -> Any:
        assert response.status_code < 400, response.content
        return response


class Api(Site):
    def __init__(self, project: Any, owner: Any) -> None:
        from django.test import Client

        from workspace.models import Role
        from workspace.services.tokens import make_token

        headers = {"Authorization": f"Bearer {make_token(owner, project, 'Benchmark', Role.ENGINEER)}"}
        self.client = Client(SERVER_NAME="localhost", headers=headers)
        self.base = f"/api/v1/projects/{project.pk}/"

    def post(self, path: str, fields: Any = None, method: str = "POST") -> Any:
        sent = fields if isinstance(fields, bytes) else json.dumps(fields or {})
        return self._checked(self.client.generic(method, self._address(path), sent, "application/json")).json()


def expert_pages(timed: Stopwatch, site: Site, case: Case) -> None:
    timed("Outline", site.get, "causes/", repeats=REPEATS)
    timed("Table", site.get, "table/", repeats=REPEATS)
    for page in ("Overview", "Numbers"):
        timed(f"{page}, first", site.get, f"{page.lower()}/")
        timed(f"{page}, again", site.get, f"{page.lower()}/", repeats=REPEATS)
    for page in ("Overview", "Numbers"):
        entry = {"cause": case.fault, "column": "symptom", "name": f"Rattle before {page}", "new": "on"}
        change = timed("Save a cell", site.post, "edit/list/", entry).json()["change"]
        timed(f"{page}, after an edit", site.get, f"{page.lower()}/")
        timed("Undo an edit", site.post, "edit/undo/", {"revision": change["revision"]})
    timed("Export the table as XLSX", site.get, "table/export.xlsx")


def engineer_pages(timed: Stopwatch, site: Site, case: Case) -> None:
    finding = f"e={case.symptom}={case.truth[case.symptom]}"
    timed("Network, after an edit", site.get, "network/")
    for feature, path in {
        "Network, again": "network/",
        "Beliefs under evidence": f"network/beliefs/?{finding}",
        "A node": f"network/node/?id={case.symptom}",
        "The network as a table": f"network/table/?{finding}",
        "The network as a matrix": f"network/matrix/?{finding}",
        "Decide": f"network/decide/?{finding}",
        "Sensitivity": f"network/sensitivity/?{finding}&of={case.fault}=yes",
        "Guide settings": "publish/settings/",
    }.items():
        timed(feature, site.get, path, repeats=REPEATS)
    timed("Export the knowledge file", site.get, "transfer/export/json/")
    review = timed("Review before publishing", site.get, "publish/").text
    reviewed = re.findall(r'name="reviewed" value="(\w+)"', review)[0]
    assert timed("Publish", site.post, "publish/", {"reviewed": reviewed}).status_code == 302


def consulting_pages(timed: Stopwatch, site: Site, case: Case, first: str = "") -> None:
    def start() -> str:
        address = site.post("consult/")["Location"]
        site.get(address)
        return str(address)

    address = timed(f"Start a consultation{first}", start)
    noticed = {"step": 0, "answer": json.dumps(case.noticed)}
    page = timed(f"First question{first}", site.post, address, noticed).text
    if first:
        return
    timed("Why this question?", site.get, address + "why/question/")
    for step in range(1, ANSWERS + 1):
        answer = true_answer(page, case.truth)
        if answer:
            page = timed("An answer", site.post, address, {"step": step, "answer": answer}).text
    timed("Why this result?", site.get, address + "why/result/")
    timed("What could overturn it?", site.get, address + "why/overturn/")
    timed("Report", site.get, address + "report/", repeats=REPEATS)


def through_pages(timed: Stopwatch, case: Case, owner: Any) -> Any:
    from tests.fixtures.jobs import run_jobs
    from workspace.models import Project

    site = Site(owner=owner)
    site.get("/account/")
    timed("Yardstick: the account page", site.get, "/account/", repeats=10)

    def upload() -> None:
        with case.path.open("rb") as file:
            assert site.post("projects/upload/", {"file": file}).status_code == 302
        run_jobs()  # a large file is left to a worker

    timed("Upload a knowledge file", upload)
    project = Project.objects.latest("pk")
    site = Site(project, owner)
    for visit in (expert_pages, engineer_pages):
        visit(timed, site, case)
    consulting_pages(timed, site, case, ", after publishing")
    consulting_pages(timed, site, case)
    return project


def after_a_restart(case: Case, project_id: int, owner_id: int) -> Times:
    start_django()
    from consultation.control.kernel_warm_up import warm_up
    from workspace.models import Project, User

    timed = Stopwatch("Pages", defaultdict(list))
    site = Site(Project.objects.get(pk=project_id), User.objects.get(pk=owner_id))
    site.get("/account/")
    timed("Load the kernels, as the server starts", warm_up)
    consulting_pages(timed, site, case, ", after a restart")
    return timed.times


def through_api(timed: Stopwatch, case: Case, owner: Any) -> None:
    from workspace.services.projects import create_project

    api = Api(create_project(owner, "Through the API"), owner)
    timed("Yardstick: read the project", api.get, "", repeats=10)
    knowledge = {key: value for key, value in json.loads(case.path.read_bytes()).items() if key != "guide"}
    loaded = timed("Store the knowledge", api.post, "knowledge/", json.dumps(knowledge).encode(), "PUT")
    timed("Read the knowledge", api.get, "knowledge/")
    for listed in ("causes", "links", "numbers"):
        timed(f"List {listed}", api.get, f"{listed}/", repeats=REPEATS)
    for turn in range(1, REPEATS + 1):
        timed("Change a cause", api.post, f"causes/{case.fault}/", {"remarks": "Look twice"}, "PATCH")
        timed("Undo an edit", api.post, f"history/{loaded['change'] + 2 * turn - 1}/undo/")
    timed("Review and publish", api.post, "guides/")
    api.post("guides/live/advice/", {"answers": case.noticed})
    steps = f"consultations/{timed('Start a consultation', api.post, 'consultations/', repeats=REPEATS)['id']}/steps/"
    answers = dict(case.noticed)
    given = case.noticed
    for _ in range(ANSWERS):
        question = timed("An answer", api.post, steps, {"answers": given})["present"]["question"]
        timed("Stateless advice", api.post, "guides/live/advice/", {"answers": answers})
        if question is None:
            break
        given = case.answer_among([option["answers"] for option in question["options"]])
        answers |= given


def python(*arguments: object) -> None:
    subprocess.run([sys.executable, *map(str, arguments)], check=True, capture_output=True)


def through_commands(timed: Stopwatch, case: Case) -> None:
    command = ("-m", "ascertain")
    timed("Yardstick: Python doing nothing", python, "-c", "", repeats=REPEATS)
    timed("--help", python, *command, "--help")
    timed("check", python, *command, "check", case.path)
    timed("convert to .xdsl", python, *command, "convert", case.path, case.path.with_suffix(".xdsl"))
    noticed = f"{case.symptom}={case.truth[case.symptom]}"
    timed("consult --json", python, *command, "consult", case.path, "--json", "--answer", noticed)


def through_python(timed: Stopwatch, case: Case) -> None:
    import ascertain

    timed("Start and import ascertain", python, "-c", "import ascertain")
    model = timed("load", ascertain.load, case.path)
    guide = timed("Guide", ascertain.Guide, model)
    answers = case.noticed
    advice = timed("advise, first", guide.advise, answers)
    for _ in range(ANSWERS):
        if advice.question:
            answers[advice.question] = case.truth[advice.question]
            advice = timed("advise", guide.advise, answers)
    timed("beliefs", model.beliefs, answers, repeats=REPEATS)


def measure(case: Case) -> Times:
    times: Times = defaultdict(list)
    owner = make_user(case.path.stem)
    project = through_pages(Stopwatch("Pages", times), case, owner)
    with multiprocessing.get_context("spawn").Pool(1) as fresh:
        times |= fresh.apply(after_a_restart, (case, project.pk, owner.pk))
    through_api(Stopwatch("API", times), case, owner)
    through_commands(Stopwatch("Command", times), case)
    through_python(Stopwatch("Python", times), case)
    return times


def rows(columns: list[Times]) -> Iterator[list[str]]:
    for key in columns[-1]:
        yield [*key, *(duration(statistics.median(times[key])) if times[key] else "" for times in columns)]


def main() -> None:
    models = {"Car": read_knowledge((files("ascertain") / "examples" / "car.json").read_bytes())}
    models |= {f"{faults:,} faults": plant(faults, SEED) for faults in map(int, sys.argv[1:] or SIZES)}
    with installation(), tempfile.TemporaryDirectory() as folder:
        from consultation.control.kernel_warm_up import warm_up

        warm_up()
        cases = [case_of(each, Path(folder) / f"model{number}.json") for number, each in enumerate(models.values())]
        print_table(["Interface", "Feature", *models], rows([measure(case) for case in cases]))


if __name__ == "__main__":
    main()
