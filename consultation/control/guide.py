"""A guide: a model and its control knowledge. It keeps no state, so consultations and threads can share one."""

from collections.abc import Collection, Sequence
from typing import Any, Self

from consultation.control.differential import DifferentialGuide
from consultation.control.questions import Questions
from consultation.control.results import Advice, Hypothesis, Monitor, Verdict
from consultation.control.settings import GuideSettings
from consultation.control.single_hypothesis import SingleGuide
from networks.diagnostic_model import Model
from networks.engine.network import Answers
from workspace.errors import InputError

_FROM_THE_MODEL: Any = object()


def default_settings(model: Model) -> GuideSettings:
    """Those that came with the model's file."""
    return GuideSettings.parse(model.guide_settings)


class Guide:
    """`settings` are the fields of `GuideSettings`; those not given come from the model's knowledge file.

    With a hypothesis the guide confirms it or rules it out. With None it looks among all the diagnoses.
    """

    def __init__(self, model: Model, hypothesis: Hypothesis | None = _FROM_THE_MODEL, **settings: Any) -> None:
        if hypothesis is not _FROM_THE_MODEL:
            settings["hypothesis"] = hypothesis
        self.model = model
        self.settings = GuideSettings.parse(model.guide_settings | settings)
        self.settings.check_against(model.network)
        self.questions = Questions(model.network, self.settings)
        self.differential = None if self.settings.hypothesis else DifferentialGuide(model, self.settings)
        self._control = self.differential or SingleGuide(model, self.settings, self.questions)

    @classmethod
    def from_settings(cls, model: Model, settings: GuideSettings) -> Self:
        return cls(model, **dict(settings))

    def rank(self, answers: Answers) -> list[tuple[str, float]]:
        """The remaining questions with their utility per unit of cost, best first. Those worth nothing are left out."""
        return self._control.rank(answers)

    def check(self, answers: Answers, seconds: float = 10, monitor: Monitor | None = None) -> Verdict:
        """Whether any answers to the remaining questions can change the standing."""
        return self._control.check(answers, _checked(seconds), monitor)

    def advise(
        self,
        answers: Answers,
        seconds: float = 1,
        tried: Sequence[str] = (),
        monitor: Monitor | None = None,
        found: Collection[str] = (),
    ) -> Advice:
        """The next question, or the ending. Out of time it gives a question, with the verdict `unknown`.

        `tried` lists actions that did not help. A differential guide sets aside the causes already `found`.
        """
        if isinstance(self._control, SingleGuide):
            return self._control.advise(answers, _checked(seconds), tried, monitor)
        return self._control.advise(answers, _checked(seconds), tried, monitor, found)


def _checked(seconds: float) -> float:
    if not seconds >= 0:
        raise InputError(f"The time allowed must be zero or more seconds, not {seconds}", field="seconds")
    return seconds
