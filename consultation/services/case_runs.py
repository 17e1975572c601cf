"""What the live guide and the next one make of each saved case."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from consultation.control.guide import Guide
from consultation.control.repairs import Repairs
from consultation.control.results import Monitor, Recommendation, Standing, standing
from consultation.models import SavedCase, StoredGuide
from consultation.services.cases import cases_of
from consultation.services.guides import control_of, guide_for
from consultation.services.next_guide import NextGuide
from networks.services.drafts import make_version
from networks.services.evidence import Evidence, finding_label, fitting_answers, states_in
from workspace.errors import ImpossibleEvidence
from workspace.models import Job, Project, Role, User
from workspace.services import jobs
from workspace.services.access import project_for
from workspace.services.budgeted_work import Work
from workspace.services.jobs import latest_job

TASK = "saved_cases"
LONG_SHOT = 0.05  # an action with less chance than this is no part of a verdict


@dataclass(frozen=True)
class Result:
    """The leading candidate under a case's answers, or the hypothesis. It passes when that is what was expected."""

    passed: bool
    label: str
    causes: list[str]
    belief: float | None = None  # None when the answers are impossible
    standing: Standing | None = None
    action: str = ""  # the first that is advised
    lost: int = 0  # answers that the guide cannot be given

    def same_verdict(self, other: "Result") -> bool:
        mine, theirs = ((r.passed, sorted(r.causes), r.standing, r.action, r.lost) for r in (self, other))
        return mine == theirs


@dataclass(frozen=True)
class CaseComparison:
    case: SavedCase
    now: Result
    before: Result | None  # under the live guide

    @property
    def changed(self) -> bool:
        return self.before is not None and not self.now.same_verdict(self.before)

    @property
    def newly_failing(self) -> bool:
        return not self.now.passed and (self.before is None or self.before.passed)


@dataclass(frozen=True)
class CaseReport:
    rows: list[CaseComparison]  # empty unless `complete`
    complete: bool = True

    @property
    def failing(self) -> list[CaseComparison]:
        return [row for row in self.rows if not row.now.passed]

    @property
    def newly_failing(self) -> list[CaseComparison]:
        return [row for row in self.rows if row.newly_failing]

    @property
    def notable(self) -> list[CaseComparison]:
        return [row for row in self.rows if row.changed or not row.now.passed]


def judge(guide: Guide, answers: Evidence, expected: Sequence[str]) -> Result:
    """Only answers that a consultation could give count, and a case with none of those fails."""
    obtainable = set(guide.questions.names)
    if guide.differential and guide.model.analysis:
        obtainable.add(guide.model.analysis.hierarchy.root)  # which such a guide takes as present
    askable = {name: answer for name, answer in answers.items() if name in obtainable}
    usable = states_in(guide.model, fitting_answers(guide.model, askable))
    if len(usable) < len(answers) and usable.keys().isdisjoint(guide.questions.names):
        return Result(False, "The guide asks none of its questions", [], lost=len(answers) - len(usable))
    try:
        result = _differential(guide, usable, expected) if guide.differential else _single(guide, usable, expected)
    except ImpossibleEvidence:
        result = Result(False, "These answers are impossible in the model", [])
    return replace(result, lost=len(answers) - len(usable))


def _single(guide: Guide, answers: dict[str, str], expected: Sequence[str]) -> Result:
    assert guide.settings.hypothesis
    name, state = guide.settings.hypothesis
    model = guide.model
    belief = model.beliefs(answers, [name])[name][state]
    faults = model.network.variables[name].fault_states
    holds = f"{name}={state}" in expected or (name in expected and state in (faults or (state,)))
    label = finding_label(model.network, name, state)
    threshold = guide.settings.threshold
    action = _first_action(guide.repairs, guide.recommend(answers))
    return Result(holds == (belief > 0.5), label, [name], belief, standing(belief, threshold), action)


def _differential(guide: Guide, answers: dict[str, str], expected: Sequence[str]) -> Result:
    """With several faults expected, they must be the leading ones. A heading stands for any cause under it."""
    advice = guide.advise(answers, seconds=0)
    leader = advice.candidates[0]
    candidates = guide.believer.candidates
    now = standing(leader.belief, guide.settings.threshold)
    causes = [cause for candidate in advice.candidates[: len(expected)] for cause in candidate.causes]
    named = {id_ for cause in causes for id_ in candidates.lineage(cause)}
    named |= {"=".join(candidates.states[cause]) for cause in causes}
    found = all(id_ in named or _reported_by_heading(guide, id_, causes) for id_ in expected)
    passed = found and now != "ruled_out" if expected else leader.unlisted or now == "ruled_out"
    action = _first_action(guide.repairs, advice.actions)
    return Result(passed, leader.label, leader.causes, leader.belief, now, action)


def _first_action(repairs: Repairs, actions: Sequence[Recommendation]) -> str:
    return repairs.label(actions[0].action) if actions and actions[0].chance >= LONG_SHOT else ""


def _reported_by_heading(guide: Guide, cause: str, named: Sequence[str]) -> bool:
    """A cause that is not itself a diagnosis is reported as the diagnosis above it."""
    hierarchy = guide.model.analysis.hierarchy if guide.model.analysis else None
    if hierarchy is None or cause not in hierarchy or hierarchy.marks[cause] == "+":
        return False
    return any(heading in named for heading in hierarchy.ancestors(cause))


def _rows(cases: Sequence[SavedCase], new: Guide, live: Guide | None, monitor: Monitor) -> list[CaseComparison] | None:
    rows: list[CaseComparison] = []
    for case in cases:
        if monitor(len(rows) / len(cases)):
            return None
        now = judge(new, case.answers, case.causes)
        before = None if live is None else now if live is new else judge(live, case.answers, case.causes)
        rows.append(CaseComparison(case, now, before))
    return rows


def case_report(project: Project, candidate: NextGuide, seconds: float) -> CaseReport:
    """From a worker if one has done it, else here, giving up after `seconds`."""
    cases = list(cases_of(project))
    if not cases:
        return CaseReport([])

    def read(result: list[list[Any]]) -> list[CaseComparison] | None:
        pairs = zip(cases, result, strict=True)
        return [CaseComparison(case, Result(**now), before and Result(**before)) for case, (now, before) in pairs]

    new = candidate.guide
    live = new if candidate.is_live else control_of(candidate.live) if candidate.live else None
    work = Work(project, TASK, _arguments(candidate, cases), read)
    progress = work.attempt(f"engineers of {project.pk}", lambda monitor: _rows(cases, new, live, monitor), seconds)
    return CaseReport(progress.result or [], complete=progress.done)


def case_job(project: Project, candidate: NextGuide) -> Job | None:
    return latest_job(project, TASK, _arguments(candidate, list(cases_of(project))))


def start_cases(actor: User, project: Project, candidate: NextGuide) -> Job:
    project_for(actor, project.pk, Role.ENGINEER)
    make_version(actor, project, candidate.draft)
    return jobs.submit(project, TASK, _arguments(candidate, list(cases_of(project))), requester=str(actor.pk))


def _arguments(candidate: NextGuide, cases: Sequence[SavedCase]) -> dict[str, Any]:
    return {
        "digest": candidate.draft.digest,
        "settings": candidate.settings_data,
        "live": candidate.live and candidate.live.pk,
        "cases": [[case.pk, case.revision] for case in cases],
    }


def run_cases(monitor: Monitor, digest: str, settings: str, live: int | None, cases: list[list[int]]) -> Any:
    stored = SavedCase.objects.in_bulk([pk for pk, _ in cases])
    before = control_of(StoredGuide.objects.get(pk=live)) if live else None
    rows = _rows([stored[pk] for pk, _ in cases], guide_for(digest, settings), before, monitor) or []
    return [[asdict(row.now), row.before and asdict(row.before)] for row in rows]
