import django.db.models.deletion
from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def relabel_history(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """History names a record's model by its label, and undo looks the model up by it."""
    edits = apps.get_model("workspace", "Edit").objects.using(schema_editor.connection.alias)
    edits.filter(model="networks.draftsettings").update(model="consultation.draftsettings")


class Migration(migrations.Migration):
    dependencies = [
        ("consultation", "0004_participants"),
        ("networks", "0003_hand_over_draft_settings"),
        ("workspace", "0006_name_tasks"),
    ]

    operations = [
        migrations.RenameModel("Event", "LoggedStep"),
        migrations.RenameIndex(
            "LoggedStep", "consultatio_actor_i_d5a3bd_idx", old_name="consultatio_actor_i_9f7f92_idx"
        ),
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.CreateModel(
                    name="DraftSettings",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                            ),
                        ),
                        ("archived", models.BooleanField(default=False)),
                        ("revision", models.PositiveIntegerField(default=0)),
                        ("data", models.TextField()),
                        (
                            "project",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="workspace.project"
                            ),
                        ),
                    ],
                    options={
                        "verbose_name_plural": "draft settings",
                        "constraints": [models.UniqueConstraint(fields=("project",), name="one_set_of_draft_settings")],
                    },
                ),
            ],
        ),
        migrations.RunPython(relabel_history),
    ]
