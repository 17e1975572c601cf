"""Django looks for an app's models here; each lives with its feature."""

from consultation.consulting import models as consulting
from consultation.publishing import models as publishing

__all__ = ["consulting", "publishing"]
