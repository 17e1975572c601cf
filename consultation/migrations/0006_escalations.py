import json
from typing import Any

import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


def keep_repairs_and_recount(apps: Any, schema_editor: Any) -> None:
    """A repair that helped now outlasts later steps. An unsure or broken-off search no longer counts as confirmed."""
    consultations = apps.get_model("consultation", "Consultation").objects
    outcomes = apps.get_model("consultation", "Outcome").objects
    affected = consultations.filter(models.Q(fixed=True) | models.Q(stage="confirmed"))
    for pk, stage, text in affected.values_list("pk", "stage", "state_data").iterator():
        state = json.loads(text)
        facts = state["facts"]
        advice = state["advice"] or {}
        if facts["fixed_by"]:
            facts["helped"] = [{"kind": "fixed", "action": facts["fixed_by"]}]
            consultations.filter(pk=pk).update(state_data=json.dumps(state))
        if stage != "confirmed":
            continue
        if advice.get("question"):
            stage = "fixed" if facts["fixed_by"] else "stopped"
            outcomes.filter(consultation=pk).update(stage=stage, right=None)
        elif advice.get("status") == "inconclusive" or advice.get("skipped"):
            stage = "inconclusive"
            outcomes.filter(consultation=pk, stage="confirmed").update(stage=stage)
        if stage != "confirmed":
            consultations.filter(pk=pk).update(stage=stage, subject="")


class Migration(migrations.Migration):
    dependencies = [("consultation", "0005_draft_settings_and_logged_steps")]

    operations = [
        migrations.CreateModel(
            name="Escalation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("mailed_to", models.EmailField(blank=True, max_length=254)),
                (
                    "consultation",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="escalation",
                        to="consultation.consultation",
                    ),
                ),
            ],
        ),
        migrations.RunPython(keep_repairs_and_recount, migrations.RunPython.noop),
    ]
