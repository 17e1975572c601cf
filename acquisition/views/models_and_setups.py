"""What all entries share: models and other context, set-ups, and the unit for costs."""

from functools import partial

from django.forms import Form
from django.http import HttpResponse

from acquisition.forms.declared import DeclaredForm, RecordForm
from acquisition.forms.entries import NewContextForm, NewSetupForm
from acquisition.knowledge.schema import Knowledge
from acquisition.models import Setup
from acquisition.models.queries import contexts_of, entries_needing, fetch, general_value, live
from acquisition.services import general_keys, observations, setups
from acquisition.views.common import ExpertRequest, data_of, done, knowledge_page, show, went_through
from workspace.models import Project


@knowledge_page
def models(request: ExpertRequest, project: Project) -> HttpResponse:
    actor = request.user
    general = general_keys.general_values(project)
    contexts = contexts_of(project)
    form = DeclaredForm(data_of(request, "details"), project, Knowledge, general)
    first_name = {} if contexts else {"name": "Model"}
    new_context = NewContextForm(data_of(request, "context"), auto_id="context-%s", initial=first_name)
    new_setup = NewSetupForm(data_of(request, "setup"), auto_id="setup-%s")
    _label_cost(new_setup, general["cost_unit"])
    if (
        form.save(partial(general_keys.edit_general, actor, project))
        or went_through(new_context, partial(observations.add_context, actor, project))
        or went_through(new_setup, partial(setups.add_setup, actor, project))
    ):
        return done(request, project, request.path)
    context = {
        "contexts": contexts,
        "setups": live(Setup, project).order_by("pk"),
        "cost_unit": general["cost_unit"],
    }
    return show(request, project, "models", form=form, new_context=new_context, new_setup=new_setup, **context)


@knowledge_page
def setup(request: ExpertRequest, project: Project, key: str) -> HttpResponse:
    entry = fetch(Setup, project, key)
    form = RecordForm(data_of(request, "details"), project, entry)
    _label_cost(form, general_value(project, "cost_unit"))
    if form.save(partial(setups.edit_setup, request.user, project, key)):
        return done(request, project, request.path)
    return show(request, project, "setup", entry=entry, form=form, needing=entries_needing(project, key))


def _label_cost(form: Form, unit: str) -> None:
    if unit:
        form.fields["cost"].label = f"Cost, in {unit}"
