from acquisition.models.collaboration import Column, Comment, ProposedRow, Visit
from acquisition.models.knowledge import Action, Cause, Fix, Link, Named, Observation, Photo
from acquisition.models.numbers import Assessment
from acquisition.sheets.models import ImportedSheet, PendingTable

__all__ = [
    "Action",
    "Assessment",
    "Cause",
    "Column",
    "Comment",
    "Fix",
    "ImportedSheet",
    "Link",
    "Named",
    "Observation",
    "PendingTable",
    "Photo",
    "ProposedRow",
    "Visit",
]
