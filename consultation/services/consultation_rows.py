"""The read and the write behind every answer. They are SQL because building ORM queries took a third of its time."""

from collections.abc import Mapping
from typing import Any
from uuid import UUID

from django.db import connection

from consultation.models import Consultation, LoggedStep, StoredGuide
from workspace.models import Membership, Project

_READ = f"""
    SELECT c.*, g.digest AS guide_digest, g.settings_data AS guide_settings,
        p.name AS project_name, p.archived AS project_archived, m.role
    FROM {Consultation._meta.db_table} c
    JOIN {StoredGuide._meta.db_table} g ON g.id = c.guide_id
    JOIN {Project._meta.db_table} p ON p.id = c.project_id
    LEFT JOIN {Membership._meta.db_table} m ON m.project_id = c.project_id AND m.user_id = %s AND NOT m.archived
    WHERE c.token = %s
"""
_ADD_EVENT = f"""
    INSERT INTO {LoggedStep._meta.db_table} (consultation_id, number, step_data, actor_id, at)
    VALUES (%s, %s, %s, %s, %s)
"""


def read(token: UUID, user_id: int | None) -> Consultation | None:
    return next(iter(Consultation.objects.raw(_READ, [user_id, _stored("token", token)])), None)


def append(consultation: Consultation, step_data: str, actor_id: int | None, columns: Mapping[str, Any]) -> bool:
    """Within a transaction: add the next event and set these columns. False if someone else took a step first."""
    columns = {**columns, "step": consultation.step + 1}
    values = {name: _stored(name, value) for name, value in columns.items()}
    assignments = ", ".join(f"{name} = %s" for name in values)
    with connection.cursor() as cursor:
        update = f"UPDATE {Consultation._meta.db_table} SET {assignments} WHERE id = %s AND step = %s"
        cursor.execute(update, [*values.values(), consultation.pk, consultation.step])
        if not cursor.rowcount:
            return False
        cursor.execute(_ADD_EVENT, [consultation.pk, values["step"], step_data, actor_id, values["updated"]])
    vars(consultation).update(columns)
    return True


def _stored(column: str, value: Any) -> Any:
    return Consultation._meta.get_field(column).get_db_prep_value(value, connection)  # type: ignore[union-attr]
