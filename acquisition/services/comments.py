"""Threads on causes, observations and cells."""

from collections.abc import Collection

from django.db.models import QuerySet

from acquisition.limits import MAX_COMMENT_LENGTH
from acquisition.models import Cause, Column, Comment, Observation
from acquisition.models.queries import item_names, live, missing
from acquisition.services.texts import clean_text, required_text
from workspace.errors import InputError
from workspace.models import Project, Role, User
from workspace.services.changes import changing


def thread_of(project: Project, subject: str, column: str) -> QuerySet[Comment]:
    return live(Comment, project).filter(subject=subject, column=column).select_related("author").order_by("pk")


def add_comment(actor: User, project: Project, subject: str, column: str, text: str) -> Comment:
    """`subject` is a cause or an observation. Without a column, the comment is on the subject as a whole."""
    column = column or Column.NAME.value
    if column not in Column.values:
        raise InputError("The table has no such column.", field="column")
    with changing(actor, project, Role.EXPERT) as batch:
        batch.summary = f"Commented on “{subject_name(project, subject)}”"
        text = required_text(text, "text", MAX_COMMENT_LENGTH)
        return batch.create(Comment(subject=subject, column=column, author=actor, text=text))


def resolve_thread(
    actor: User, project: Project, subject: str, column: str, read: Collection[int], answer: str = ""
) -> None:
    """Only the comments that the actor has read: one that came meanwhile stays open. An `answer` is added to them."""
    text = clean_text(answer, "text", MAX_COMMENT_LENGTH)
    with changing(actor, project, Role.EXPERT) as batch:
        batch.summary = f"Resolved the comments on “{subject_name(project, subject)}”"
        batch.update_all([c for c in thread_of(project, subject, column) if c.pk in read], resolved=True)
        if text:
            batch.create(Comment(subject=subject, column=column, author=actor, text=text, resolved=True))


def subject_name(project: Project, subject: str) -> str:
    names = item_names(project, [subject])
    if names:
        return names[subject]
    raise missing(project, subject, Cause, Observation)
