from django.conf import settings
from django.db import models


class PendingTable(models.Model):
    """A file that waits in its preview or for a worker. It is no part of a project, and only its uploader sees it."""

    uploader = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    project = models.ForeignKey("workspace.Project", models.CASCADE, null=True, related_name="+")  # None: a new one
    filename = models.CharField(max_length=255)
    name = models.CharField(max_length=200, blank=True)  # of the new project
    data = models.BinaryField()
    choices = models.JSONField(default=dict)  # a LayoutChoices: how its preview reads it
    at = models.DateTimeField(auto_now_add=True)

    class Meta:
        verbose_name = "uploaded table"

    def __str__(self) -> str:
        return self.filename


class ParsedTable(models.Model):
    """What the parser made of a waiting workbook or document. A web page has one for each encoding that was tried."""

    table = models.ForeignKey(PendingTable, models.CASCADE, related_name="+")
    digest = models.CharField(max_length=100)  # of what the parser was given
    blocks = models.TextField()  # JSON, as text because PostgreSQL's own type refuses some characters

    class Meta:
        constraints = [models.UniqueConstraint(fields=["table", "digest"], name="one_parse_a_table")]

    def __str__(self) -> str:
        return str(self.table)


class ImportedSheet(models.Model):
    """The edited rows of an exported sheet as they were imported, to compare a corrected copy of it with."""

    change = models.OneToOneField("workspace.Change", models.CASCADE, related_name="+")
    rows = models.JSONField()  # of knowledge.tables.earlier_imports.ImportedRow

    def __str__(self) -> str:
        return str(self.change)
