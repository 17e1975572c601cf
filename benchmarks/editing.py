"""What the experts' requests cost as a project grows. The sizes take turns, so that noise hits them alike."""

import os
import statistics
import tempfile
from collections.abc import Callable
from typing import Any

import django

from benchmarks.harness import duration, print_table, seconds
from benchmarks.plants import plant

SIZES = (10, 500, 5000)
Request = Callable[[Any, int], Any]  # given a project and a number that differs each time


def requests_by(client: Any) -> dict[str, tuple[Request, int]]:
    """The requests to time, each with how often to repeat it."""

    def post(path: str, fields: Callable[[int], dict[str, str]]) -> Request:
        return lambda project, turn: client.post(project.get_absolute_url() + path, fields(turn), follow=True)

    def get(path: str) -> Request:
        return lambda project, turn: client.get(project.get_absolute_url() + path)

    def fault(turn: int) -> str:
        return f"line0_machine0_fault{turn % 5}"

    def entry(column: str, name: str) -> Request:
        return post("edit/list/", lambda turn: {"cause": fault(turn), "column": column, "name": f"{name} {turn}"})

    def after_a_change(page: Request) -> Request:
        return lambda project, turn: entry("test", "Check")(project, turn) and page(project, turn)

    remark = post(
        "edit/set/",
        lambda turn: {
            "cause": fault(0),
            "field": "remarks",
            "value": "" if turn % 2 else "x",
            "seen": "x" if turn % 2 else "",
        },
    )
    cause = post("edit/add/", lambda turn: {"heading": "line0_machine0", "text": f"Loose bolt {turn}"})
    answer = post(f"numbers/base:{fault(0)}/", lambda turn: {"form": "answer", "value_": f"1 in {500 + turn}"})
    return {
        "Save a cell: a new symptom": (entry("symptom", "Rattle at bearing"), 20),
        "Save a cell: a new action": (entry("action", "Tighten bolt"), 20),
        "Save a cell: remarks": (remark, 20),
        "Suggestions": (get("edit/suggestions/?q=vibr&column=symptom"), 10),
        "Add a cause": (cause, 10),
        "Answer a number": (answer, 10),
        "Poll": (get("edit/revision/"), 20),
        "Outline": (get("causes/"), 5),
        "Table": (get("table/"), 5),
        "Overview": (get("overview/"), 3),
        "Overview after a change": (after_a_change(get("overview/")), 3),
        "Numbers after a change": (after_a_change(get("numbers/")), 3),
    }


def row(name: str, request: Request, repeats: int, projects: list[Any]) -> list[str]:
    def checked(project: Any, turn: int) -> None:
        response = request(project, turn)
        assert response.status_code == 200, response.content

    first = 1000 * len(name)
    turns = range(first, first + repeats)
    times = [[seconds(checked, project, turn) for project in projects] for turn in turns]
    medians = [statistics.median(column) for column in zip(*times, strict=True)]
    return [name, *map(duration, medians), f"{medians[1] / medians[0]:.2f}"]


def measure() -> None:
    from django.core.management import call_command
    from django.test import Client

    from acquisition.services.knowledge_import import create_from_knowledge
    from workspace.models import User

    call_command("migrate", verbosity=0)
    expert = User.objects.create(email="expert@example.org", name="Expert")
    client = Client(SERVER_NAME="localhost")
    client.force_login(expert)
    projects = [create_from_knowledge(expert, plant(size)) for size in SIZES]
    header = ["Request", *(f"{size:,} faults" for size in SIZES), f"{SIZES[1]} against {SIZES[0]}"]
    print_table(header, (row(name, *timed, projects) for name, timed in requests_by(client).items()))


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(ASCERTAIN_DATA=folder, DATABASE_URL="", DJANGO_SETTINGS_MODULE="ascertain.settings")
        django.setup()
        measure()


if __name__ == "__main__":
    main()
