from django.db import migrations


class Migration(migrations.Migration):
    """The table keeps its rows under a new name, and a migration of the consultation app takes it over."""

    dependencies = [("networks", "0002_compressed_versions")]

    operations = [
        migrations.SeparateDatabaseAndState(
            database_operations=[migrations.AlterModelTable("DraftSettings", "consultation_draftsettings")],
            state_operations=[migrations.DeleteModel("DraftSettings")],
        ),
    ]
