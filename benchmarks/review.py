"""The engineer's pages on small and large models, beside the account page. Processor time, without HTTP."""

import statistics
import time
from typing import Any

from benchmarks.harness import duration, print_table, public_network
from benchmarks.plants import plant
from benchmarks.site import installation, make_user, publish_model
from networks.diagnostic_model import Model

REPEATS = 3
PAGES = {
    "Graph": "network/",
    "Evidence": "network/beliefs/?e={finding}",
    "Node": "network/node/?id={node}",
    "Table": "network/table/?e={finding}",
    "Decide": "network/decide/?e={finding}",
    "Tornado": "network/sensitivity/?e={finding}&of={belief}",
    "Settings": "publish/settings/",
    "Publish": "publish/",
}


def page_seconds(client: Any, path: str) -> float:
    times = []
    for _ in range(1 + REPEATS):
        start = time.process_time()
        assert client.get(path).status_code == 200
        times.append(time.process_time() - start)
    return statistics.median(times[1:])


def row(name: str, model: Model, owner: Any) -> list[str]:
    from django.test import Client
    from django.urls import reverse

    from consultation.publishing.services import set_settings

    (client := Client(SERVER_NAME="localhost")).force_login(owner)
    project = publish_model(owner, model)
    set_settings(owner, project, {"threshold": 0.95})  # so that there is something to review
    node = list(model.network.variables.values())[-1]
    parent = model.network.variables[(node.parents or list(model.network.variables))[0]]
    names = {"node": node.id, "finding": f"{node.id}={node.states[1]}", "belief": f"{parent.id}={parent.states[1]}"}
    bare = page_seconds(client, reverse("workspace:account"))
    times = [page_seconds(client, f"/projects/{project.pk}/{path.format(**names)}") for path in PAGES.values()]
    return [name, f"{len(model.network.variables):,}", *(f"{duration(each)} ({each / bare:.0f}x)" for each in times)]


def main() -> None:
    models = {
        "hepar2": Model.from_network(public_network("hepar2")),
        "pigs": Model.from_network(public_network("pigs")),
        **{f"plant of {faults:,} faults": Model.from_knowledge(plant(faults)) for faults in (50, 500, 2000)},
    }
    with installation():
        owner = make_user("owner")
        print_table(["Model", "Variables", *PAGES], (row(name, model, owner) for name, model in models.items()))


if __name__ == "__main__":
    main()
