"""The facts of a consultation together with the guide's advice on them. It is stored, so what was shown stays shown."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal

from pydantic import TypeAdapter

from consultation.consulting.limits import PAGE_CHECK_SECONDS
from consultation.consulting.models import Consultation, Stage
from consultation.consulting.steps import Evidence, Facts
from consultation.consulting.wordings import wording_of
from consultation.control.diagnosis import Candidate, DifferentialAdvice
from consultation.control.explanations import Explainer
from consultation.control.guide import Guide
from consultation.control.results import Advice, Monitor, Recommendation, standing
from workspace.errors import ImpossibleEvidence

SHOWN_CANDIDATES = 6
KEPT_QUESTIONS = 8
NOTICEABLE_CHANGE = 0.01

Check = Literal["", "wanted", "gave_up", "cancelled"]


@dataclass(frozen=True)
class Shift:
    """How the last answer or repair moved a candidate. `before` is None if it was not among the leaders."""

    causes: list[str]
    before: float | None
    after: float


@dataclass(frozen=True)
class Pending:
    """What a worker needs besides the facts, to finish a step that was too slow for its request."""

    earlier: "State | None"  # the latest state that was worked out
    newest: dict[str, str | None]


@dataclass(frozen=True)
class State:
    facts: Facts
    advice: DifferentialAdvice | None  # None while the answers are impossible, or the step is pending
    conflict: dict[str, str] = field(default_factory=dict)  # impossible answers, or else surprising ones
    shifts: list[Shift] = field(default_factory=list)
    check: Check = ""
    # The latest ending that was left. Coming back to the same evidence brings it back, whatever the timing.
    left_ending: tuple[Evidence, DifferentialAdvice] | None = None
    pending: Pending | None = None
    format: Literal[1] = 1

    @property
    def stage(self) -> Stage:
        if self.pending:
            return Stage.NOTICING if self.facts.noticing else Stage.WORKING
        if self.advice is None:
            return Stage.CONFLICT
        if self.facts.noticing:
            return Stage.NOTICING
        if self.advice.question is None:
            return Stage(self.advice.status)
        return Stage.FIXED if self.facts.fixed_by else Stage.STOPPED if self.facts.finished else Stage.ASKING

    @property
    def checking(self) -> bool:
        """Whether it waits for a worker."""
        return self.check == "wanted" and self.stage in (Stage.ASKING, Stage.WORKING)

    @property
    def worked_out(self) -> "State | None":
        return self.pending.earlier if self.pending else self

    def to_text(self) -> str:
        return _STATE.dump_json(self).decode()

    @staticmethod
    def from_text(text: str) -> "State":
        return _STATE.validate_json(text)


_STATE = TypeAdapter(State)
ADVICE = TypeAdapter(DifferentialAdvice)


def state_of(consultation: Consultation) -> State:
    if consultation.parsed_state is None:
        consultation.parsed_state = State.from_text(consultation.state_data)
    return consultation.parsed_state


def key_of(candidate: Candidate | Shift) -> str:
    """The order of look-alike causes changes with the answers; this does not."""
    return min(candidate.causes)


def advise(guide: Guide, evidence: Evidence, seconds: float, monitor: Monitor | None = None) -> DifferentialAdvice:
    """A guide with one hypothesis is shown as a differential one with one candidate."""
    advice = guide.advise(evidence.answers, seconds, evidence.tried, monitor, evidence.found)
    if isinstance(advice, DifferentialAdvice):
        return advice
    id_, belief = advice.diagnoses[0]
    fields: dict[str, Any] = vars(advice)
    return DifferentialAdvice(**fields, candidates=[Candidate([id_], belief, wording_of(guide).hypothesis)])


def trimmed(guide: Guide, advice: DifferentialAdvice) -> DifferentialAdvice:
    """Without the long lists that no page shows."""
    verdict = advice.verdict
    if verdict and verdict.witness and not past_threshold(guide, advice):
        verdict = replace(verdict, witness=None)
    wanted = {*advice.shortlist, *(cause for each in advice.candidates for cause in each.causes[:SHOWN_CANDIDATES])}
    return replace(
        advice,
        verdict=verdict,
        actions=[] if advice.question else advice.actions,
        ranking=advice.ranking[:KEPT_QUESTIONS],
        diagnoses=[entry for entry in advice.diagnoses if entry[0] in wanted],
        headings={
            each.heading: advice.headings[each.heading]
            for each in advice.candidates
            if each.heading in advice.headings and each.heading
        },
    )


def pending_state(state: State | None, facts: Facts, newest: dict[str, str | None]) -> State:
    """The facts after a step, not yet advised on. `newest` holds the answers just given."""
    if state and state.pending and state.facts.evidence == facts.evidence:
        newest = state.pending.newest
    return State(facts, None, check="wanted", pending=Pending(state.worked_out if state else None, newest))


def needs_inference(state: State) -> bool:
    earlier = state.pending.earlier if state.pending else state
    return earlier is None or earlier.facts.evidence != state.facts.evidence or state.facts.finished


def work_out(guide: Guide, state: State) -> State:
    """What a pending state leads to. It costs one short `advise` at most."""
    assert state.pending
    facts = state.facts
    state = _advised(guide, state.pending.earlier, facts, state.pending.newest)
    if state.advice and state.stage == Stage.STOPPED and not state.advice.actions:
        return replace(state, advice=replace(state.advice, actions=_actions(guide, facts)))
    return state


def _actions(guide: Guide, facts: Facts) -> list[Recommendation]:
    """For someone who finishes early. A guide with one hypothesis would give them only at its own ending."""
    if guide.differential:
        return advise(guide, facts.evidence, 0).actions
    return wording_of(guide).repairs.recommend(facts.answers, facts.tried)


def _advised(guide: Guide, state: State | None, facts: Facts, newest: dict[str, str | None]) -> State:
    evidence = facts.evidence
    if state and state.facts.evidence == evidence:
        return replace(state, facts=facts)
    state = state or State(Facts(), None)
    earlier = state.facts.evidence
    left = (earlier, state.advice) if state.advice and state.advice.question is None else state.left_ending
    try:
        if state.left_ending and state.left_ending[0] == evidence:
            advice = state.left_ending[1]
        else:
            advice = advise(guide, evidence, PAGE_CHECK_SECONDS)
    except ImpossibleEvidence as impossible:
        conflict = {name: given for name, given in impossible.answers.items() if name in facts.answers}
        return State(facts, None, conflict, left_ending=left)
    shifts = _shifts(state.advice, advice) if state.advice and evidence.found == earlier.found else []
    surprise = _surprise(guide, facts, newest) if advice.exact else {}
    return State(facts, trimmed(guide, advice), surprise, shifts, _check_for(advice), left)


def with_result(state: State, result: DifferentialAdvice) -> State:
    """Take in a worker's longer check. Unless that ends the consultation, the pending question stays."""
    assert state.advice
    if result.question is None:
        return replace(state, advice=result, check="")
    check: Check = "gave_up" if _check_for(result) else ""
    return replace(state, advice=replace(state.advice, verdict=result.verdict), check=check)


def _check_for(advice: Advice) -> Check:
    unknown = advice.question is not None and advice.verdict is not None and advice.verdict.status == "unknown"
    return "wanted" if unknown else ""


def past_threshold(guide: Guide, advice: DifferentialAdvice) -> bool:
    reached = standing(advice.candidates[0].belief, guide.settings.threshold) if advice.candidates else "inconclusive"
    return reached == "confirmed" or (reached == "ruled_out" and guide.differential is None)


def _surprise(guide: Guide, facts: Facts, newest: dict[str, str | None]) -> dict[str, str]:
    for name, given in newest.items():
        if given is not None and len(facts.answers) > len(newest):
            for surprise in Explainer(guide).surprises(facts.answers, facts.tried, only=name):
                return {name: given, **surprise.against}
    return {}


def _shifts(old: DifferentialAdvice, new: DifferentialAdvice) -> list[Shift]:
    before = {key_of(each): each.belief for each in old.candidates}
    now = {key_of(each): each.belief for each in new.candidates}
    leaders = {key_of(each): each for advice in (old, new) for each in advice.candidates[:SHOWN_CANDIDATES]}
    beliefs = dict(new.diagnoses) if leaders.keys() - now.keys() else {}
    shifts = []
    for key, candidate in leaders.items():
        if key in now or any(cause in beliefs for cause in candidate.causes):
            belief = now[key] if key in now else min(1.0, sum(beliefs.get(cause, 0) for cause in candidate.causes))
            if abs(belief - before.get(key, min(before.values(), default=0))) >= NOTICEABLE_CHANGE:
                shifts.append(Shift(candidate.causes, before.get(key), belief))
    return shifts
