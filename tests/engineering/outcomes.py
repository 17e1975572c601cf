import numpy as np

from consultation.models import Outcome
from consultation.services.consultations import start
from tests.consulting.samples import PUMP, pump_model

TRUE_RATE = 0.06  # of the worn seal, where the experts said 0.02


def record_outcomes(user, project, count):
    """Of breakdowns in a world that differs from the experts' in the rates of three causes."""
    rates = {"seal": TRUE_RATE, "strainer": 0.002, "fuse": 0.008}
    world = pump_model(
        causes=[cause | {"base": rates[cause["id"]]} if cause["id"] in rates else cause for cause in PUMP["causes"]]
    )
    samples = world.engine.sample({"down": "yes"}, count, np.random.default_rng(0))
    for truth in map(samples.case, range(count)):
        causes = [cause for cause in world.analysis.hierarchy.leaves if truth[cause] == "yes"]
        Outcome.objects.create(
            consultation=start(user, project),
            project=project,
            label=" and ".join(world.labels[cause] for cause in causes) or "None of these",
            causes=causes,
            answers={name: truth[name] for name in ("puddle", "rattle", "dark")},
            volunteered=[],
            tried=[],
        )
