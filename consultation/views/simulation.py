"""The page that simulates the next guide."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from consultation.forms.simulation import SimulationForm
from consultation.presenters.simulation import charts_of
from consultation.services import simulation as simulating
from consultation.services.next_guide import next_guide_of
from consultation.views.common import job_shown
from networks.services.drafts import DraftModel
from networks.views.common import draft_view
from workspace.models import Project
from workspace.services.access import SignedInRequest
from workspace.views.common import errors_on, posted


@require_http_methods(["GET", "POST"])
@draft_view("Tests")
def simulation(request: SignedInRequest, project: Project, draft: DraftModel) -> HttpResponse:
    job = job_shown(request, project, simulating.TASK)
    form = SimulationForm(posted(request), initial=job.arguments if job else None)
    if form.is_valid():
        with errors_on(form):
            started = simulating.start_simulation(request.user, project, **form.cleaned_data)
            return redirect(f"{request.path}?job={started.pk}")
    context: dict[str, Any] = {"project": project, "form": form, "job": job}
    if job and job.result and job.result["rules"]:
        settings = next_guide_of(project, lenient=True).settings_data
        outdated = (job.arguments["digest"], job.arguments["settings"]) != (draft.digest, settings)
        context |= {"result": job.result, "charts": charts_of(job.result["rules"]), "outdated": outdated}
    return render(request, "consultation/simulation/simulation.html", context)
