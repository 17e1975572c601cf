"""An owner's insights and an end user's list against the number of stored consultations."""

import random
from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from benchmarks.harness import duration, median_seconds, print_table
from benchmarks.plants import plant
from benchmarks.site import installation, make_user, publish_model
from networks.diagnostic_model import Model

BATCH = 1000


def add_batch(first: Any, rng: random.Random) -> None:
    """Rows as wide as a real one, spread over two years, 200 causes and questions; a third have an outcome."""
    from django.utils import timezone

    from consultation.models import Consultation, Outcome
    from consultation.models.states import Stage

    shared = {name: getattr(first, name) for name in ("project_id", "guide_id", "trial", "fixed", "state_data")}
    rows = Consultation.objects.bulk_create(
        Consultation(
            stage=rng.choice((Stage.CONFIRMED, Stage.CONFIRMED, Stage.INCONCLUSIVE, Stage.ASKING)),
            subject=f"The wording of cause or question {rng.randrange(200)}",
            asked=rng.randrange(20),
            updated=timezone.now() - timedelta(days=rng.uniform(0, 730)),
            **shared,
        )
        for _ in range(BATCH)
    )
    blank = {"project_id": first.project_id, "causes": [], "answers": {}, "volunteered": [], "tried": []}
    Outcome.objects.bulk_create(
        Outcome(consultation=row, at=row.updated, stage=row.stage, label=row.subject, right=rng.random() < 0.9, **blank)
        for row in rows[::3]
    )


def rows() -> Iterator[list[str]]:
    from django.test import Client

    from consultation.services.consultations import start

    owner = make_user("owner")
    client = Client(headers={"Host": "localhost"})
    rng = random.Random(0)
    project = publish_model(owner, Model.from_knowledge(plant(50)))
    first = start(owner, project)
    stored = 0
    client.force_login(owner)
    for count in (1000, 10_000, 100_000):
        for _ in range((count - stored) // BATCH):
            add_batch(first, rng)
        stored = count
        insights = f"/projects/{project.pk}/insights/"
        assert f"{count + 1:,}" in client.get(insights).text
        pages = (insights, f"{insights}?period=month", "/")
        yield [f"{count:,}", *(duration(median_seconds(lambda page=page: client.get(page))) for page in pages)]


if __name__ == "__main__":
    with installation():
        print_table(["Consultations", "Insights", "Insights, 30 days", "Start page"], rows())
