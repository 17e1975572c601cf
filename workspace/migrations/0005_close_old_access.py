"""Earlier versions kept a removed member's tokens, and let experts undo a project's renaming."""

from typing import Any

from django.db import migrations
from django.db.models import Exists, OuterRef

OWNER = 40


def close_old_access(apps: Any, schema_editor: Any) -> None:
    database = schema_editor.connection.alias
    Change, Edit, Membership, Token = (
        apps.get_model("workspace", name) for name in ("Change", "Edit", "Membership", "Token")
    )
    removed = Membership.objects.filter(project=OuterRef("project"), user=OuterRef("user"), archived=True)
    Token.objects.using(database).filter(Exists(removed)).delete()
    renamings = Edit.objects.filter(model="workspace.project", before__has_key="name")
    Change.objects.using(database).filter(pk__in=renamings.values("change")).update(role=OWNER)


class Migration(migrations.Migration):
    dependencies = [("workspace", "0004_receipts")]

    operations = [migrations.RunPython(close_old_access, migrations.RunPython.noop)]
