from typing import ClassVar

from django.db import models
from django.utils import timezone
from knox.models import AbstractAuthToken, AuthTokenManager

from workspace.models.projects import Project, Role


class Token(AbstractAuthToken):
    """Lets a program act for its maker in one project. Only a digest of the secret is stored."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100)
    role = models.PositiveSmallIntegerField(choices=Role)  # a ceiling: its maker's role may be lower by now

    objects: ClassVar[models.Manager["Token"]] = models.Manager()
    minted = AuthTokenManager()  # its `create` makes the secret

    def __str__(self) -> str:
        return self.name

    @property
    def expired(self) -> bool:
        return self.expiry is not None and self.expiry <= timezone.now()
