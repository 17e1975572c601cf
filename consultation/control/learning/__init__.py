"""Learning from past cases, whether they are records in a table or consultations with a known outcome."""

from consultation.control.learning.cases import Case, RepairTried
from consultation.control.learning.lessons import LearningCancelled, Lesson, learn_from, propose
from consultation.control.learning.proposals import Proposal

__all__ = ["Case", "LearningCancelled", "Lesson", "Proposal", "RepairTried", "learn_from", "propose"]
