"""The stateless call: answers in, advice out, and no consultation kept."""

from dataclasses import dataclass

from pydantic import Field

from consultation.api.guides import required_guide
from consultation.control.guide import Guide
from consultation.control.results import Candidate, Status
from consultation.control.wording import Question, Wording
from consultation.models import StoredGuide
from consultation.models.states import ConsultationState
from consultation.models.steps import Facts, UserStep
from consultation.presenters.consultations import RunningCheck, ShownFix, dangerous_of, fix_of, running_check
from consultation.presenters.endings import Ending, ShownCause, ending_of
from consultation.services.access import Visitor
from consultation.services.checks import work_for
from consultation.services.guides import control_of, published_guides
from consultation.services.states import pending_state, work_out
from consultation.services.step_rules import checked
from consultation.services.wording_cache import wording_of
from workspace.api.endpoints import Endpoint, Operation
from workspace.api.shapes import Body
from workspace.errors import ImpossibleEvidence, StillWorking, TooLarge
from workspace.models import Job, Role
from workspace.services.access import one


class Readings(Body):
    answers: dict[str, str | None] = Field({}, description="States by variable; null is “don't know”.")
    tried: tuple[str, ...] = Field((), description="Actions that did not help.")
    found: tuple[str, ...] = Field((), description="Causes to set aside, in order to look for a second fault.")


@dataclass(frozen=True)
class AdviceData:
    """`question` is null when the guide is done. While `check` is set, a worker is finding out whether it could
    stop already: ask the question, or send the same readings again. `skipped` names the questions answered with
    null that could change the ending; `guaranteed` does not cover those.
    """

    guide: int
    status: Status
    guaranteed: bool
    skipped: list[str]
    exact: bool
    diagnoses: list[Candidate]
    shortlist: list[str]
    dangerous: list[ShownCause]
    actions: list[ShownFix]
    try_first: ShownFix | None
    question: Question | None
    ending: Ending | None
    check: RunningCheck | None


class _Advising(Endpoint):
    def advise(self, stored: StoredGuide, readings: Readings) -> AdviceData:
        guide = control_of(stored, in_request=True)
        wording = wording_of(guide)
        facts = Facts(
            readings.answers, tried=readings.tried, found=(readings.found,) * bool(readings.found), noticing=False
        )
        if facts.answers:
            checked(wording, ConsultationState(facts, None), UserStep("answer", facts.answers))
        state = self._worked_out(stored, guide, pending_state(None, facts, {}))
        if state is None:
            raise StillWorking("A worker is weighing these readings. Send the same request again.")
        if not state.checking:
            return _worded(stored, wording, state, None)
        check = work_for(self.project, stored.pk, state).hand_over(Visitor(self.actor).key)
        return _worded(stored, wording, check.result or state, check.job)

    def _worked_out(self, stored: StoredGuide, guide: Guide, pending: ConsultationState) -> ConsultationState | None:
        """None while a worker has it."""
        work = work_for(self.project, stored.pk, pending)
        progress = work.here_or_on_worker(Visitor(self.actor).key, lambda _: work_out(guide, pending))
        if progress.job and progress.job.error:
            raise TooLarge(progress.job.error)
        if progress.result and progress.result.advice is None:
            raise ImpossibleEvidence(progress.result.conflict)
        return progress.result


def _worded(stored: StoredGuide, wording: Wording, state: ConsultationState, job: Job | None) -> AdviceData:
    advice = state.advice
    assert advice and stored.number
    return AdviceData(
        guide=stored.number,
        status=advice.status,
        guaranteed=advice.guaranteed,
        skipped=advice.skipped,
        exact=advice.exact,
        diagnoses=advice.candidates,
        shortlist=advice.shortlist,
        dangerous=dangerous_of(wording, advice),
        actions=[fix_of(wording, fix) for fix in advice.actions],
        try_first=fix_of(wording, advice.try_first) if advice.try_first else None,
        question=wording.questions[advice.question] if advice.question else None,
        ending=None if advice.question else ending_of(wording, state),
        check=running_check(job) if state.checking else None,
    )


class LiveAdviceView(_Advising):
    @Operation(Role.END_USER, AdviceData, Readings)
    def post(self, body: Readings) -> AdviceData:
        """Get diagnoses, actions and the next question from the live guide.

        No consultation is kept, so send all the answers each time. Readings that take long to weigh
        give 503 with the code `still_working`: send them again after `Retry-After` seconds.
        """
        return self.advise(required_guide(self.project), body)


class AdviceView(_Advising):
    @Operation(Role.ENGINEER, AdviceData, Readings)
    def post(self, number: int, body: Readings) -> AdviceData:
        """Get the same from any published guide, live or not."""
        return self.advise(one(published_guides(self.project), number=number), body)
