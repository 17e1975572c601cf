from typing import Any

from django.db import migrations, models


def fill_purposes(apps: Any, schema_editor: Any) -> None:
    """A guide's purpose is what the first later edit replaced, or else what the project has now."""
    guides = apps.get_model("consultation", "StoredGuide").objects
    edits = apps.get_model("workspace", "Edit").objects.filter(model="workspace.project", before__has_key="purpose")
    for pk, project, created, present in list(guides.values_list("pk", "project", "created", "project__purpose")):
        later = edits.filter(record=project, change__at__gt=created).order_by("pk").first()
        guides.filter(pk=pk).update(purpose=later.before["purpose"] if later else present)


class Migration(migrations.Migration):
    dependencies = [("consultation", "0002_consultations")]

    operations = [
        migrations.AddField("storedguide", "purpose", models.TextField(blank=True)),
        migrations.RunPython(fill_purposes, migrations.RunPython.noop),
    ]
