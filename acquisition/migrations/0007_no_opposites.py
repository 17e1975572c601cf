"""Apart from the one before, as PostgreSQL may refuse to alter a table in the transaction that changed its rows."""

from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("acquisition", "0006_pairs_as_groups")]
    operations = [migrations.RemoveField(model_name="observation", name="opposite")]
