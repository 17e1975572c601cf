"""What administrators do to accounts."""

from axes.utils import reset
from django.contrib.auth.tokens import default_token_generator
from django.db.models import QuerySet
from django.urls import reverse
from django.utils.encoding import force_bytes
from django.utils.http import urlsafe_base64_encode

from workspace.errors import Forbidden, InputError
from workspace.models import User
from workspace.services.access import one
from workspace.services.invitations import SYSTEM_EMAIL


def accounts_for(actor: User) -> QuerySet[User]:
    if not actor.is_administrator:
        raise Forbidden("Only an administrator can manage accounts.")
    return User.objects.exclude(email=SYSTEM_EMAIL).order_by("name", "pk")


def set_account_flag(actor: User, user_id: int, flag: str, value: bool) -> None:
    user = one(accounts_for(actor), pk=user_id)
    if user == actor:
        raise InputError("Ask another administrator to change your own account.")
    User.objects.filter(pk=user.pk).update(**{flag: value})


def password_reset_path(user: User) -> str:
    arguments = [urlsafe_base64_encode(force_bytes(user.pk)), default_token_generator.make_token(user)]
    return reverse("workspace:new_password", args=arguments)


def lift_sign_in_pause(user: User) -> None:
    reset(username=user.email)
