"""The page that simulates the next guide."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from consultation.forms.simulation import SimulationForm
from consultation.presenters.simulation import figures_of, runs_of
from consultation.presenters.simulation_charts import charts_of
from consultation.services import simulation as simulating
from consultation.services.next_guide import usable_settings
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
    differential = usable_settings(project, draft.model.network).hypothesis is None
    knowledge = draft.model.knowledge is not None
    form = SimulationForm(posted(request), job.arguments if job else {}, differential=differential, knowledge=knowledge)
    if form.is_valid():
        with errors_on(form):
            started = simulating.start_simulation(request.user, project, **form.cleaned_data)
            return redirect(f"{request.path}?job={started.pk}")
    context: dict[str, Any] = {"project": project, "form": form, "job": job}
    if job and job.result and job.result["rules"]:
        runs = runs_of(job.result)
        context |= {
            "result": job.result,
            "runs": runs,
            "figures": figures_of(runs, job.result.get("cost_unit", "")),
            "charts": charts_of(runs),
            "outdated": simulating.is_outdated(job, project),
        }
    return render(request, "consultation/simulation/simulation.html", context)
