import lzma
from typing import Any

from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def compress(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    model: Any = apps.get_model("networks", "Version")
    versions = model.objects.using(schema_editor.connection.alias)
    for version_id in list(versions.values_list("pk", flat=True)):  # one at a time, as each may be many megabytes
        version = versions.filter(pk=version_id)
        text = version.values_list("data", flat=True).get()
        version.update(compressed=lzma.compress(text.encode(), preset=2), data="")


class Migration(migrations.Migration):
    dependencies = [("networks", "0001_initial")]

    operations = [
        migrations.AddField("version", "compressed", models.BinaryField(default=b""), preserve_default=False),
        migrations.AddField("version", "expires", models.DateTimeField(null=True)),
        migrations.RunPython(compress),
        migrations.RemoveField("version", "data"),
    ]
