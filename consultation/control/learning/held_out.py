"""How a guide does on past cases, and how that changes with learning on cases that it was not learnt from."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from statistics import fmean

import numpy as np

from acquisition.knowledge.hierarchy import Hierarchy
from consultation.control.guide import Guide
from consultation.control.learning.cases import Case, usable_states
from consultation.control.learning.lessons import learn_from, report
from consultation.control.limits import MAX_HELD_OUT_CASES, MAX_SIMULATED_QUESTIONS
from consultation.control.results import Monitor
from consultation.control.simulation import Bin, Confusion, calibration_bins
from networks.diagnostic_model import Model
from networks.translation.helper_tables import OTHER
from workspace.errors import InputError

HELD_OUT = 5  # one case in so many
CONFUSIONS = 20


@dataclass(frozen=True)
class RecordScore:
    """A case is right when the likeliest listed cause is one that it had. `belief` is the mean in that cause."""

    cases: int
    accuracy: float
    belief: float
    mean_questions: float
    calibration: list[Bin]
    confusions: list[Confusion]  # commonest first, by name


@dataclass(frozen=True)
class HeldOutComparison:
    learnt_from: int
    before: RecordScore
    after: RecordScore


def compare(model: Model, cases: Sequence[Case], *, monitor: Monitor | None = None) -> HeldOutComparison:
    """Learn without a fifth of the cases, and try the guide on those. Raises LearningCancelled as `learn_from` does."""
    shuffled = [cases[row] for row in np.random.default_rng(0).permutation(len(cases)) if cases[row].causes]
    count = min(len(shuffled) // HELD_OUT, MAX_HELD_OUT_CASES)
    if not count:
        raise InputError(f"Holding cases back needs at least {HELD_OUT} with a known cause.")
    rest = [*shuffled[count:], *(case for case in cases if not case.causes)]
    lesson = learn_from(model, rest, monitor=partial(report, monitor, 0, 0.4))
    before = score(model, shuffled[:count], monitor=partial(report, monitor, 0.4, 0.7))
    after = score(Model.from_knowledge(lesson.knowledge), shuffled[:count], monitor=partial(report, monitor, 0.7, 1))
    return HeldOutComparison(lesson.cases, before, after)


def score(
    model: Model, cases: Sequence[Case], *, guide: Guide | None = None, monitor: Monitor | None = None
) -> RecordScore:
    """Each case starts with its complaint and what was volunteered. What it did not record is "don't know"."""
    analysis = model.analysis
    if not analysis:
        raise InputError("Records are matched to knowledge, which an imported network lacks.")
    guide = guide or Guide(model)
    if not guide.differential:
        raise InputError("Records name a cause, so they test only a guide with no hypothesis.", field="hypothesis")
    verdicts = []
    questions = []
    confusions: Counter[tuple[str, str]] = Counter()
    for done, case in enumerate(cases):
        report(monitor, 0, 1, done / len(cases))
        named, belief, asked = _consult(guide, case, usable_states(case, analysis))
        is_right = any(_agree(named, cause, analysis.hierarchy) for cause in case.causes)
        verdicts.append((belief, is_right))
        questions.append(asked)
        if not is_right:
            label = " and ".join(analysis.names.get(cause, cause) for cause in case.causes)
            confusions[label, analysis.names.get(named, named)] += 1
    return RecordScore(
        cases=len(cases),
        accuracy=fmean(is_right for _, is_right in verdicts),
        belief=fmean(belief for belief, _ in verdicts),
        mean_questions=fmean(questions),
        calibration=calibration_bins(verdicts),
        confusions=[Confusion(*pair, count) for pair, count in confusions.most_common(CONFUSIONS)],
    )


def _agree(named: str, actual: str, hierarchy: Hierarchy) -> bool:
    """A record may be more precise than the guide, or less."""
    if named not in hierarchy or actual not in hierarchy:
        return named == actual
    return named == actual or hierarchy.is_under(named, actual) or hierarchy.is_under(actual, named)


def _consult(guide: Guide, case: Case, truth: dict[str, str]) -> tuple[str, float, int]:
    """The cause that leads at the end, the belief in it, and the number of questions. A screen counts as one."""
    answers: dict[str, str | None] = {name: truth[name] for name in case.volunteered if name in truth}
    given = len(answers)
    advice = guide.advise(answers, complaint=case.complaint)
    while advice.question and len(answers) - given < MAX_SIMULATED_QUESTIONS:
        answers[advice.question] = truth.get(advice.question)
        advice = guide.advise(answers, complaint=case.complaint)
    listed = (each for each in advice.candidates if not each.causes[0].endswith(OTHER))
    leader = next(listed, advice.candidates[0])
    named = leader.causes[0]
    # Look-alikes share the candidate's belief, and only the first of them is scored.
    belief = dict(advice.diagnoses).get(named, leader.belief) if len(leader.causes) > 1 else leader.belief
    return named, belief, guide.screens.count(list(answers)[given:])
