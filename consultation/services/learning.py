"""Numbers learnt from recorded outcomes, for an engineer to accept or reject."""

from collections.abc import Collection
from typing import Any

from django.db.models import Count, Max, QuerySet

from acquisition.knowledge.pooling import LEARNT
from acquisition.knowledge.slots import Slot
from acquisition.services.knowledge import knowledge_of
from acquisition.services.numbers import assess
from consultation.control.learning import Case, propose
from consultation.control.results import Monitor
from consultation.limits import MAX_LEARNT_OUTCOMES
from consultation.models import Outcome, ReviewedProposal
from consultation.services.guides import published_guides
from consultation.services.outcomes import recorded_outcomes
from networks.diagnostic_model import Model
from networks.services.drafts import required_draft
from workspace.errors import InputError
from workspace.models import Job, Project, Role, User
from workspace.services import jobs
from workspace.services.access import project_for
from workspace.services.changes import changing

TASK = "learning"


def start_learning(actor: User, project: Project) -> Job:
    project_for(actor, project.pk, Role.ENGINEER)
    draft = required_draft(project)
    if draft.filename:
        raise InputError("Rates and strengths are learnt for the experts' table, which an imported network lacks.")
    seen = telling_outcomes(project).aggregate(count=Count("pk"), last=Max("at"))
    arguments = {"project_id": project.pk, "state": [draft.source.key, seen["count"], str(seen["last"])]}
    return jobs.submit(project, TASK, arguments, requester=str(actor.pk))


def learn(monitor: Monitor, project_id: int, state: list[Any]) -> dict[str, Any]:
    """`state` only tells this job from earlier ones. Numbers accepted before are left out of the prior, or their
    outcomes would count twice.
    """
    project = Project.objects.get(pk=project_id)
    corrections = required_draft(project).source.corrections
    model = Model.from_knowledge(knowledge_of(project, learnt=False).model_copy(update={"corrections": corrections}))
    rows = telling_outcomes(project).values_list("answers", "causes", "volunteered")[:MAX_LEARNT_OUTCOMES]
    cases = [Case(*row) for row in rows]
    found = propose(model, cases, monitor=monitor)
    return {
        "outcomes": len(cases),
        "proposals": [
            {"slot": str(p.slot), "prior": p.current, "proposed": p.proposed, "cases": p.cases} for p in found
        ],
    }


def telling_outcomes(project: Project) -> QuerySet[Outcome]:
    """Those that name every fault. The outcome of a guide with a hypothesis only says whether that one held."""
    differential = [guide.pk for guide in published_guides(project) if guide.settings.hypothesis is None]
    return recorded_outcomes(project).filter(consultation__guide__in=differential)


def open_proposals(project: Project, job: Job) -> list[dict[str, Any]]:
    """Those of a finished job that nobody has decided on, and whose number the draft still has."""
    decided = dict(ReviewedProposal.objects.live().filter(project=project).order_by("pk").values_list("slot", "values"))
    numbers = required_draft(project).model.numbers
    return [
        proposal
        for proposal in (job.result["proposals"] if job.result else ())
        if decided.get(proposal["slot"]) != proposal["proposed"]
        and (now := numbers.get(Slot.parse(proposal["slot"])))
        and len(now.values) == len(proposal["proposed"])
    ]


def decide(actor: User, project: Project, job: Job, slots: Collection[str], *, accept: bool) -> int:
    """Accept or reject the job's proposals for these slots, as one change. Returns how many there were."""
    project_for(actor, project.pk, Role.ENGINEER)
    chosen = [proposal for proposal in open_proposals(project, job) if proposal["slot"] in slots]
    if not chosen or not job.result:
        raise InputError("Tick the numbers that you mean first.")
    summary = f"{'Accepted' if accept else 'Rejected'} {len(chosen)} of the numbers learnt from outcomes"
    reason = f"Learnt from {job.result['outcomes']:,} recorded outcomes."
    with changing(actor, project, Role.ENGINEER, summary) as batch:
        batch.create_all(ReviewedProposal(slot=p["slot"], values=p["proposed"], accepted=accept) for p in chosen)
        for proposal in chosen if accept else ():
            assess(batch, actor, Slot.parse(proposal["slot"]), proposal["proposed"], LEARNT, reason=reason)
    return len(chosen)
