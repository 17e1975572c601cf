from acquisition.models.collaboration import Column, Comment, ProposedRow, Visit
from acquisition.models.knowledge import Action, Cause, Fix, Link, Named, Observation, Photo
from acquisition.models.numbers import Assessment

__all__ = [
    "Action",
    "Assessment",
    "Cause",
    "Column",
    "Comment",
    "Fix",
    "Link",
    "Named",
    "Observation",
    "Photo",
    "ProposedRow",
    "Visit",
]
