"""How well a guide does on cases drawn from its own model. It says nothing of whether the model is right."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from statistics import fmean
from typing import Any, NamedTuple, get_args

import numpy as np

from acquisition.knowledge.schema import YES
from consultation.control.candidates import CandidateSet
from consultation.control.guide import Guide
from consultation.control.limits import MAX_EVALUATED_CASES, MAX_SIMULATED_QUESTIONS
from consultation.control.results import Advice, Monitor, StopRule
from consultation.control.settings import GuideSettings
from networks.diagnostic_model import Model
from workspace.errors import InputError

FORMAT = 1
MOST_POINTS, BINS, MOST_CONFUSIONS = 40, 10, 20
NO_CAUSE = "None of the diagnoses"

Truth = Mapping[str, str]


@dataclass(frozen=True)
class Point:
    spent: float
    accuracy: float  # if every consultation were cut off at that many questions, or that cost


@dataclass(frozen=True)
class Bin:
    low: float
    high: float
    cases: int
    belief: float  # the mean of the final beliefs in this range
    observed: float  # how often they came true


@dataclass(frozen=True)
class Confusion:
    actual: str
    named: str
    cases: int


@dataclass(frozen=True)
class RuleResult:
    """A case is right when the leading candidate is present, or the belief in the hypothesis is on the true side."""

    rule: StopRule
    accuracy: float
    confirmed: float  # the share that ended confirmed
    cut_off: float  # the share that had not ended after MOST_QUESTIONS
    mean_questions: float
    median_questions: float
    p90_questions: float
    mean_cost: float
    by_questions: list[Point]
    by_cost: list[Point]
    calibration: list[Bin]
    confusions: list[Confusion]


@dataclass(frozen=True)
class Evaluation:
    cases: int
    cancelled: bool
    rules: list[RuleResult]

    def to_json(self) -> dict[str, Any]:
        return {"format": FORMAT, **asdict(self)}


class _Call(NamedTuple):
    """What a guide would name at one moment, beside the truth."""

    right: bool
    belief: float
    came_true: bool
    named: str
    actual: str


class _Run(NamedTuple):
    calls: list[_Call]  # before each question, and at the end
    costs: list[float]  # spent until each call
    last: Advice


class _Cancelled(Exception):
    pass


def rules_for(settings: GuideSettings) -> tuple[StopRule, ...]:
    return ("guaranteed", "likely") if settings.hypothesis else get_args(StopRule)


def evaluate(
    model: Model,
    settings: GuideSettings,
    *,
    cases: int = 200,
    seed: int = 0,
    seconds: float = 0.05,
    rules: Sequence[StopRule] | None = None,
    monitor: Monitor | None = None,
) -> Evaluation:
    """Consults on the same cases under each stop rule, with `seconds` for each step. Cancelled, it reports so far."""
    if not 1 <= cases <= MAX_EVALUATED_CASES:
        raise InputError(f"The number of cases must be from 1 to {MAX_EVALUATED_CASES:,}", field="cases")
    rules = rules or rules_for(settings)
    guides = [Guide.from_settings(model, settings.model_copy(update={"stop": rule})) for rule in rules]
    runs: list[list[_Run]] = []

    def watch() -> None:
        if monitor and monitor(len(runs) / cases):
            raise _Cancelled

    try:
        for truth, noticed in _draw(guides[0], cases, np.random.default_rng(seed)):
            runs.append([_consult(guide, truth, noticed, seconds, watch) for guide in guides])
    except _Cancelled:
        pass
    results = [_result(rule, [row[place] for row in runs]) for place, rule in enumerate(rules)] if runs else []
    return Evaluation(len(runs), len(runs) < cases, results)


def _draw(guide: Guide, cases: int, rng: np.random.Generator) -> Iterator[tuple[Truth, Truth]]:
    """Each case, and what its user would say unasked: one of the symptoms, where the problem is taken as present."""
    model = guide.believer.candidates.model
    root = guide.believer.candidates.root
    variables = model.network.variables
    symptoms = [name for name in guide.questions.names if root and variables[name].kind == "symptom"]
    for start in range(0, cases, batch := 100):
        samples = model.engine.sample({root: YES} if root else {}, count := min(batch, cases - start), rng)
        for truth in map(samples.case, range(count)):
            shown = [name for name in symptoms if truth[name] != variables[name].states[0]]
            yield truth, {(name := shown[rng.integers(len(shown))]): truth[name]} if shown else {}


def _consult(guide: Guide, truth: Truth, noticed: Truth, seconds: float, watch: Callable[[], None]) -> _Run:
    answers, calls, costs = dict(noticed), [], [0.0]
    while True:
        watch()
        calls.append(_call(guide, advice := guide.advise(answers, seconds), truth))
        if advice.question is None or len(calls) > MAX_SIMULATED_QUESTIONS:
            return _Run(calls, costs, advice)
        asked = advice.together or [advice.question]
        answers |= {name: truth[name] for name in asked}
        variables, given = guide.model.network.variables, guide.settings.costs
        costs.append(costs[-1] + max(given.get(name, variables[name].cost) for name in asked))


def _call(guide: Guide, advice: Advice, truth: Truth) -> _Call:
    if guide.differential:
        return _differential_call(guide.differential.candidates, advice, truth)
    assert guide.settings.hypothesis
    (name, state), belief = guide.settings.hypothesis, advice.diagnoses[0][1]
    holds, label = truth[name] == state, guide.model.labels[name]
    words = {True: f"{label}: {state}", False: f"{label}: not {state}"}
    return _Call(holds == (belief > 0.5), belief, holds, words[belief > 0.5], words[holds])


def _differential_call(candidates: CandidateSet, advice: Advice, truth: Truth) -> _Call:
    leader = advice.candidates[0]
    present = [each.causes for each in candidates.groups if truth[each.watched[0]] == each.watched[1]]
    holds = any(set(causes) == set(leader.causes) for causes in present)
    actual = candidates.label_of(present[0]) if present else NO_CAUSE
    if not candidates.root and leader.belief < 0.5:  # nothing says that there is a fault at all
        return _Call(not present, leader.belief, holds, NO_CAUSE, actual)
    return _Call(holds, leader.belief, holds, leader.label, actual)


def _result(rule: StopRule, runs: Sequence[_Run]) -> RuleResult:
    finals, asked = [run.calls[-1] for run in runs], [len(run.calls) - 1 for run in runs]
    confused = Counter((call.actual, call.named) for call in finals if not call.right)
    return RuleResult(
        rule,
        accuracy=fmean(call.right for call in finals),
        confirmed=fmean(run.last.status == "confirmed" for run in runs),
        cut_off=fmean(run.last.question is not None for run in runs),
        mean_questions=fmean(asked),
        median_questions=float(np.median(asked)),
        p90_questions=float(np.quantile(asked, 0.9, method="inverted_cdf")),
        mean_cost=fmean(run.costs[-1] for run in runs),
        by_questions=_curve(runs, [range(len(run.calls)) for run in runs]),
        by_cost=_curve(runs, [run.costs for run in runs]),
        calibration=_calibration(finals),
        confusions=[Confusion(*pair, count) for pair, count in confused.most_common(MOST_CONFUSIONS)],
    )


def _curve(runs: Sequence[_Run], spending: Sequence[Sequence[float]]) -> list[Point]:
    levels = sorted({level for spent in spending for level in spent})
    picked = np.unique(np.linspace(0, len(levels) - 1, MOST_POINTS).round().astype(int))
    pairs = list(zip(runs, spending, strict=True))
    return [
        Point(level, fmean(run.calls[bisect_right(spent, level) - 1].right for run, spent in pairs))
        for level in (levels[index] for index in picked)
    ]


def _calibration(calls: Sequence[_Call]) -> list[Bin]:
    bins: dict[int, list[_Call]] = {}
    for call in calls:
        bins.setdefault(min(int(call.belief * BINS), BINS - 1), []).append(call)
    return [
        Bin(at / BINS, (at + 1) / BINS, len(some), fmean(c.belief for c in some), fmean(c.came_true for c in some))
        for at, some in sorted(bins.items())
    ]
