"""Rows that end users propose by answering "none of these"."""

from collections.abc import Iterable

from acquisition.limits import MAX_COMMENT_LENGTH, MAX_WAITING_ROWS
from acquisition.models import ProposedRow
from acquisition.services.texts import required_text
from workspace.errors import TooOften


def propose_row(
    project_id: int, source: str, description: str, findings: Iterable[str] = (), heading: str = ""
) -> ProposedRow:
    """Takes no actor, as a public guide has none: the caller checks access. The knowledge is not changed by it."""
    rows = ProposedRow.objects.filter(project_id=project_id)
    if rows.filter(archived=False).exclude(source=source).count() >= MAX_WAITING_ROWS:
        raise TooOften("The experts have too many suggestions waiting. Try again later.")
    description = required_text(description, "description", MAX_COMMENT_LENGTH)
    values = {"description": description, "findings": list(findings), "heading": heading}
    return rows.update_or_create(project_id=project_id, source=source, defaults=values)[0]


def withdraw_row(project_id: int, source: str) -> None:
    ProposedRow.objects.filter(project_id=project_id, source=source, archived=False).delete()
