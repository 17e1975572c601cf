"""A simulation of the next guide, as a background job."""

from typing import Any

from consultation.control.results import Monitor
from consultation.control.settings import GuideSettings
from consultation.control.simulation import USUAL_GAPS, all_rules, evaluate
from consultation.limits import MAX_SIMULATED_CASES
from consultation.services.next_guide import next_guide_of
from networks.services.drafts import make_version
from networks.services.versions import model_with_digest
from workspace.errors import InputError
from workspace.models import Job, Project, Role, User
from workspace.services import jobs
from workspace.services.access import project_for

TASK = "simulation"


def start_simulation(
    actor: User, project: Project, cases: int, seed: int = 0, gaps: float = USUAL_GAPS, compare: bool = False
) -> Job:
    """With `compare`, the stop rules that the guide does not use are run too."""
    project_for(actor, project.pk, Role.ENGINEER)
    if not 1 <= cases <= MAX_SIMULATED_CASES:
        raise InputError(f"This must be from 1 to {MAX_SIMULATED_CASES:,}.", field="cases")
    candidate = next_guide_of(project)
    digest = make_version(actor, project, candidate.draft).digest
    arguments = {"digest": digest, "settings": candidate.settings_data, "cases": cases, "seed": seed}
    arguments |= {"gaps": gaps, "compare": compare}
    return jobs.submit(project, TASK, arguments, requester=str(actor.pk))


def simulate(
    monitor: Monitor, digest: str, settings: str, cases: int, seed: int, gaps: float = USUAL_GAPS, compare: bool = False
) -> dict[str, Any]:
    model = model_with_digest(digest)
    parsed = GuideSettings.model_validate_json(settings)
    rules = all_rules(parsed) if compare else ()
    return evaluate(model, parsed, cases=cases, seed=seed, rules=rules, gaps=gaps, monitor=monitor).to_json()


def is_outdated(job: Job, project: Project) -> bool:
    """Whether the draft or its settings have changed since this simulation was asked for."""
    candidate = next_guide_of(project, lenient=True)
    settings = GuideSettings.model_validate_json(job.arguments["settings"])
    return (job.arguments["digest"], settings) != (candidate.draft.digest, candidate.guide.settings)
