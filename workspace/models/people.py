from typing import ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.urls import reverse


class Role(models.IntegerChoices):
    """Each role can do all that the lower ones can."""

    END_USER = 10, "End user"
    EXPERT = 20, "Expert"
    ENGINEER = 30, "Engineer"
    OWNER = 40, "Owner"


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(email=(username or "").strip().lower())


class User(AbstractBaseUser):
    email = models.EmailField("e-mail address", unique=True)
    name = models.CharField(max_length=100)
    is_active = models.BooleanField(default=True)
    is_administrator = models.BooleanField(default=False)

    scope: tuple[int, int] | None = None  # while acting through an API token: its project, and its highest role

    objects: ClassVar[UserManager] = UserManager()
    USERNAME_FIELD = "email"

    def __str__(self) -> str:
        return self.name

    def clean(self) -> None:
        self.email = self.email.lower()


class Project(models.Model):
    name = models.CharField(max_length=200)
    purpose = models.TextField(blank=True)
    revision = models.PositiveIntegerField(default=0)
    archived = models.BooleanField(default=False)

    shown_fields = ("name", "purpose")

    role: Role  # of the person who fetched it through workspace.access
    seen: int | None = None  # the revision that an API client expects; the next change is refused at any other

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("workspace:project", args=[self.pk])

    @property
    def for_expert(self) -> bool:
        return self.role >= Role.EXPERT

    @property
    def for_engineer(self) -> bool:
        return self.role >= Role.ENGINEER

    @property
    def for_owner(self) -> bool:
        return self.role >= Role.OWNER


class Membership(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.PositiveSmallIntegerField(choices=Role)
    archived = models.BooleanField(default=False)

    shown_fields = ("role",)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "user"], name="one_membership")]

    def __str__(self) -> str:
        return f"{self.user} in {self.project}"


class Invitation(models.Model):
    """Good for one person. Without a project, it makes the first administrator."""

    digest = models.CharField(max_length=64, unique=True)  # of the link's token, which is never stored
    project = models.ForeignKey(Project, models.CASCADE, null=True, related_name="invitations")
    role = models.PositiveSmallIntegerField(choices=Role)
    sender = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    email = models.EmailField(blank=True)
    expires = models.DateTimeField()
    archived = models.BooleanField(default=False)

    unrecorded = ("digest",)

    def __str__(self) -> str:
        return self.email or "Anyone with the link"
