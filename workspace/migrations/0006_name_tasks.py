"""Version 0.1.0 stored a task's dotted path. It is now a name from the registry."""

import hashlib
import json
from typing import Any

from django.db import migrations

NAMES = {
    "consultation.consulting.checks.run_check": "stopping_check",
    "consultation.publishing.checking.ask_pgmpy": "second_opinion",
    "consultation.testing.proposals.learn": "learning",
    "consultation.testing.regression.run_cases": "saved_cases",
    "consultation.testing.simulating.simulate": "simulation",
    "networks.services.weighing.weigh": "sensitivity",
}


def name_tasks(apps: Any, schema_editor: Any) -> None:
    """A job is found by its key, which is a digest that covers the name."""
    jobs = apps.get_model("workspace", "Job").objects
    for job in list(jobs.filter(task__in=NAMES).only("project", "task", "arguments")):
        job.task = NAMES[job.task]
        job.key = hashlib.sha256(
            json.dumps([job.project_id, job.task, job.arguments], sort_keys=True).encode()
        ).hexdigest()
        job.save(update_fields=["task", "key"])


class Migration(migrations.Migration):
    dependencies = [("workspace", "0005_close_old_access")]
    operations = [migrations.RunPython(name_tasks)]
