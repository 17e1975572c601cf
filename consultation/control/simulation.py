"""How well a guide does on cases drawn from its own model, with that model whole and with gaps in it."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from itertools import islice
from statistics import fmean
from typing import Any, get_args

import numpy as np

from consultation.control.guide import Guide, default_settings
from consultation.control.limits import MAX_EVALUATED_CASES
from consultation.control.results import Monitor, StopRule
from consultation.control.settings import GuideSettings
from consultation.control.simulated_cases import as_seen_with_gaps, draw_breakdowns, guides_with_gaps
from consultation.control.simulated_consultations import SimulatedUser, SimulatedVisit
from networks.diagnostic_model import Model
from workspace.errors import InputError

FORMAT = 1
USUAL_GAPS = 0.1
MOST_GAPS = 0.5
GUIDES_WITH_GAPS = 10  # that share the cases, since it matters much which causes are missing
MOST_POINTS = 40
BINS = 10
MOST_CONFUSIONS = 20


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
    """A screen counts as one question. A figure is None where it has no cases, or the guide has no repairs to follow.

    A case is right when the leading candidate is present or a shortcut removed the problem. With a hypothesis, it is
    right when the belief is on the true side of one half.
    """

    rule: StopRule
    accuracy: float
    confirmed: float  # the share that ended with a listed cause confirmed
    wrong_confirmations: float | None  # as a share of those
    overconfidence: float | None  # the mean final belief, less the share that came true
    unlisted_cases: int  # in which the guide lists none of the faults
    unlisted_confirmed: float | None  # the share of those that ended with a listed cause confirmed
    cut_off: float  # the share that had not ended after MAX_SIMULATED_QUESTIONS
    mean_questions: float
    median_questions: float
    p90_questions: float
    mean_cost: float  # of the questions and their set-ups, until the first ending
    fixed: float | None  # the share in which following the advice removed the problem
    escalated: float | None  # the share in which the guide gave up first
    cost_with_repairs: float | None  # the mean until either; what follows an escalation is not in it
    by_questions: list[Point]
    by_cost: list[Point]
    calibration: list[Bin]
    confusions: list[Confusion]


@dataclass(frozen=True)
class Evaluation:
    cases: int
    cancelled: bool
    rules: list[RuleResult]
    gaps: float = 0.0  # the share of causes and links that `with_gaps` went without
    with_gaps: RuleResult | None = None  # under the first of the rules
    cost_unit: str = ""

    def to_json(self) -> dict[str, Any]:
        return {"format": FORMAT, **asdict(self)}


class _Cancelled(Exception):
    pass


def all_rules(settings: GuideSettings) -> list[StopRule]:
    """Those that suit this kind of guide, with its own first."""
    suitable = [rule for rule in get_args(StopRule) if rule != "economical" or not settings.hypothesis]
    return list(dict.fromkeys((settings.stop_rule, *suitable)))


def evaluate(
    model: Model,
    settings: GuideSettings | None = None,
    *,
    cases: int = 200,
    seed: int = 0,
    seconds: float = 0.05,
    rules: Sequence[StopRule] = (),
    gaps: float = USUAL_GAPS,
    monitor: Monitor | None = None,
) -> Evaluation:
    """Consults on the same cases under each stop rule, with `seconds` for each proof. Cancelled, it reports so far.

    Without `rules`, a guide with a hypothesis runs under both of its rules, and a differential one under its own.
    A differential guide on knowledge then meets the cases again, lacking the share `gaps` of its causes and links.
    """
    if not 1 <= cases <= MAX_EVALUATED_CASES:
        raise InputError(f"The number of cases must be from 1 to {MAX_EVALUATED_CASES:,}", field="cases")
    if not 0 <= gaps <= MOST_GAPS:
        raise InputError(f"The share of the knowledge to leave out must be from 0 to {MOST_GAPS}", field="gaps")
    settings = settings or default_settings(model)
    rules = list(dict.fromkeys(rules)) or (all_rules(settings) if settings.hypothesis else [settings.stop_rule])
    guides = [Guide.from_settings(model, settings.model_copy(update={"stop": rule})) for rule in rules]
    repairs = bool(guides[0].differential and model.analysis)
    gaps = gaps if repairs else 0.0
    rows: list[list[SimulatedVisit]] = []

    def watch() -> None:
        if monitor and monitor(len(rows) / cases):
            raise _Cancelled

    with suppress(_Cancelled):
        for row in _visits(guides, cases, gaps, seed, seconds, watch):
            rows.append(row)
    if not rows:
        return Evaluation(0, True, [])
    results = [_result(rule, [row[place] for row in rows], repairs) for place, rule in enumerate(rules)]
    with_gaps = _result(rules[0], [row[-1] for row in rows], repairs) if gaps else None
    cost_unit = model.knowledge.cost_unit if model.knowledge else ""
    return Evaluation(len(rows), len(rows) < cases, results, gaps, with_gaps, cost_unit)


def _visits(
    guides: Sequence[Guide], cases: int, gaps: float, seed: int, seconds: float, watch: Callable[[], None]
) -> Iterator[list[SimulatedVisit]]:
    """For each case: a visit with each guide, and then one with gaps. The cases do not depend on the gaps."""
    whole = guides[0]
    for_cases, for_gaps = np.random.default_rng(seed).spawn(2)
    users = [SimulatedUser(guide, whole, seconds, watch) for guide in guides]
    breakdowns = draw_breakdowns(whole, cases, for_cases)
    if not gaps:
        yield from ([user.visit(case) for user in users] for case in breakdowns)
        return
    turns = min(GUIDES_WITH_GAPS, cases)
    for turn, lacking in enumerate(guides_with_gaps(whole, gaps, turns, for_gaps)):
        user_with_gaps = SimulatedUser(lacking, whole, seconds, watch)
        for case in islice(breakdowns, len(range(turn, cases, turns))):
            visits = [user.visit(case) for user in users]
            yield [*visits, user_with_gaps.visit(as_seen_with_gaps(case, lacking, for_gaps))]


def _result(rule: StopRule, visits: Sequence[SimulatedVisit], repairs: bool) -> RuleResult:
    finals = [visit.namings[-1] for visit in visits]
    # A belief from before a shortcut that worked is left out: only its successes would be counted.
    stated = [visit.namings[-1] for visit in visits if visit.ending or visit.cut_off]
    asked = [len(visit.namings) - 1 for visit in visits]
    confused = Counter((naming.actual, naming.named) for naming in finals if not naming.right)
    followed = visits if repairs else ()
    return RuleResult(
        rule,
        accuracy=fmean(naming.right for naming in finals),
        confirmed=fmean(visit.confirmed for visit in visits),
        wrong_confirmations=_mean(not visit.confirmed_rightly for visit in visits if visit.confirmed),
        overconfidence=_mean(naming.belief - naming.came_true for naming in stated),
        unlisted_cases=sum(visit.unlisted for visit in visits),
        unlisted_confirmed=_mean(visit.confirmed for visit in visits if visit.unlisted),
        cut_off=fmean(visit.cut_off for visit in visits),
        mean_questions=fmean(asked),
        median_questions=float(np.median(asked)),
        p90_questions=float(np.quantile(asked, 0.9, method="inverted_cdf")),
        mean_cost=fmean(visit.question_costs[-1] for visit in visits),
        fixed=_mean(visit.fixed for visit in followed),
        escalated=_mean(visit.escalated for visit in followed),
        cost_with_repairs=_mean(visit.cost for visit in followed),
        by_questions=_curve(visits, [range(len(visit.namings)) for visit in visits]),
        by_cost=_curve(visits, [visit.question_costs for visit in visits]),
        calibration=calibration_bins((naming.belief, naming.came_true) for naming in stated),
        confusions=[Confusion(*pair, count) for pair, count in confused.most_common(MOST_CONFUSIONS)],
    )


def _mean(values: Iterable[float]) -> float | None:
    listed = list(values)
    return fmean(listed) if listed else None


def _curve(visits: Sequence[SimulatedVisit], spending: Sequence[Sequence[float]]) -> list[Point]:
    levels = sorted({level for spent in spending for level in spent})
    picked = np.unique(np.linspace(0, len(levels) - 1, MOST_POINTS).round().astype(int))
    pairs = list(zip(visits, spending, strict=True))
    return [
        Point(level, fmean(visit.namings[bisect_right(spent, level) - 1].right for visit, spent in pairs))
        for level in (levels[index] for index in picked)
    ]


def calibration_bins(beliefs: Iterable[tuple[float, bool]]) -> list[Bin]:
    """From pairs of a final belief and whether it came true."""
    bins: dict[int, list[tuple[float, bool]]] = {}
    for belief, came_true in beliefs:
        bins.setdefault(min(int(belief * BINS), BINS - 1), []).append((belief, came_true))
    calibration = []
    for place, some in sorted(bins.items()):
        mean_belief = fmean(belief for belief, _ in some)
        observed = fmean(came_true for _, came_true in some)
        calibration.append(Bin(place / BINS, (place + 1) / BINS, len(some), mean_belief, observed))
    return calibration
