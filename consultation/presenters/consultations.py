"""The present state of a consultation as plain data in the end user's words, for pages and the API. No inference."""

from dataclasses import dataclass, field, replace

from django.utils.translation import gettext as _

from consultation.control.results import Advice, Recommendation
from consultation.control.wording import Question, WordedAnswer, Wording
from consultation.models import Consultation
from consultation.models.states import UNDER_WAY, ConsultationState, Stage
from consultation.presenters.endings import Ending, ShownCause, ending_of
from consultation.services.states import SHOWN_CANDIDATES, key_of, past_threshold, state_of
from consultation.services.wording_cache import wording_for
from frontend.figures import percent
from workspace.models import Job

FAINT = 0.01  # a candidate below this gets no bar, unless it is one of the first few
ALWAYS_SHOWN = 3


@dataclass(frozen=True)
class Bar:
    causes: list[str]
    label: str
    belief: float
    change: str = ""  # by the last answer: "up from 12%"
    rose: bool = False


@dataclass(frozen=True)
class BarGroup:
    heading: str
    belief: float | None
    bars: list[Bar]


@dataclass(frozen=True)
class ShownFix:
    action: str
    label: str
    remarks: str
    workaround: bool
    chance: float  # 0 on an imported influence diagram, which has no such figure; so is the cost
    cost: float
    expected_utility: float


@dataclass(frozen=True)
class RunningCheck:
    waiting: bool  # for a worker
    progress: float


@dataclass(frozen=True)
class Recorded:
    """What it really was."""

    causes: list[str]
    label: str
    description: str


@dataclass(frozen=True)
class Present:
    step: int
    stage: Stage
    differential: bool
    answers: dict[str, str | None]
    findings: list[WordedAnswer]
    tried: list[str]
    found: list[str]  # earlier faults, in words
    set_aside: list[str]  # the ids of their causes
    fixed_by: str
    can_go_back: bool
    outcome: Recorded | None
    conflict: list[WordedAnswer]  # impossible together in the stage `conflict`; else surprising, the newest first
    question: Question | None = None
    other_questions: list[Question] = field(default_factory=list)
    groups: list[BarGroup] = field(default_factory=list)
    fallen: list[Bar] = field(default_factory=list)  # leaders that the last answer pushed off the list
    dangerous: list[ShownCause] = field(default_factory=list)  # not ruled out, besides the one that the ending names
    exact: bool = True  # False when the beliefs are sampled estimates
    try_first: ShownFix | None = None
    check: RunningCheck | None = None
    check_gave_up: bool = False
    could_overturn: bool = False  # past the threshold, yet open: see reasons.overturn
    ending: Ending | None = None
    fixes: list[ShownFix] = field(default_factory=list)


def present_of(consultation: Consultation) -> Present:
    wording, state = wording_for(consultation), state_of(consultation)
    facts, advice, stage = state.facts, state.advice, state.stage
    present = Present(
        step=consultation.step,
        stage=stage,
        differential=wording.guide.differential is not None,
        answers=facts.answers,
        findings=wording.findings(facts.answers),
        tried=[wording.repairs.label(action) for action in facts.tried],
        found=[wording.causes(causes) for causes in facts.found],
        set_aside=facts.set_aside,
        fixed_by=facts.fixed_by and wording.repairs.label(facts.fixed_by),
        can_go_back=facts.depth > 0,
        outcome=_recorded(wording, state),
        conflict=[wording.finding(name, given) for name, given in state.conflict.items()],
    )
    if stage == Stage.WORKING:
        check = running_check(consultation.stopping_check) if state.checking else None
        return replace(present, check=check, check_gave_up=state.check == "gave_up")
    if advice is None:
        return present
    groups, fallen = _bars(wording, state, advice)
    named = advice.shortlist if stage == Stage.CONFIRMED and len(advice.shortlist) == 1 else []
    dangerous = [each for each in dangerous_of(wording, advice) if each.id not in named]
    present = replace(present, groups=groups, fallen=fallen, dangerous=dangerous, exact=advice.exact)
    if stage not in UNDER_WAY:
        return replace(
            present, ending=ending_of(wording, state), fixes=[fix_of(wording, fix) for fix in advice.actions]
        )
    if stage == Stage.NOTICING or advice.question is None:
        return present
    question = wording.questions[advice.question]
    others = {(other := wording.questions[name]).id: other for name, _worth in advice.ranking}
    return replace(
        present,
        question=question,
        other_questions=[other for other in others.values() if other is not question],
        try_first=fix_of(wording, advice.try_first) if advice.try_first else None,
        check=running_check(consultation.stopping_check) if state.checking else None,
        check_gave_up=state.check == "gave_up",
        could_overturn=past_threshold(wording.guide, advice) and state.check == "",
    )


def dangerous_of(wording: Wording, advice: Advice) -> list[ShownCause]:
    return [ShownCause(id_, wording.cause(id_), belief, wording.remarks(id_)) for id_, belief in advice.dangerous]


def running_check(job: Job | None) -> RunningCheck:
    return RunningCheck(job is None or job.state == Job.State.QUEUED, job.progress if job else 0.0)


def _recorded(wording: Wording, state: ConsultationState) -> Recorded | None:
    step = state.facts.outcome
    return Recorded(list(step.causes), wording.outcome(step.causes), step.description) if step else None


def fix_of(wording: Wording, fix: Recommendation) -> ShownFix:
    remarks = wording.analysis.actions[fix.action].remarks if wording.analysis else ""
    label = wording.repairs.label(fix.action)
    return ShownFix(fix.action, label, remarks, fix.workaround, fix.chance, fix.cost, fix.expected_utility)


def _bars(wording: Wording, state: ConsultationState, advice: Advice) -> tuple[list[BarGroup], list[Bar]]:
    shifts = {key_of(shift): shift for shift in state.shifts}
    groups: dict[str | None, list[Bar]] = {}
    leaders = advice.candidates[:SHOWN_CANDIDATES]
    shown = [each for place, each in enumerate(leaders) if place < ALWAYS_SHOWN or each.belief >= FAINT]
    headings = {each.heading for each in shown} - {wording.problem}
    for candidate in shown:
        # Where one heading lies under another, the upper one takes its bars, so that no figure includes another.
        heading = next((each for each in wording.lineage(candidate.heading)[::-1] if each in headings), None)
        shift = shifts.pop(key_of(candidate), None)
        change = _change(shift.before, shift.after) if shift else ("", False)
        bar = Bar(candidate.causes, wording.causes(candidate.causes), candidate.belief, *change)
        groups.setdefault(heading, []).append(bar)
    fallen = [
        Bar(shift.causes, wording.causes(shift.causes), shift.after, *_change(shift.before, shift.after))
        for shift in shifts.values()
        if shift.before and shift.after < shift.before
    ]
    return [
        BarGroup(wording.name(heading) if heading else "", advice.headings.get(heading or ""), bars)
        for heading, bars in groups.items()
    ], fallen


def _change(before: float | None, after: float) -> tuple[str, bool]:
    if before is None:
        return _("up"), True
    words = _("up from {belief}") if after > before else _("down from {belief}")
    return words.format(belief=percent(before)), after > before
