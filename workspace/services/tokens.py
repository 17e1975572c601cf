"""Making and revoking API tokens."""

from datetime import timedelta

from django.db.models import QuerySet

from workspace.errors import Forbidden, InputError
from workspace.limits import MAX_TOKENS
from workspace.models import Project, Role, Token, User
from workspace.services.access import one, project_for
from workspace.services.changes import changing


def make_token(actor: User, project: Project, name: str, role: Role, life: timedelta | None = None) -> str:
    """Returns the secret, which cannot be had again. Tokens stay out of the history, so no undo brings one back."""
    with changing(actor, project, Role.END_USER) as batch:
        if role > batch.project.role:
            raise Forbidden("A token cannot have a higher role than its maker.")
        if project.tokens.filter(user=actor).count() >= MAX_TOKENS:
            raise InputError(f"You have {MAX_TOKENS} tokens in this project. Revoke one first.")
        return Token.minted.create(actor, life, project=project, name=name, role=role)[1]


def tokens_of(actor: User, project: Project) -> QuerySet[Token]:
    """The actor's own tokens. An owner gets everybody's."""
    tokens = project.tokens.select_related("user").order_by("-created")
    return tokens if project_for(actor, project.pk, Role.END_USER).for_owner else tokens.filter(user=actor)


def revoke_token(actor: User, project: Project, key: str) -> None:
    one(tokens_of(actor, project), token_key=key).delete()
