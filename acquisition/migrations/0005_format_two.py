"""The columns and tables for format 2 of the knowledge file."""

import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("acquisition", "0004_comparisons_with_a_guess"),
        ("workspace", "0006_name_tasks"),
    ]

    operations = [
        migrations.AddField(
            model_name="action",
            name="manual",
            field=models.TextField(blank=True, verbose_name="link to the manual"),
        ),
        migrations.AddField(
            model_name="action",
            name="needs",
            field=models.JSONField(default=list, verbose_name="set-ups"),
        ),
        migrations.AddField(
            model_name="action",
            name="only_when",
            field=models.JSONField(default=dict, verbose_name="applies to"),
        ),
        migrations.AddField(
            model_name="action",
            name="parts",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="action",
            name="photos",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="action",
            name="safety",
            field=models.TextField(blank=True, verbose_name="safety note"),
        ),
        migrations.AddField(
            model_name="action",
            name="steps",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="cause",
            name="aliases",
            field=models.JSONField(default=list, verbose_name="other words"),
        ),
        migrations.AddField(
            model_name="cause",
            name="only_when",
            field=models.JSONField(default=dict, verbose_name="applies to"),
        ),
        migrations.AddField(
            model_name="link",
            name="shows",
            field=models.TextField(blank=True, verbose_name="answer"),
        ),
        migrations.AddField(
            model_name="observation",
            name="aliases",
            field=models.JSONField(default=list, verbose_name="other words"),
        ),
        migrations.AddField(
            model_name="observation",
            name="context",
            field=models.BooleanField(default=False, verbose_name="fact about the job"),
        ),
        migrations.AddField(
            model_name="observation",
            name="group",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="observation",
            name="needs",
            field=models.JSONField(default=list, verbose_name="set-ups"),
        ),
        migrations.AddField(
            model_name="observation",
            name="only_when",
            field=models.JSONField(default=dict, verbose_name="ask only when"),
        ),
        migrations.AddField(
            model_name="observation",
            name="ranges",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="observation",
            name="ranges_when",
            field=models.JSONField(default=list, verbose_name="ranges by model"),
        ),
        migrations.AddField(
            model_name="observation",
            name="unit",
            field=models.TextField(blank=True),
        ),
        migrations.CreateModel(
            name="GeneralKey",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("archived", models.BooleanField(default=False)),
                ("revision", models.PositiveIntegerField(default=0)),
                ("key", models.CharField(max_length=100)),
                ("value", models.JSONField()),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="workspace.project"
                    ),
                ),
            ],
            options={
                "verbose_name": "setting",
                "constraints": [models.UniqueConstraint(fields=("project", "key"), name="one_general_key")],
            },
        ),
        migrations.CreateModel(
            name="Setup",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("archived", models.BooleanField(default=False)),
                ("revision", models.PositiveIntegerField(default=0)),
                ("key", models.CharField(max_length=100, verbose_name="id")),
                ("name", models.TextField()),
                ("cost", models.FloatField()),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="workspace.project"
                    ),
                ),
            ],
            options={
                "verbose_name": "set-up",
                "abstract": False,
                "constraints": [models.UniqueConstraint(fields=("project", "key"), name="one_setup_a_key")],
            },
        ),
    ]
